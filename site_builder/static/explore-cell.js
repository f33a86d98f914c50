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
        return [heading, failure(() => open(entry))];
      });
      if (mine !== opened) return;
      detail.replaceChildren(h("div", {}, content));
      detail.style.minHeight = "";
    }

    async function choose(entry) {
      view.remember({ case: entry.sample_id, seed: "" }, true);
      await open(entry);
      atlas.explorer.reveal(detail);
    }

    const first = view.case ?? scored.toSorted((one, other) => one.score - other.score)[0] ?? cases[0];
    view.caseOnScreen = first?.sample_id;
    if (first) await open(first);

    const { whole, slices } = results.board;
    const cell = (slices.find((slice) => slice.tag === tag && slice.value === value) ?? whole).cells[metric];
    const headline = figures([
      [t("explore.mean"), cell.value],
      [t("explore.interval"), cell.interval],
      [t("explore.mean_raw"), cell.raw],
      [t("explore.raw_interval"), cell.raw_interval],
      [t("explore.seed_spread"), cell.spread],
      [t("explore.scored"), view.part(metric) ? String(scored.length) : `${cell.scored} / ${cell.expected}`],
      [t("explore.status"), status(cell)],
    ]);
    const scores = scored.map((entry) => entry.score);
    const distribution = scores.length > 0 && [h("h3", {}, t("explore.distribution")), atlas.histogram(scores)];
    const left = h("div", {}, distribution, caseList(view, results, cases, first, choose));
    const heading = [view.model.name, view.title(metric), tag && view.sliceName(tag, value)].filter(Boolean);
    return {
      controls: [view.modelSelect(), view.metricSelect(), view.filterSelect()],
      body: [
        h("h2", {}, heading.join(" · ")),
        muted(view.part(metric) && `${t("explore.part_scale")} `, t("explore.scale"), " ", view.definition(metric)),
        headline,
        first ? h("div", { class: "wa-split" }, left, detail) : muted(t("explore.no_cases")),
      ],
      target: view.case && detail,
    };
  };

  function caseList(view, results, cases, current, choose) {
    const { metric } = view.state;
    const body = h("tbody");
    const heading = h("h3");
    const showMore = () => change({ rows: body.rows.length + PAGE });
    const more = h("button", { type: "button", class: "wa-button", click: showMore });
    const heads = [head("case", t("field.sample_id")), head("score", t("explore.score"))];

    function order() {
      const [column, direction] = (view.state.sort ?? "").split(" ");
      return { column: column === "case" ? "case" : "score", sign: direction === "-1" ? -1 : 1 };
    }

    function change(changes) {
      view.remember(changes);
      draw();
    }

    function head(column, text) {
      const click = () => change({ sort: `${column} ${order().column === column ? -order().sign : 1}` });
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

    /* With `reachCurrent`, the list runs at least as far as the case on screen. */
    function draw(reachCurrent = false) {
      const { column, sign } = order();
      const wanted = (view.state.find ?? "").trim().toLowerCase();
      const key = (entry) => (column === "case" ? entry.position : (entry.score ?? -1));
      const shown = cases.filter((entry) => entry.sample_id.toLowerCase().includes(wanted));
      shown.sort((one, other) => sign * (key(one) - key(other)));
      const needed = reachCurrent ? shown.findIndex((entry) => entry.position === current.position) + 1 : 0;
      const limit = Math.max(Number(view.state.rows) || PAGE, needed);
      body.replaceChildren(...shown.slice(0, limit).map(row));
      more.hidden = shown.length <= limit;
      more.textContent = t("explore.more", { count: Math.min(PAGE, shown.length - limit) });
      const direction = sign > 0 ? "ascending" : "descending";
      for (const th of heads) th.ariaSort = th.dataset.sort === column ? direction : null;
      heading.textContent = t(`explore.by_${column}_${direction}`);
    }

    draw(true);
    const input = (event) => change({ find: event.target.value });
    const label = t("explore.find_case");
    const rows = h("table", { class: "wa-plain wa-numbers" }, h("thead", {}, h("tr", {}, heads)), body);
    return [
      heading,
      (cases.length > SEARCHED_FROM || view.state.find) &&
        h("input", { type: "search", input, value: view.state.find, placeholder: label, "aria-label": label }),
      h("div", { class: "wa-list wa-cases" }, rows, more),
    ];
  }
})();
