/* One case under every model, and two models head to head. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { views, fixed, percent, signed, facts, figures, table, tile, split, under, notice, muted } = atlas.explorer;
  const WIDEST = 16;

  views.case = async function (view) {
    const { media, state } = view;
    const entry = view.case ?? view.filtered[0];
    if (!entry) return { body: notice(t("explore.no_cases")) };
    state.case = entry.sample_id;
    const everyModel = await Promise.all(view.models.map((model) => view.results(model)));
    const mean = (results) => results.mean(state.metric, entry.position) ?? -1;
    everyModel.sort((one, other) => mean(other) - mean(one));

    const clips = ["input_video", "reference_video"].map((column) => media.clip(entry, column));
    const tiles = everyModel.flatMap((results) => resultTiles(view, results, entry));
    const stage = h("div", { class: "wa-results" }, clips, tiles);
    const label = t("card.input_image");
    const image = "input_image" in entry.previews && media.image(entry.previews.input_image, ".input.jpg", label);
    const about = facts([
      ...Object.entries(entry.tags).map(([tag, value]) => [view.tagTitle(tag), view.valueTitle(tag, value)]),
      [t("field.prompt"), h("span", { class: "wa-prompt" }, entry.prompt || t("card.no_prompt"))],
      [t("field.prompt_source"), entry.prompt_source],
    ]);
    const cases = view.filtered.map(({ sample_id }) => [sample_id, { case: sample_id, seed: "" }]);
    return {
      controls: [view.select("case", t("field.sample_id"), cases), view.metricSelect(), view.filterSelect()],
      body: [
        h("h2", {}, entry.sample_id),
        h("div", { class: "wa-case" }, image && tile(image, label), about),
        atlas.syncedControls(stage),
        stage,
      ],
    };
  };

  function resultTiles(view, results, entry) {
    const { metric } = view.state;
    const slots = results.slots(entry.position);
    const mean = results.mean(metric, entry.position);
    const ofModel = [
      slots.length > 1 && mean !== null && t("explore.seed_mean", { mean: percent(mean) }),
      results.board.whole.self_reported && t("status.self_reported"),
    ];
    return slots.map((slot) => {
      const preview = results.data.previews[slot];
      const name = results.withSeed(slot, results.model.name);
      const picture = [view.media.ofSlot(results, slot), view.media.strip(preview)];
      const notes = preview ? [...results.notes(metric, slot), ...ofModel].filter(Boolean) : [];
      const link = view.anchor(view.videoLink(results, slot, metric), name);
      return tile(picture, link, percent(results.score(metric, slot)), notes);
    });
  }

  views.versus = async function (view) {
    const { model, state } = view;
    const others = view.models.filter((found) => found !== model);
    if (!others.length) return { controls: view.modelSelect(), body: notice(t("explore.alone")) };
    const other = view.choose(state.other === model.id ? "" : state.other, others, (found) => found.id);
    state.other = other.id;
    const [ours, theirs] = await Promise.all([view.results(model), view.results(other)]);
    const comparisons = ours.board.versus[other.id];
    const paired = comparisons[state.metric];
    const names = { one: model.name, other: other.name, metric: view.title(state.metric) };
    const opponents = others.map((found) => [found.name, { other: found.id }]);
    return {
      controls: [view.modelSelect(), view.select("other", t("explore.against"), opponents), view.metricSelect()],
      body: [
        h("h2", {}, t(`paired.${paired?.verdict ?? "nothing_shared"}`, names)),
        paired && summary(view, paired, names),
        split(everyMetric(view, comparisons, names), paired && widest(view, ours, theirs)),
      ],
    };
  };

  function summary(view, paired, names) {
    const caveat = atlasText[`paired.${paired.verdict}_note`];
    const [low, high] = paired.interval?.map(signed) ?? [];
    return [
      muted(t("paired.shared", { shared: paired.cases, cases: view.cases.length }), caveat && ` ${caveat}`),
      figures([
        [names.one, fixed(paired.own)],
        [names.other, fixed(paired.other)],
        [t("explore.difference"), signed(paired.difference)],
        [t("paired.interval"), paired.interval && t("paired.from_to", { low, high })],
        [t("explore.won_lost"), `${paired.won}–${paired.lost}`],
      ]),
    ];
  }

  function everyMetric(view, comparisons, names) {
    const fewerCases = (count) => count < view.cases.length && under(t("paired.cases", { count }));
    const row = ([metric, paired]) => [
      [view.anchor({ metric }, view.title(metric)), fewerCases(paired.cases)],
      h(paired.verdict === "ahead" ? "b" : "span", {}, fixed(paired.own)),
      h(paired.verdict === "behind" ? "b" : "span", {}, fixed(paired.other)),
      signed(paired.difference),
    ];
    const heads = [t("explore.metric"), names.one, names.other, t("explore.difference")];
    const rows = Object.entries(comparisons).map(row);
    const key = muted(t("paired.scale"), t("between_sentences"), t("paired.bold"));
    return [h("h3", {}, t("explore.every_metric")), key, table(heads, rows)];
  }

  function widest(view, ours, theirs) {
    const { metric } = view.state;
    const cases = view.cases
      .map((entry) => ({ entry, scores: [ours, theirs].map((results) => results.mean(metric, entry.position)) }))
      .filter(({ scores }) => !scores.includes(null))
      .map(({ entry, scores }) => ({ entry, scores, lead: 100 * (scores[0] - scores[1]) }))
      .sort((one, other) => Math.abs(other.lead) - Math.abs(one.lead));
    const row = ({ entry, scores, lead }) => [
      view.anchor({ view: "case", case: entry.sample_id }, h("span", { class: "wa-id" }, entry.sample_id)),
      ...scores.map((score) => percent(score)),
      signed(lead),
    ];
    const heads = [t("field.sample_id"), ours.model.name, theirs.model.name, t("explore.difference")];
    const heading = h("h3", {}, `${t("explore.widest")} · ${view.title(metric)}`);
    return [heading, table(heads, cases.slice(0, WIDEST).map(row))];
  }
})();
