/* One model over every case. It leads with where the model is weak. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { views, percent, facts, figures, status, table, tile, split, muted } = atlas.explorer;
  const SLICES_SHOWN = 6;
  const EVERY_CASE = { view: "cell", case: "", seed: "" };

  views.model = async function (view) {
    const results = await view.results(view.model);
    const { whole, notes } = results.board;
    const { overall } = whole.cells;
    const headline = figures([
      [t("board.rank"), whole.rank ?? t("board.unranked")],
      [t("explore.rank_range"), whole.rank_range],
      [t("board.overall"), overall.value],
      [t("explore.interval"), overall.interval],
      [t("explore.status"), status(overall)],
    ]);
    const sentences = notes[atlas.language].map((note) => h("li", {}, note));
    return {
      controls: view.modelSelect(),
      body: [
        h("h2", {}, view.model.name),
        links(view.model.card),
        headline,
        sentences.length > 0 && h("ul", { class: "wa-notes" }, sentences),
        split(weakestSlices(view, results), problems(view, results)),
        worstVideos(view, results),
        split(metrics(view, results), about(view, results)),
      ],
    };
  };

  function links(card) {
    const link = (name) => card?.[name] && h("a", { href: card[name], rel: "nofollow noopener" }, t(`explore.${name}`));
    const released = card?.released && t("explore.released", { date: card.released });
    const shown = [released, ...["paper", "code", "link"].map(link)].filter(Boolean);
    const items = shown.map((item) => h("span", {}, item));
    return items.length > 0 && h("p", { class: "wa-sources" }, items);
  }

  function weakestSlices(view, results) {
    function row({ tag, value, cases, rank, from_whole, cells: { overall } }) {
      const name = view.anchor({ ...EVERY_CASE, metric: "overall", tag, value }, view.sliceName(tag, value));
      const caveat = overall.scored < overall.expected && h("small", {}, ` ${status(overall)}`);
      return [[name, caveat], String(cases), overall.value ?? "–", from_whole ?? "–", rank ?? "–"];
    }
    const keys = ["explore.slice", "explore.cases", "board.overall", "explore.from_overall", "board.rank"];
    const heads = keys.map((key) => t(key));
    const rows = results.board.slices.map(row);
    const rest = rows.splice(SLICES_SHOWN);
    const more = h("details", {}, h("summary", {}, t("explore.more", { count: rest.length })), table(heads, rest));
    return rows.length > 0 && [h("h3", {}, t("explore.weakest")), table(heads, rows), rest.length > 0 && more];
  }

  function videoAnchor(view, results, slot, metric) {
    const link = view.videoLink(results, slot, metric);
    return view.anchor(link, results.withSeed(slot, link.case));
  }

  function problems(view, results) {
    function row({ metric, note, count, slots }) {
      const examples = slots.map((slot) => videoAnchor(view, results, slot, metric));
      return [[words(note), h("div", { class: "wa-members" }, examples)], String(count)];
    }
    const rows = results.board.problems.map(row);
    const heads = [t("explore.problem"), t("explore.videos")];
    return [h("h3", {}, t("explore.problems")), rows.length ? table(heads, rows) : muted(t("explore.no_problems"))];
  }

  function worstVideos(view, results) {
    function worst(slot) {
      const preview = results.data.previews[slot];
      const strip = view.media.strip(preview) || view.media.absent(preview, true);
      const score = percent(results.score("overall", slot));
      return tile(strip, videoAnchor(view, results, slot, "overall"), score, results.notes("overall", slot));
    }
    const tiles = results.board.worst.map(worst);
    return tiles.length > 0 && [h("h3", {}, t("explore.worst")), h("div", { class: "wa-worst" }, tiles)];
  }

  function metrics(view, results) {
    function row(metric) {
      const cell = results.board.whole.cells[metric];
      const score = [cell.raw && h("small", {}, `(${cell.raw}) `), cell.value ?? "–"];
      return [view.anchor({ ...EVERY_CASE, metric }, view.title(metric)), status(cell), score];
    }
    const heads = [t("explore.metric"), t("explore.status"), t("explore.out_of_100")];
    const rows = [...view.board.parts, ...view.board.columns].map(row);
    return [h("h3", {}, t("explore.every_metric")), table(heads, rows)];
  }

  function about(view, results) {
    const { id, name, card } = view.model;
    const shape = ([count, text]) => h("div", {}, t("explore.shape_count", { count, shape: words(text) }));
    const shapes = results.board.shapes.map(shape);
    const known = facts([
      [t("explore.organisation"), card?.organisation],
      [t("explore.description"), card && words(card.description)],
      [t("explore.model_id"), id !== name && h("code", {}, id)],
      [t("explore.shape"), shapes.length > 0 && shapes],
    ]);
    return known.children.length > 0 && [h("h3", {}, t("explore.about")), known];
  }
})();
