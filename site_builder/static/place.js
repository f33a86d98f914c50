/* Keeps the reader's place through Back, a reload and the language switch.

   What the reader chose is in the address. How far they scrolled is measured from a landmark, such as a heading, since
   pixels differ between the languages and change as charts and videos load. */
(function () {
  "use strict";
  const LANDMARKS = "h1, h2, h3, h4, h5, h6, .wa-card, .wa-scroll";
  const article = document.querySelector("article");
  const languageLink = document.querySelector(".wa-language");
  let wanted = null; // the place to stay at while the page loads, until the reader moves
  let lastSet; // the layout and the scroll positions as `restore` left them

  const all = (selector) => [...article.querySelectorAll(selector)];
  const topOf = (element) => (element.getClientRects().length ? element.getBoundingClientRect().top : NaN);
  const isHeading = (element) => Boolean(element?.querySelector(":scope > .headerlink"));
  const linkTarget = () => all("[id]").find(({ id }) => location.hash === new URL(`#${id}`, location).hash);
  const positions = () => [scrollY, ...atlas.scrollBoxes().flatMap((box) => [box.scrollLeft, box.scrollTop])];

  /* From a landmark to the next one below it, or to the article's end. */
  function sectionHeight(top, tops) {
    return Math.min(article.getBoundingClientRect().bottom, ...tops.filter((other) => other > top)) - top;
  }

  /* A landmark in the window keeps its `offset` from the top. Failing that, `share` is how much of the section that
     fills the window has been scrolled past. At the top of the page, the landmark's number is -1. */
  function landmarkInView(landmarks) {
    if (scrollY <= 0) return [-1, 0, 0];
    const tops = landmarks.map(topOf);
    const isInWindow = (top) => top >= 0 && top < innerHeight;
    const targetTop = tops[landmarks.indexOf(linkTarget())];
    const offset = isInWindow(targetTop) ? targetTop : Math.min(...tops.filter(isInWindow));
    if (isInWindow(offset)) return [tops.indexOf(offset), offset, 0];
    const above = Math.max(...tops.filter((top) => top < 0));
    return [tops.indexOf(above), 0, -above / sectionHeight(above, tops)];
  }

  /* As text, for the session's storage and for the other language's address. */
  function currentPlace() {
    const landmarks = all(LANDMARKS);
    const opened = all("details").map((details) => Number(details.open));
    return [[landmarks.length, ...landmarkInView(landmarks)], positions().slice(1), opened].join("_");
  }

  function goTo(place) {
    const [[count, number, offset, share], inBoxes = [], opened = []] = place
      .split("_")
      .map((list) => list.split(",").map(Number));
    const landmarks = all(LANDMARKS);
    if (landmarks.length !== count) return; // it is still loading, or it is a translation with other sections
    all("details").forEach((details, index) => (details.open = Boolean(opened[index])));
    atlas.scrollBoxes().forEach((box, index) => box.scrollTo(inBoxes[2 * index], inBoxes[2 * index + 1]));
    const tops = landmarks.map(topOf);
    if (number < 0) scrollTo(0, 0);
    else scrollBy(0, tops[number] - offset + share * sectionHeight(tops[number], tops));
  }

  /* Says whether there is a place to go back to. */
  function restore() {
    if (!wanted) return false;
    goTo(wanted);
    lastSet = { height: article.offsetHeight, positions: String(positions()) };
    return true;
  }

  /* Each entry of the tab's history has its own place. */
  function storageKey() {
    if (!history.state?.place) history.replaceState({ place: `place-${Math.random()}` }, "");
    return history.state.place;
  }

  function save() {
    if (!wanted) sessionStorage.setItem(storageKey(), currentPlace());
  }

  function enter() {
    const address = new URL(location);
    wanted = address.searchParams.get("place") ?? sessionStorage.getItem(storageKey());
    if (address.searchParams.has("place")) {
      address.searchParams.delete("place");
      // A heading's id can differ between the languages, so the address gets this page's.
      const landmark = all(LANDMARKS)[wanted.split(",")[1]];
      if (!address.hash && isHeading(landmark)) address.hash = landmark.id;
      history.replaceState(null, "", address);
      sessionStorage.setItem(storageKey(), wanted);
    }
    restore();
  }

  /* The browser scrolls too, as the page loads or changes height. Any other scroll is the reader's. */
  function onScroll() {
    if (wanted && (document.readyState !== "complete" || article.offsetHeight !== lastSet.height)) restore();
    else if (wanted && String(positions()) !== lastSet.positions) wanted = null;
    save();
  }

  function aimLanguageLink() {
    const search = new URLSearchParams(location.search);
    search.set("place", wanted ?? currentPlace());
    languageLink.search = search;
    languageLink.hash = isHeading(linkTarget()) ? "" : location.hash;
  }

  atlas.restorePlace = restore;
  for (const event of ["pointerdown", "click"]) languageLink.addEventListener(event, aimLanguageLink);
  enter();
  history.scrollRestoration = "manual";
  for (const event of ["wheel", "pointerdown", "keydown", "input"]) {
    addEventListener(event, () => (wanted = null), { capture: true, passive: true });
  }
  for (const event of ["click", "change", "pagehide"]) addEventListener(event, save, { capture: true });
  addEventListener("scroll", onScroll, { capture: true, passive: true });
  addEventListener("popstate", enter);
  addEventListener("pageshow", ({ persisted }) => (persisted ? enter() : restore()));
  new ResizeObserver(() => restore() || save()).observe(article);
})();
