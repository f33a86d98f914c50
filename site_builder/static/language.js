/* The language switch leads to the section that is being read. Headings are matched by their position. */
(function () {
  "use strict";
  const link = document.querySelector(".wa-language");
  const headings = [...document.querySelectorAll("article :is(h2, h3, h4, h5, h6):has(> .headerlink)")];
  const top = (heading) => heading.getBoundingClientRect().top;

  function sectionInView() {
    const target = headings.find((heading) => heading.matches(":target"));
    // A section at the foot of a page never reaches the top of the window.
    if (target && top(target) >= 0 && top(target) < innerHeight) return target;
    return scrollY > 0 ? headings.findLast((heading) => top(heading) < innerHeight / 3) : undefined;
  }

  function aim() {
    const hashIsAView = location.hash && !document.querySelector(":target");
    if (hashIsAView || !headings.length) return;
    const section = sectionInView();
    const isOtherTarget = !section && !headings.some((heading) => heading.matches(":target"));
    if (section) link.hash = `section-${headings.indexOf(section) + 1}-of-${headings.length}`;
    else link.hash = isOtherTarget ? location.hash : "";
  }

  /* Where the two pages have not the same number of sections, the reader stays at the top. */
  function arrive() {
    const [, position, count] = location.hash.match(/^#section-(\d+)-of-(\d+)$/) ?? [];
    const heading = Number(count) === headings.length && headings[position - 1];
    if (heading) location.replace(`#${heading.id}`);
  }

  for (const event of ["pointerdown", "click"]) link.addEventListener(event, aim);
  arrive();
})();
