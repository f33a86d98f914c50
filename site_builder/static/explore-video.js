/* One video in full: what it shows, why it scored as it did, and how to score it again. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { percent, facts, table, tile, under, notice, muted } = atlas.explorer;
  const DIGITS = 4;

  atlas.explorer.videoDetail = async function (view, results, entry, reopen) {
    const { metric } = view.state;
    const slots = results.slots(entry.position);
    const scoreOrLast = (slot) => results.score(metric, slot) ?? 2;
    const lowestFirst = slots.toSorted((one, other) => scoreOrLast(one) - scoreOrLast(other));
    const slot = slots.find((found) => view.seedKey(results, found) === view.state.seed) ?? lowestFirst[0];
    const videos = await atlas.load(`${results.model.view}-videos`);
    const explained = metric === "overall" ? videos.costliest[slot] : metric;
    const row = videos.files[explained] && (await loadRow(`${results.model.view}-${explained}`, slot));
    const phraseIn = (list) => list[slot] > 0 && words(videos.phrases[list[slot]]);
    const video = { view, results, entry, slot, videos, phraseIn, score: results.score(metric, slot) };
    const about = view.index.metrics[explained];
    const path = row && videos.files[explained].split("/");
    const file = path && h("a", { href: atlas.url(path.map(encodeURIComponent).join("/")) }, path.at(-1));
    const everyResult = view.anchor({ view: "case", case: entry.sample_id, seed: "" }, t("explore.all_results"));
    const detail = row?.failure && h("small", { lang: "en" }, ` (${row.failure})`);
    // Overall has no evidence of its own, so what is shown is that of the metric which cost it most.
    const ofMetric = (key) =>
      row && explained !== metric ? t("explore.of_metric", { what: t(key), metric: view.title(explained) }) : t(key);
    const [stage, controls] = pictures(video, about);
    return [
      h("h3", {}, entry.sample_id, everyResult),
      seedButtons(video, slots, reopen),
      results.notes(metric, slot).map((note, number) => notice(note, number === 0 && detail)),
      stage,
      controls,
      atlas.keyTimelines([row], stage),
      entry.prompt && h("p", {}, h("strong", {}, t("explore.prompt")), h("span", { class: "wa-prompt" }, entry.prompt)),
      row?.terms && explanation(video, explained, row, stage),
      firstFrame(video),
      (metric === "overall" || view.part(metric)) && video.score !== null && breakdown(video),
      facts([
        [t("explore.out_of_100"), video.score !== null && h("b", { class: "wa-score" }, percent(video.score, DIGITS))],
        [about && words(about.raw_label), metric !== "overall" && row?.raw],
        [t("explore.shape"), phraseIn(videos.shapes)],
        [t("explore.frames"), metric !== "overall" && row?.frames?.join(" ")],
        [t("explore.hash"), videos.hashes[slot] && h("code", {}, videos.hashes[slot])],
        [ofMetric("metric.signature"), row && h("code", {}, videos.signatures[explained] ?? about.signature)],
        [ofMetric("explore.evidence_file"), file],
      ]),
      row?.terms && termTable(about, row),
      (video.score !== null || row?.failure) && command(video),
    ];
  };

  async function loadRow(name, slot) {
    const [view, explanations] = await Promise.all([atlas.load(name), atlas.load(`${name}-why`)]);
    if (view.raws[slot] === null) return view.details[slot] && { failure: view.details[slot] };
    /* A term's curves stand end to end, as whole numbers, each curve with its own power of ten. */
    function curve({ lengths, exponents, values }) {
      const start = lengths.slice(0, slot).reduce((sum, length) => sum + length, 0);
      return values.slice(start, start + lengths[slot]).map((value) => Number(`${value}e${exponents[slot]}`));
    }
    const curves = Object.entries(view.terms).filter(([, { lengths }]) => lengths[slot]);
    const terms = Object.fromEntries(curves.map(([term, stored]) => [term, curve(stored)]));
    const row = { raw: view.raws[slot], frames: view.frame_lists[view.frames[slot]], terms };
    return atlas.explained(row, explanations, slot);
  }

  function seedButtons({ view, results, entry, slot: shown }, slots, reopen) {
    const { metric } = view.state;
    if (slots.length === 1) return results.seedName(shown) && muted(results.seedName(shown));
    function button(slot) {
      if (results.data.seeds[slot] === null && !results.data.previews[slot] && slot !== shown) {
        return h("span", { class: "wa-chip" }, results.gap(metric, slot));
      }
      const click = async () => {
        await reopen(view.seedKey(results, slot));
        document.querySelector(".wa-seeds [aria-pressed=true]")?.focus();
      };
      const attributes = { type: "button", class: "wa-button", click, "aria-pressed": String(slot === shown) };
      return h("button", attributes, results.seedName(slot), " ", h("b", {}, percent(results.score(metric, slot))));
    }
    const mean = results.mean(metric, entry.position);
    return [
      h("p", { class: "wa-chips wa-seeds" }, slots.map(button)),
      mean !== null && muted(t("explore.seed_mean", { mean: percent(mean) })),
    ];
  }

  function pictures({ view: { media }, results, entry, slot }, about) {
    const showsReference = "input_video" in entry.previews || about?.against_reference;
    const shown = showsReference ? ["input_video", "reference_video"] : [];
    const clips = shown.map((column) => media.clip(entry, column)).filter(Boolean);
    const stage = h(
      "div",
      { class: "wa-stage" },
      media.ofSlot(results, slot),
      media.strip(results.data.previews[slot]),
      clips.length > 0 && h("div", { class: "wa-clips" }, clips),
    );
    const videos = [...stage.querySelectorAll("video")];
    if (videos.length > 1) return [stage, atlas.syncedControls(stage)];
    const failed = atlas.failure(t("explore.video_failed"), () => {
      failed.hidden = true;
      videos[0].load();
      videos[0].play().catch(() => {}); // another failure rejects it, and shows the notice again
    });
    failed.hidden = true;
    videos[0]?.addEventListener("error", () => (failed.hidden = false));
    return [stage, failed];
  }

  function firstFrame({ view: { media }, results, entry, slot, videos, phraseIn }) {
    const [input, preview] = [entry.previews.input_image, results.data.previews[slot]];
    const verdict = phraseIn(videos.first_frames);
    if (!verdict) return null;
    const comparable =
      !("input_video" in entry.previews) && media.url(input, ".input.jpg") && media.url(preview, ".jpg");
    const pair = () => [
      tile(media.image(input, ".input.jpg", t("card.input_image")), t("card.input_image")),
      tile(media.image(preview, ".jpg", t("explore.first_frame")), t("explore.first_frame")),
    ];
    return [comparable && h("div", { class: "wa-clips wa-first" }, pair()), muted(verdict)];
  }

  /* How the video's Overall is made up, or one part of it. Each name leads to the view of that score. */
  function breakdown({ view, results, slot, videos }) {
    const onlyPart = view.part(view.state.metric);
    const score = (metric) => results.score(metric, slot);
    const name = (metric) =>
      view.metrics.includes(metric)
        ? view.anchor(view.videoLink(results, slot, metric), view.title(metric))
        : view.title(metric);
    const totalRow = (metric) => [h("b", {}, name(metric)), "", h("b", {}, percent(score(metric)))];
    function memberRow({ metric, weight, range }) {
      const label = h("div", { class: "wa-member" }, name(metric), under(words(range)));
      return [label, weight, percent(score(metric))];
    }
    function partRows(key) {
      const members = view.part(key).members.filter(({ metric }) => score(metric) !== null);
      return members.length ? [totalRow(key), ...members.map(memberRow)] : [];
    }
    function creditRow(metric) {
      const credit = videos.credits[metric][slot];
      return credit !== null && credit < 1 && [name(metric), "", `×\u00a0${credit.toFixed(3)}`];
    }
    const rows = onlyPart
      ? partRows(view.state.metric)
      : [...Object.keys(view.suite.parts).flatMap(partRows), ...view.suite.credits.map(creditRow), totalRow("overall")];
    const title = t(onlyPart ? "explore.part_breakdown" : "explore.breakdown");
    const heads = [title, t("explore.weight"), t("explore.score")];
    return h("div", { class: "wa-breakdown" }, table(heads, rows.filter(Boolean)), muted(words(view.suite.rescaling)));
  }

  function explanation({ view }, metric, row, stage) {
    const forOverall = view.state.metric === "overall";
    const choice = { term: view.state.curve, change: (curve) => view.remember({ curve }) };
    const charts = atlas.drawTerms(view.index.metrics[metric], [row], choice);
    if (!row.findings.length && !charts.textContent) return null;
    return h(
      "div",
      { class: "wa-why" },
      h("h4", {}, forOverall ? t("explore.costliest", { metric: view.title(metric) }) : t("explore.why")),
      atlas.findings(view.index.metrics[metric], row, stage).map((finding) => h("p", {}, finding)),
      charts,
      forOverall && muted(view.definition(metric)),
    );
  }

  function termTable(about, row) {
    const rows = Object.entries(row.terms).map(([term, values]) => [atlas.termName(about, term), values.join(" ")]);
    const heads = [t("explore.term"), t("metric.value")];
    return h("details", {}, h("summary", {}, t("explore.terms")), table(heads, rows), muted(t("explore.rounded")));
  }

  /* Its pieces were quoted for the shell at build time. Overall's command prints its parts too. */
  function command({ view, results, entry, slot, videos, phraseIn, score }) {
    const part = view.part(view.state.metric);
    const metric = part ? "overall" : view.state.metric;
    if (videos.without_command[metric]) return muted(words(videos.without_command[metric]));
    if (!videos.commands[slot]) return muted(phraseIn(videos.where));
    const { columns, options } = view.suite.commands[metric];
    const ofCase = columns.filter((name) => Object.hasOwn(entry.options, name)).map((name) => entry.options[name]);
    const code = h("code", {}, atlas.withWholeOptions([videos.commands[slot], ...ofCase, options].join(" ")));
    const click = ({ target }) =>
      navigator.clipboard.writeText(code.textContent).then(
        () => (target.textContent = t("explore.copied")),
        () => getSelection().selectAllChildren(code),
      );
    const copy = navigator.clipboard && h("button", { type: "button", class: "wa-button", click }, t("explore.copy"));
    const prints = { release: view.index.release, printed: score?.toFixed(6), shown: percent(score, DIGITS) };
    const hasOwnLine = part && score !== results.score("overall", slot);
    const expected = t(hasOwnLine ? "command.prints_part" : "command.prints", { ...prints, part: part.name });
    return h(
      "div",
      { class: "wa-command" },
      h("p", {}, h("strong", {}, t("command.heading")), copy),
      h("p", {}, phraseIn(videos.where)),
      code,
      score !== null && h("p", { class: "wa-prints" }, expected),
    );
  }
})();
