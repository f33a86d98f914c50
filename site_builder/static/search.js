/* Site search. The theme's own splits a Chinese query otherwise than the pages, drops the dashes of an option and cannot
   put an exact title first. A site has only a few hundred sections, so this reads them all for each query. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const form = document.querySelector(".wa-search");
  const input = form.querySelector("input");
  const panel = form.querySelector(".wa-search-results");
  const [status, list] = panel.children;
  const MOST_RESULTS = 30;
  const SNIPPET = { before: 40, length: 170 };
  const FORMULA = /\\\(.*?\\\)|\\\[.*?\\\]/gs;
  const FORMULA_MARK = "\ufffc";
  let sections;

  const canonical = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  /* A template's content is inert, so nothing in the index can run or load. */
  function textOf(html) {
    const template = h("template");
    template.innerHTML = html.replace(/<\/(p|li|pre)>/g, "$& ");
    return template.content.textContent.replace(/\s+/g, " ").trim();
  }

  function sectionsOf(entries) {
    const titles = new Map(entries.map((entry) => [entry.location, textOf(entry.title)]));
    return entries.map(({ location, tags, text: html }) => {
      const [page, anchor] = location.split("#");
      const text = textOf(html);
      return {
        location,
        title: titles.get(location),
        pageTitle: anchor ? titles.get(page) : "",
        // A metric's page is named after its id.
        keywords: [...tags, page.replace(/^.*\/|\.html$/g, "")].map(canonical),
        text: text.replace(FORMULA, FORMULA_MARK),
        formulas: text.match(FORMULA) ?? [],
      };
    });
  }

  /* An English word matches from its start, with or without a plural's s. Chinese has no spaces to go by. */
  function wordPattern(word) {
    if (!/^[a-z]/.test(word)) return escaped(word);
    return `(?<![a-z])${escaped(word.replace(/(?<=[a-z]{3})s$/, ""))}s?`;
  }

  function parse(typed) {
    const phrase = canonical(typed);
    const segments = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(phrase)];
    const words = segments.filter((segment) => segment.isWordLike).map(({ segment }) => wordPattern(segment));
    return {
      phrase,
      asTyped: new RegExp(wordPattern(phrase), "gi"),
      words: words.map((word) => new RegExp(word, "gi")),
      anyWord: new RegExp(`(${[wordPattern(phrase), ...words].join("|")})`, "gi"),
    };
  }

  /* Figures to sort by, the weightiest first, or null if the section lacks a word of the query. */
  function relevance(section, query) {
    const count = (pattern, text) => text.match(pattern)?.length ?? 0;
    const everything = [section.pageTitle, section.title, section.text, ...section.keywords].join(" ");
    const isTitle = canonical(section.title) === query.phrase;
    const hasEveryWord = query.words.length > 0 && query.words.every((word) => count(word, everything));
    if (!isTitle && !hasEveryWord) return null;
    return [
      isTitle && !section.pageTitle,
      isTitle,
      !section.pageTitle && section.keywords.includes(query.phrase),
      count(query.asTyped, section.title) > 0,
      count(query.asTyped, section.text) > 0,
      query.words.filter((word) => count(word, section.title)).length,
      count(query.asTyped, section.text),
      Math.min(...query.words.map((word) => count(word, section.text))),
    ];
  }

  function byRelevance(first, second) {
    const gaps = first.figures.map((figure, position) => second.figures[position] - figure);
    return gaps.find(Boolean) ?? 0;
  }

  const highlighted = (text, query) =>
    text.split(query.anyWord).map((piece, number) => (number % 2 ? h("mark", {}, piece) : piece));

  function snippet({ text, formulas }, query) {
    const match = [query.asTyped, query.anyWord].map((pattern) => text.search(pattern)).find((at) => at >= 0) ?? 0;
    const skipped = text.slice(0, Math.max(0, match - SNIPPET.before)).replace(/[a-z]+$/i, "");
    const end = skipped.length + SNIPPET.length;
    const firstFormula = skipped.split(FORMULA_MARK).length - 1;
    const pieces = text.slice(skipped.length, end).split(FORMULA_MARK);
    const shown = pieces.map((piece, number) => [
      number > 0 && h("span", { class: "arithmatex" }, formulas[firstFormula + number - 1]),
      highlighted(piece, query),
    ]);
    return h("p", {}, skipped && "… ", shown, end < text.length && "…");
  }

  function result({ section }, query) {
    const title = h("strong", {}, section.pageTitle && `${section.pageTitle} › `, highlighted(section.title, query));
    const href = atlas.url(`${atlas.language}/${section.location}`);
    return h("li", {}, h("a", { href }, title, snippet(section, query)));
  }

  async function search() {
    try {
      sections ??= sectionsOf(await atlas.load("search", `${atlas.language}/assets/search.js`));
    } catch {
      panel.hidden = false;
      status.textContent = t("search.failed");
      return;
    }
    const query = parse(input.value);
    const rated = query.phrase ? sections.map((section) => ({ section, figures: relevance(section, query) })) : [];
    const found = rated.filter(({ figures }) => figures).sort(byRelevance);
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map((one) => result(one, query)));
    status.textContent = found.length ? t("search.found", { count: found.length }) : t("search.none");
    panel.hidden = !query.phrase;
    panel.scrollTop = 0;
    atlas.typeset(list.querySelectorAll(".arithmatex"));
  }

  function close() {
    panel.hidden = true;
    if (form.contains(document.activeElement)) document.activeElement.blur();
  }

  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    if (!step) return;
    const stops = [input, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
    event.preventDefault();
  }

  for (const event of ["input", "focus"]) input.addEventListener(event, search);
  form.addEventListener("keydown", onKey);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    list.querySelector("a")?.click();
  });
  list.addEventListener("click", close);
  for (const event of ["pointerdown", "focusin"]) {
    addEventListener(event, ({ target }) => form.contains(target) || close());
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    input.focus();
  });
})();
