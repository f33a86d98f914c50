/* A cell's popover opens on a click without this script. This adds hover and focus, and puts it beside the cell. */
(function () {
  "use strict";
  const EDGE = 8; // pixels kept clear around the window
  let shown = null;
  let pinned = false;
  let dismissed = null;
  let timer;
  const triggerOf = (event) => event.target.closest?.(".wa-table [popovertarget]");
  const isOpen = () => shown?.popoverTargetElement?.matches(":popover-open");

  /* Where something of this length starts, after the cell if it fits there and otherwise before it. */
  function clearOf(cellStart, cellEnd, length, room) {
    const fitsAfter = cellEnd + length + EDGE <= room;
    const start = fitsAfter || room - cellEnd > cellStart ? cellEnd : cellStart - length;
    return Math.max(EDGE, Math.min(start, room - length - EDGE));
  }

  /* At a corner of the cell, so that the pointer can go on down the column or along the row. */
  function place() {
    if (!isOpen()) return;
    const tip = shown.popoverTargetElement;
    const cell = shown.parentElement.getBoundingClientRect();
    const { width, height } = tip.getBoundingClientRect();
    const left = clearOf(cell.left, cell.right, width, document.documentElement.clientWidth);
    const top = clearOf(cell.top, cell.bottom, height, innerHeight);
    Object.assign(tip.style, { inset: "auto", margin: 0, left: `${left}px`, top: `${top}px` });
  }

  /* The page holds a metric's formula and signature once. They apply to the figures that today's metric gave. */
  function addDefinition(cell, tip) {
    const { metric, status } = cell.dataset;
    if (!["verified", "self_reported", "mismatch", "partial"].includes(status) || tip.querySelector("div")) return;
    const definitions = [...cell.closest(".wa-board").querySelectorAll(":scope > [data-about]")];
    const copy = definitions.find((definition) => definition.dataset.about === metric)?.cloneNode(true);
    if (!copy) return;
    copy.hidden = false;
    tip.insertBefore(copy, tip.querySelector(".wa-go"));
  }

  function show(trigger) {
    clearTimeout(timer);
    if (!trigger.isConnected || (shown === trigger && isOpen())) return;
    hide();
    shown = trigger;
    const tip = trigger.popoverTargetElement;
    addDefinition(trigger.parentElement, tip);
    tip.showPopover();
    place();
    atlas.typeset(tip.querySelectorAll(".wa-tex")).then(place);
  }

  function hide() {
    clearTimeout(timer);
    pinned = false;
    if (isOpen()) shown.popoverTargetElement.hidePopover();
  }

  /* A tooltip closes once its cell has scrolled out of sight, or under the names or a header. */
  function followCell() {
    if (!isOpen()) return;
    const cell = shown.parentElement;
    const { left, top, width, height } = cell.getBoundingClientRect();
    const onTop = document
      .elementsFromPoint(left + width / 2, top + height / 2)
      .find((found) => !found.closest(".wa-tip"));
    if (cell.contains(onTop)) place();
    else hide();
  }

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch" || (pinned && isOpen())) return;
    const trigger = triggerOf(event);
    clearTimeout(timer);
    if (trigger && trigger === dismissed) return;
    dismissed = null;
    // The delays let the pointer cross other cells on its way to a link in the tooltip.
    if (trigger) timer = setTimeout(show, isOpen() ? 220 : 60, trigger);
    else if (!event.target.closest(".wa-tip") && !shown?.matches(":focus-visible")) timer = setTimeout(hide, 250);
  });
  document.addEventListener("focusin", (event) => {
    const trigger = triggerOf(event);
    if (trigger?.matches(":focus-visible") && trigger !== dismissed) {
      dismissed = null;
      show(trigger);
    } else if (!trigger && !event.target.closest(".wa-tip")) {
      hide();
    }
  });
  document.addEventListener("click", (event) => {
    const trigger = triggerOf(event);
    if (!trigger) return;
    event.preventDefault(); // it would close what hovering has just opened
    if (pinned && shown === trigger && isOpen()) return hide();
    show(trigger);
    pinned = true;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isOpen()) return;
    dismissed = shown;
    hide();
  });
  document.addEventListener("scroll", followCell, { capture: true, passive: true });
})();
