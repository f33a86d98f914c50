/* A cell's evidence: its distribution, its cases, and one video in full. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { views, FIELDS, percent, facts, figures, status, range, table } = atlas.explorer;
  const PAGE = 100;

  views.cell = async function (view) {
    const { model, metric } = view.state;
    const [summary, videos] = await Promise.all([view.summary(model), view.videos(model)]);
    const cases = view.filtered
      .filter((entry) => view.applies(metric, entry))
      .map((entry) => ({ ...entry, score: summary.scores[metric][entry.position] }));
    const known = cases.map((entry) => entry.score).filter((score) => score !== null);
    const detail = h("div", { class: "wa-panel wa-detail", "aria-live": "polite" });

    let opened = 0;
    async function open(entry) {
      const mine = ++opened;
      const content = await videoDetail(view, summary, videos, entry);
      if (mine === opened) detail.replaceChildren(content);
    }

    const worst = cases.filter((entry) => entry.score !== null).sort((one, other) => one.score - other.score)[0];
    const first = view.case ?? worst ?? cases[0];
    if (first) await open(first);
    const list = caseList(
      view,
      cases,
      first,
      (entry) => view.note(summary, videos, metric, entry),
      async (entry) => {
        view.state.case = entry.sample_id;
        history.replaceState(null, "", view.link({}));
        atlas.keepViewInLanguageLink();
        document.querySelector(".wa-tabs").replaceWith(view.tabs());
        await open(entry);
        if (detail.getBoundingClientRect().top > innerHeight / 2) detail.scrollIntoView();
      },
    );

    // A filtered mean is on the leaderboard; these figures are the whole cell's.
    const cell = metric === "overall" ? summary.row.overall_cell : summary.row.cells[metric];
    const whole = !FIELDS.some((field) => view.state[field]);
    const headline = figures([
      [t("explore.mean"), whole && cell.status !== "historical" && cell.value?.toFixed(2)],
      [t("explore.interval"), whole && range(cell.interval, (end) => end.toFixed(2))],
      [t("explore.scored"), `${known.length} / ${cases.length}`],
      [t("explore.status"), status(cell)],
    ]);
    const left = h(
      "div",
      {},
      known.length > 0 && [h("h3", {}, t("explore.distribution")), atlas.histogram(known)],
      h("h3", {}, t("explore.worst_first")),
      list,
    );
    return {
      controls: [view.modelSelect(), view.metricSelect(), view.filterSelects()],
      body: [
        h("h2", {}, `${model} · ${view.title(metric)}`),
        headline,
        h("div", { class: "wa-split" }, left, first && detail),
      ],
    };
  };

  function caseList(view, cases, current, noteOf, choose) {
    let [column, sign, limit, wanted] = [...(view.state.sort ?? "score 1").split(" "), PAGE, ""];
    const body = h("tbody");
    const more = h("button", { type: "button", class: "wa-button", click: () => ((limit += PAGE), draw()) });
    const head = (name, text) => {
      const click = () => {
        [column, sign] = [name, column === name ? -sign : 1];
        view.state.sort = `${column} ${sign}`;
        history.replaceState(null, "", view.link({}));
        draw();
      };
      return h("th", { scope: "col", "data-sort": name }, h("button", { type: "button", click }, text));
    };
    const heads = [head("case", t("field.sample_id")), head("score", t("explore.score"))];

    function row(entry) {
      const click = (event) => {
        event.preventDefault();
        current = entry;
        for (const other of body.rows) other.ariaCurrent = other === event.currentTarget ? "true" : null;
        choose(entry);
      };
      const note = noteOf(entry);
      const name = h(
        "td",
        {},
        h("a", { href: view.link({ case: entry.sample_id }) }, entry.sample_id),
        note && h("small", {}, note),
      );
      return h(
        "tr",
        { click, "aria-current": entry.position === current.position && "true" },
        name,
        h("td", {}, percent(entry.score)),
      );
    }

    function draw() {
      const key = (entry) => (column === "case" ? entry.position : (entry.score ?? -1));
      const shown = cases.filter((entry) => entry.sample_id.toLowerCase().includes(wanted));
      shown.sort((one, other) => sign * (key(one) - key(other)));
      body.replaceChildren(...shown.slice(0, limit).map(row));
      more.hidden = shown.length <= limit;
      more.textContent = t("explore.more", { count: Math.min(PAGE, shown.length - limit) });
      for (const th of heads) th.ariaSort = th.dataset.sort !== column ? null : sign > 0 ? "ascending" : "descending";
    }

    draw();
    const input = (event) => ((wanted = event.target.value.trim().toLowerCase()), draw());
    return [
      cases.length > 20 &&
        h("input", {
          type: "search",
          input,
          placeholder: t("explore.find_case"),
          "aria-label": t("explore.find_case"),
        }),
      h(
        "div",
        { class: "wa-list wa-cases" },
        h("table", { class: "wa-plain wa-numbers" }, h("thead", {}, h("tr", {}, heads)), body),
        more,
      ),
    ];
  }

  async function videoDetail(view, summary, videos, entry) {
    const { model } = view.state;
    const { position } = entry;
    const hash = videos.hashes[position];
    const score = (metric) => summary.scores[metric]?.[position];
    // Overall has no curve of its own, so its weakest part is shown.
    const parts =
      view.state.metric === "overall"
        ? view.suite.overall_metrics.filter((part) => summary.scores[part] && view.applies(part, entry))
        : [];
    const metric = [...parts].sort((one, other) => (score(one) ?? -1) - (score(other) ?? -1))[0] ?? view.state.metric;
    const hasRow = metric !== "overall" && (score(metric) !== null || summary.failures[metric][position]);
    const [raw, frames, terms, remark] = hasRow ? (await view.details(model, metric))[entry.sample_id] : [];
    const about = view.index.metrics[metric];
    const note = view.note(summary, videos, view.state.metric, entry);
    const partLink = (part) =>
      h(
        "a",
        { class: "wa-chip", href: view.link({ metric: part, case: entry.sample_id }) },
        `${words(view.index.metrics[part].short)} ${percent(score(part))}`,
      );
    const firstFrame = videos.first_frames[position];
    const evidence =
      hasRow && `${view.suite.evidence[metric]}/${model}.jsonl`.split("/").map(encodeURIComponent).join("/");
    return h(
      "div",
      {},
      h(
        "h3",
        {},
        entry.sample_id,
        h("a", { href: view.link({ view: "case", case: entry.sample_id }) }, t("explore.all_results")),
      ),
      note && h("p", { class: "wa-notice" }, note, !terms && remark && ` (${remark})`),
      entry.prompt && h("p", { class: "wa-prompt" }, entry.prompt),
      videos.files[position] && [view.video(hash, model), view.strip(hash)],
      parts.length > 0 && h("p", { class: "wa-chips" }, parts.map(partLink)),
      terms && curve(about, frames, terms),
      facts([
        [view.title(metric), score(metric)?.toFixed(6)],
        [about && words(about.raw_label), terms && String(raw)],
        [t("explore.note"), terms && remark],
        [t("explore.frames"), frames?.join(" ")],
        [t("explore.first_frame"), firstFrame && t(`explore.first_${firstFrame}`)],
        [t("explore.motion"), videos.motion[position] !== null && `${percent(videos.motion[position])}%`],
        [t("explore.hash"), hash && h("code", {}, hash)],
        [t("metric.signature"), hasRow && h("code", {}, about.signature)],
        [t("explore.evidence_file"), evidence && h("a", { href: atlas.url(evidence) }, `${model}.jsonl`)],
      ]),
      terms &&
        h(
          "details",
          {},
          h("summary", {}, t("explore.terms")),
          table(
            [t("explore.term"), t("metric.value")],
            Object.entries(terms).map(([name, values]) => [atlas.termName(name), values.join(" ")]),
          ),
        ),
      hasRow && videos.files[position] && command(videos.files[position], about, entry),
    );
  }

  function curve(about, frames, terms) {
    const holder = h("div");
    const draw = (term) => holder.replaceChildren(atlas.curves(term, [[frames, terms[term]]]));
    const first = about.curve in terms ? about.curve : Object.keys(terms)[0];
    const series = Object.keys(terms).filter(
      (name) => name === first || terms[name].length >= Math.max(2, frames.length - 1),
    );
    const option = (name) => h("option", { value: name, selected: name === first }, atlas.termName(name));
    draw(first);
    const select = h("select", { change: (event) => draw(event.target.value) }, series.map(option));
    return [holder, series.length > 1 && h("div", { class: "wa-filters" }, h("label", {}, t("explore.term"), select))];
  }

  /* Its pieces were quoted for the shell at build time. */
  function command(file, about, entry) {
    const text = ["worldatlas score", file, ...about.reads.map((field) => entry.options[field]), about.options]
      .filter(Boolean)
      .join(" ");
    const click = (event) =>
      navigator.clipboard.writeText(text).then(
        () => (event.target.textContent = t("explore.copied")),
        () => {},
      );
    const copy = navigator.clipboard && h("button", { type: "button", class: "wa-button", click }, t("explore.copy"));
    return h(
      "div",
      { class: "wa-command" },
      h("p", {}, h("strong", {}, t("explore.command")), copy),
      h("code", {}, text),
    );
  }
})();
