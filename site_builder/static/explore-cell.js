/* A cell's evidence: its figures, its distribution and its cases, beside one video in full. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const { views, percent, figures, status, muted, failure } = atlas.explorer;
  const PAGE = 100;
  const SEARCHED_FROM = 20;

  atlas.explorer.reveal = function (panel) {
    const picture = panel.querySelector("video, .wa-absent") ?? panel;
    const inView = panel.getBoundingClientRect().top >= 0 && picture.getBoundingClientRect().bottom <= innerHeight;
    if (!inView) panel.scrollIntoView();
  };

  views.cell = async function (view) {
    const { metric, tag, value } = view.state;
    const results = await view.results(view.model);
    const cases = view.filtered
      .filter((entry) => results.counts(metric, entry.position))
      .map((entry) => ({ ...entry, score: results.mean(metric, entry.position) }));
    const scored = cases.filter((entry) => entry.score !== null);
    const detail = h("div", { class: "wa-panel wa-detail" });

    let opened = 0;
    async function open(entry) {
      const mine = ++opened;
      const heading = h("h3", {}, entry.sample_id);
      detail.style.minHeight = `${detail.offsetHeight}px`; // so that the page does not jump while it loads
      detail.replaceChildren(heading, muted(t("explore.loading")));
      const reopen = (seed) => {
        view.remember({ case: entry.sample_id, seed });
        return open(entry);
      };
      const content = await atlas.explorer.videoDetail(view, results, entry, reopen).catch((error) => {
        console.error(error);
        return h(
          "div",
          {},
          heading,
          failure(() => open(entry)),
        );
      });
      if (mine !== opened) return;
      detail.replaceChildren(content);
      detail.style.minHeight = "";
    }

    async function choose(entry) {
      view.remember({ case: entry.sample_id, seed: "" });
      await open(entry);
      atlas.explorer.reveal(detail);
    }

    const first = view.case ?? scored.toSorted((one, other) => one.score - other.score)[0] ?? cases[0];
    if (first) await open(first);

    const { whole, slices } = results.board;
    const cell = (slices.find((slice) => slice.tag === tag && slice.value === value) ?? whole).cells[metric];
    const headline = figures([
      [t("explore.mean"), cell.value],
      [t("explore.interval"), cell.interval],
      [t("explore.mean_raw"), cell.raw],
      [t("explore.raw_interval"), cell.raw_interval],
      [t("explore.seed_spread"), cell.spread],
      [t("explore.scored"), `${cell.scored} / ${cell.expected}`],
      [t("explore.status"), status(cell)],
    ]);
    const chart = scored.length > 0 && atlas.histogram(scored.map((entry) => entry.score));
    const left = h(
      "div",
      {},
      chart && [h("h3", {}, t("explore.distribution")), chart],
      h("h3", {}, t("explore.worst_first")),
      caseList(view, results, cases, first, choose),
    );
    const heading = [view.model.name, view.title(metric), tag && view.sliceName(tag, value)].filter(Boolean);
    return {
      controls: [view.modelSelect(), view.metricSelect(), view.filterSelect()],
      body: [
        h("h2", {}, heading.join(" · ")),
        muted(t("explore.scale"), " ", view.definition(metric)),
        headline,
        first ? h("div", { class: "wa-split" }, left, detail) : muted(t("explore.no_cases")),
      ],
      target: view.case && detail,
    };
  };

  function caseList(view, results, cases, current, choose) {
    const { metric } = view.state;
    const [sortedBy, direction] = (view.state.sort ?? "score 1").split(" ");
    const list = { column: sortedBy, sign: direction === "-1" ? -1 : 1, limit: PAGE, wanted: "" };
    const body = h("tbody");
    const more = h("button", { type: "button", class: "wa-button", click: () => draw({ limit: list.limit + PAGE }) });
    const heads = [head("case", t("field.sample_id")), head("score", t("explore.score"))];

    function head(column, text) {
      const click = () => {
        draw({ column, sign: list.column === column ? -list.sign : 1 });
        view.remember({ sort: `${list.column} ${list.sign}` });
      };
      return h("th", { scope: "col", "data-sort": column }, h("button", { type: "button", click }, text));
    }

    function row(entry) {
      const click = (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        current = entry;
        for (const other of body.rows) other.ariaCurrent = other === event.currentTarget ? "true" : null;
        choose(entry);
      };
      const notesOf = (slot) => results.notes(metric, slot).map((note) => results.withSeed(slot, note));
      const notes = new Set(results.slots(entry.position).flatMap(notesOf));
      const spread = results.spread(metric, entry.position);
      const name = h(
        "td",
        {},
        view.anchor({ case: entry.sample_id, seed: "" }, entry.sample_id),
        [...notes].map((note) => h("small", {}, note)),
        spread && h("small", { class: "wa-spread" }, spread),
      );
      const attributes = { click, "aria-current": entry.position === current.position && "true" };
      return h("tr", attributes, name, h("td", {}, percent(entry.score)));
    }

    function draw(changes) {
      const { column, sign, limit, wanted } = Object.assign(list, changes);
      const key = (entry) => (column === "case" ? entry.position : (entry.score ?? -1));
      const shown = cases.filter((entry) => entry.sample_id.toLowerCase().includes(wanted));
      shown.sort((one, other) => sign * (key(one) - key(other)));
      body.replaceChildren(...shown.slice(0, limit).map(row));
      more.hidden = shown.length <= limit;
      more.textContent = t("explore.more", { count: Math.min(PAGE, shown.length - limit) });
      const order = sign > 0 ? "ascending" : "descending";
      for (const th of heads) th.ariaSort = th.dataset.sort === column ? order : null;
    }

    draw({});
    const input = (event) => draw({ wanted: event.target.value.trim().toLowerCase() });
    const label = t("explore.find_case");
    const rows = h("table", { class: "wa-plain wa-numbers" }, h("thead", {}, h("tr", {}, heads)), body);
    return [
      cases.length > SEARCHED_FROM && h("input", { type: "search", input, placeholder: label, "aria-label": label }),
      h("div", { class: "wa-list wa-cases" }, rows, more),
    ];
  }
})();
