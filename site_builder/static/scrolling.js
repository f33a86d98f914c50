/* A phone draws no scroll bar. So any table or formula that is cut off says that it scrolls, and fades where it is cut. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const SLACK = 2; // pixels, for rounding
  const FORMULA = ".wa-equation > p";
  const BOXES = `.wa-scroll, .wa-list, .md-typeset__scrollwrap, div.arithmatex, ${FORMULA}`;
  const article = document.querySelector("article");
  const hintsOf = new WeakMap();
  let frame;

  atlas.scrollBoxes = () => [...article.querySelectorAll(BOXES)];

  function addHints(box) {
    const hint = (way) => h("small", { class: "wa-scrolls", hidden: true }, t(`scroll.${way}`));
    const [sideways, down] = [hint("sideways"), hint("down")];
    if (box.matches(FORMULA)) {
      box.parentElement.append(sideways);
    } else {
      box.before(sideways);
      box.after(down);
    }
    hintsOf.set(box, { sideways, down });
  }

  function update(box) {
    if (!hintsOf.has(box)) addHints(box);
    const { sideways, down } = hintsOf.get(box);
    const overflow = box.scrollWidth - box.clientWidth;
    sideways.toggleAttribute("hidden", overflow <= SLACK);
    down.toggleAttribute("hidden", box.scrollHeight - box.clientHeight <= SLACK);
    box.classList.toggle("wa-cut-left", box.scrollLeft > SLACK);
    box.classList.toggle("wa-cut-right", overflow - box.scrollLeft > SLACK);
    if (overflow > SLACK) box.tabIndex = 0;
  }

  function updateSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => atlas.scrollBoxes().forEach(update));
  }

  new MutationObserver(updateSoon).observe(article, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  new ResizeObserver(updateSoon).observe(article);
  article.addEventListener("scroll", updateSoon, { capture: true, passive: true });
  document.fonts.addEventListener("loadingdone", updateSoon);
  atlas.scrollBoxes().forEach(update);
  // The theme leaves code that scrolls out of the keyboard's reach.
  for (const code of article.querySelectorAll("pre > code")) code.tabIndex = 0;
})();
