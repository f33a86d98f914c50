/* A cell's popover opens on a click without this script. This adds hover and focus, and puts it beside the cell. */
(function () {
  "use strict";
  let shown = null;
  let pinned = false;
  let dismissed = null;
  let timer;
  const triggerOf = (event) => event.target.closest?.(".wa-table [popovertarget]");
  const isOpen = () => shown?.popoverTargetElement?.matches(":popover-open");

  function place() {
    if (!isOpen()) return;
    const tip = shown.popoverTargetElement;
    const cell = shown.getBoundingClientRect();
    const { width, height } = tip.getBoundingClientRect();
    const within = (value, most) => `${Math.max(8, Math.min(value, most - 8))}px`;
    const top = cell.bottom + height + 8 < innerHeight || cell.top < innerHeight / 2 ? cell.bottom : cell.top - height;
    const left = within(cell.right - width + 40, document.documentElement.clientWidth - width);
    Object.assign(tip.style, { inset: "auto", margin: 0, left, top: within(top, innerHeight - height) });
  }

  function show(trigger) {
    clearTimeout(timer);
    if (!trigger.isConnected || (shown === trigger && isOpen())) return;
    hide();
    shown = trigger;
    trigger.popoverTargetElement.showPopover();
    place();
    atlas.typeset(trigger.popoverTargetElement.querySelectorAll(".wa-tex")).then(place);
  }

  function hide() {
    clearTimeout(timer);
    pinned = false;
    if (isOpen()) shown.popoverTargetElement.hidePopover();
  }

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch" || (pinned && isOpen())) return;
    const trigger = triggerOf(event);
    clearTimeout(timer);
    if (trigger === dismissed && trigger) return;
    dismissed = null;
    // The delays let the pointer cross other cells on its way to a link in the tooltip.
    if (trigger) timer = setTimeout(show, isOpen() ? 160 : 60, trigger);
    else if (!event.target.closest(".wa-tip") && !shown?.matches(":focus-visible")) timer = setTimeout(hide, 200);
  });
  document.addEventListener("focusin", (event) => {
    const trigger = triggerOf(event);
    if (trigger?.matches(":focus-visible") && trigger !== dismissed) ((dismissed = null), show(trigger));
    else if (!trigger && !event.target.closest(".wa-tip")) hide();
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
    if (event.key === "Escape" && isOpen()) ((dismissed = shown), hide());
  });
  document.addEventListener("scroll", place, { capture: true, passive: true });
})();
