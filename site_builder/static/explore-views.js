/* One case under every model, one model over every case, and two models head to head. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { views, FIELDS, percent, facts, figures, status, range, table } = atlas.explorer;
  const LISTED = 8;
  const signed = (value) => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;
  const scored = (view, ...series) =>
    view.cases.filter((entry) => series.every((scores) => scores[entry.position] !== null));

  views.case = async function (view) {
    const { metric } = view.state;
    const entry = view.case ?? view.filtered[0];
    const controls = () => [
      view.select(
        "case",
        t("field.sample_id"),
        view.filtered.map(({ sample_id }) => [sample_id, sample_id]),
      ),
      view.metricSelect(),
      view.filterSelects(),
    ];
    if (!entry) return { controls: controls(), body: h("p", { class: "wa-notice" }, t("board.no_rows")) };
    view.state.case = entry.sample_id;
    const load = async (model) => ({ model, summary: await view.summary(model), videos: await view.videos(model) });
    const results = await Promise.all(view.suite.order.map(load));
    const score = (result) => result.summary.scores[metric][entry.position];
    results.sort((one, other) => (score(other) ?? -1) - (score(one) ?? -1));
    const tile = (result) => {
      const { model, summary, videos } = result;
      const hash = videos.hashes[entry.position];
      const name = h("a", { href: view.link({ view: "cell", model }) }, model);
      const note = [view.note(summary, videos, metric, entry), summary.row.self_reported && t("status.self_reported")]
        .filter(Boolean)
        .join(" · ");
      const caption = h("figcaption", {}, name, h("b", {}, percent(score(result))), h("small", {}, note));
      return h("figure", {}, view.video(hash, model), view.strip(hash), caption);
    };
    const grid = h("div", { class: "wa-results" }, results.map(tile));
    const videos = [...grid.querySelectorAll("video")];
    const input = view.file(entry.input, ".input.jpg");
    const about = facts([
      ...FIELDS.map((field) => [t(`field.${field}`), entry[field]]),
      [t("field.prompt"), h("span", { class: "wa-prompt" }, entry.prompt || t("card.no_prompt"))],
      [t("field.prompt_source"), entry.prompt_source],
    ]);
    const picture =
      input && h("figure", {}, h("img", { src: input, alt: t("card.input") }), h("figcaption", {}, t("card.input")));
    return {
      controls: controls(),
      body: [
        h("h2", {}, entry.sample_id),
        h("div", { class: "wa-case" }, picture, about),
        videos.length > 0 && atlas.inStep(videos),
        grid,
      ],
    };
  };

  views.model = async function (view) {
    const { model } = view.state;
    const [summary, videos] = await Promise.all([view.summary(model), view.videos(model)]);
    const { row, scores } = summary;
    const card = Object.hasOwn(view.index.cards, model) ? view.index.cards[model] : { description: {} };
    const shape = ([count, width, height, fps, frames]) =>
      h(
        "div",
        {},
        t("explore.shape_text", {
          count,
          width,
          height,
          fps: fps ?? "–",
          frames,
          seconds: fps ? (frames / fps).toFixed(1) : "–",
        }),
      );
    const metricRow = (metric) => {
      const cell = row.cells[metric];
      return [
        h("a", { href: view.link({ view: "cell", metric, case: "" }) }, view.title(metric)),
        status(cell),
        cell.value?.toFixed(2) ?? "–",
      ];
    };
    const sliceRow = (slice) => [
      h(
        "a",
        {
          href: view.link({
            view: "cell",
            metric: "overall",
            case: "",
            style: "",
            environment: "",
            scene: "",
            [slice.field]: slice.value,
          }),
        },
        `${t(`field.${slice.field}`)}: ${slice.value}`,
      ),
      String(slice.cases),
      range(slice.range) ?? "–",
      slice.overall === null ? "–" : `${slice.overall.toFixed(2)}${slice.status === "partial" ? " ◐" : ""}`,
      slice.overall === null || row.overall_cell.status === "historical" ? "–" : signed(slice.overall - row.overall),
    ];
    const worst = scored(view, scores.overall).sort(
      (one, other) => scores.overall[one.position] - scores.overall[other.position],
    );
    const worstTile = (entry) => {
      const name = h(
        "a",
        { href: view.link({ view: "cell", metric: "overall", case: entry.sample_id }) },
        entry.sample_id,
      );
      const note = h("small", {}, view.note(summary, videos, "overall", entry));
      return h(
        "figure",
        {},
        view.strip(videos.hashes[entry.position]),
        h("figcaption", {}, name, h("b", {}, percent(scores.overall[entry.position])), note),
      );
    };
    const sliceHeads = [
      t("explore.slice"),
      t("explore.cases"),
      t("board.rank"),
      t("board.overall"),
      t("explore.from_overall"),
    ];
    const left = h(
      "div",
      {},
      facts([
        [t("explore.organisation"), card.organisation],
        [t("explore.link"), card.link && h("a", { href: card.link, rel: "nofollow noopener" }, card.link)],
        [t("explore.note"), words(card.description)],
        [t("explore.shape"), summary.shapes.length > 0 && summary.shapes.map(shape)],
      ]),
      table([t("explore.metric"), t("explore.status"), t("explore.score")], view.suite.columns.map(metricRow)),
    );
    const right = h(
      "div",
      {},
      h("h3", {}, t("explore.strengths")),
      summary.strengths.length
        ? table(sliceHeads, summary.strengths.map(sliceRow))
        : h("p", { class: "wa-muted" }, t("explore.no_slices")),
      h("h3", {}, t("explore.worst")),
      h("div", { class: "wa-worst" }, worst.slice(0, LISTED).map(worstTile)),
    );
    const headline = figures([
      [t("board.rank"), range(row.rank_range) ?? t("board.unranked")],
      [t("board.overall"), row.overall?.toFixed(2)],
      [t("explore.interval"), range(row.overall_cell.interval, (end) => end.toFixed(2))],
      [t("explore.status"), status(row.overall_cell)],
    ]);
    const why = row.unranked && h("p", { class: "wa-notice" }, t(`rank.${row.unranked}`));
    return {
      controls: view.modelSelect(),
      body: [h("h2", {}, model), headline, why, h("div", { class: "wa-split" }, left, right)],
    };
  };

  views.versus = async function (view) {
    const { model, metric } = view.state;
    const others = view.suite.order.filter((name) => name !== model);
    if (!others.length)
      return { controls: view.modelSelect(), body: h("p", { class: "wa-notice" }, t("explore.alone")) };
    const other = (view.state.other = view.choose(view.state.other === model ? "" : view.state.other, others));
    const [ours, theirs] = await Promise.all([view.summary(model), view.summary(other)]);
    const standing = Object.hasOwn(ours.standing, other) ? ours.standing[other] : null;
    const names = standing < 0 ? { one: other, other: model } : { one: model, other };
    const verdict = t(standing === null ? "explore.untested" : standing ? "explore.ahead" : "explore.tied", names);
    const metricRow = ([name, [one, two, won, lost]]) => [
      h("a", { href: view.link({ metric: name }) }, view.title(name)),
      h(one > two ? "b" : "span", {}, one.toFixed(2)),
      h(two > one ? "b" : "span", {}, two.toFixed(2)),
      signed(one - two),
      `${won}–${lost}`,
    ];
    const pair = [ours.scores[metric], theirs.scores[metric]];
    const lead = (entry) => 100 * (pair[0][entry.position] - pair[1][entry.position]);
    const widest = scored(view, ...pair).sort((one, two) => Math.abs(lead(two)) - Math.abs(lead(one)));
    const caseRow = (entry) => [
      h("a", { href: view.link({ view: "case", case: entry.sample_id }) }, entry.sample_id),
      ...pair.map((scores) => percent(scores[entry.position])),
      signed(lead(entry)),
    ];
    const left = table(
      [t("explore.metric"), model, other, t("explore.difference"), t("explore.won_lost")],
      Object.entries(ours.versus[other]).map(metricRow),
    );
    const right = h(
      "div",
      {},
      h("h3", {}, `${t("explore.widest")} · ${view.title(metric)}`),
      table([t("field.sample_id"), model, other, t("explore.difference")], widest.slice(0, 2 * LISTED).map(caseRow)),
    );
    return {
      controls: [
        view.modelSelect(),
        view.select(
          "other",
          t("explore.against"),
          others.map((name) => [name, name]),
        ),
        view.metricSelect(),
      ],
      body: [h("h2", {}, verdict), h("div", { class: "wa-split" }, left, right)],
    };
  };
})();
