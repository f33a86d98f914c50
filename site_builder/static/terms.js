/* Shows rows of evidence. `about` describes their metric. A row has frames, terms, perhaps a name, and what its metric
   says of it: findings, and the settings of its chart. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const PATH_TERMS = ["asked_x", "asked_z", "measured_x", "measured_z"];
  const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
  const termName = (about, term) => (own(about.terms, term) && words(about.terms[term])) || term;
  const sentence = (about, key) =>
    own(about.explanations, key) ? words(about.explanations[key]) : (atlasText[`explanation.${key}`] ?? key);

  /* The row, with its entry in a view of explanations. */
  function explained(row, view, slot) {
    const [chart, findings, drawn] = view.rows[slot];
    const [fps, curve, threshold, span, cumulative] = view.charts[chart];
    const summed = cumulative.filter((term) => own(row.terms, term));
    const totals = Object.fromEntries(summed.map((term) => [term, runningTotals(row.terms[term])]));
    return { ...row, findings, fps, curve, threshold, span, curves: { ...row.terms, ...totals, ...drawn } };
  }

  function runningTotals(steps) {
    let total = 0;
    return steps.map((step) => Number((total += step).toPrecision(4)));
  }

  /* Each finding as text, in which a moment is a link that seeks the videos on `stage`. */
  function findings(about, row, stage) {
    function value(shown) {
      if (typeof shown === "string") return shown;
      if (!("share" in shown && stage.querySelector("video"))) return words(shown);
      const click = () => atlas.seek(stage, shown.share);
      return h("button", { type: "button", class: "wa-seek", title: t("explanation.seek"), click }, words(shown));
    }
    return row.findings.map(([key, values]) =>
      sentence(about, key)
        .split(/\{(\w+)\}/)
        .map((piece, number) => (number % 2 ? value(own(values, piece) ?? piece) : piece)),
    );
  }

  /* Where a term's values lie on its axis. One that compares frames has no value for the first, so ends are aligned. */
  function places(about, row, term) {
    const axis = own(about.axes, term);
    const along = axis === undefined ? (row.terms.frame ?? row.frames) : (row.terms[axis] ?? []);
    const count = row.curves[term]?.length;
    return count > 0 && count <= along.length ? along.slice(-count) : [];
  }

  /* The one that explains the score comes first. A single value is a curve only along an axis of its own. */
  function drawable(about, row) {
    const isCurve = (term) =>
      ![...PATH_TERMS, "frame"].includes(term) &&
      !Object.values(about.axes).includes(term) &&
      places(about, row, term).length >= (term in about.axes ? 1 : 2);
    const isFirst = (term) => term === (row.curve || about.curve);
    return Object.keys(row.curves)
      .filter(isCurve)
      .sort((one, other) => isFirst(other) - isFirst(one));
  }

  /* Frames are shown as seconds. Videos of different lengths are played to end together, so they are drawn that way too. */
  function timeAxis(rows) {
    const inSeconds = (row) => 1 / (row.fps || 1);
    const ends = new Set(rows.map((row) => `${Boolean(row.fps)} ${(row.frames.at(-1) * inSeconds(row)).toFixed(1)}`));
    if (ends.size > 1) return ["share", (row) => 100 / (row.frames.at(-1) || 1)];
    return [rows[0].fps ? "second" : "frame", inSeconds];
  }

  function curve(about, rows, term) {
    const ownAxis = own(about.axes, term) ?? "frame";
    const [axis, scaleOf] = ownAxis === "frame" ? timeAxis(rows) : [ownAxis, () => 1];
    function threshold({ threshold: line }) {
      return line?.[0] === term && { value: line[1], label: sentence(about, line[2]).replace("{value}", line[1]) };
    }
    function moment(row) {
      const at = row.findings.flatMap(([, values]) => Object.values(values)).find((value) => value.share);
      const perFrame = { frame: scaleOf(row), second: 1 / row.fps }[ownAxis];
      const label = at && (at.label ? sentence(about, at.label).replace("{at}", words(at)) : words(at));
      return at && Number.isFinite(perFrame) && { value: at.frame * perFrame, label };
    }
    function series(row) {
      const points = places(about, row, term).map((at, index) => [at * scaleOf(row), row.curves[term][index]]);
      points.sort(([one], [other]) => one - other);
      return { name: row.name, points, threshold: threshold(row), moment: row === rows.at(-1) && moment(row) };
    }
    return atlas.curves({
      name: termName(about, term),
      hint: own(about.better, term) && t(`chart.${about.better[term]}_is_better`),
      series: rows.map(series),
      spans: rows.flatMap((row) => (drawable(about, row)[0] === term ? row.span : [])),
      along: atlasText[`axis.${axis}`] ?? termName(about, axis),
      place: (at) => (axis === "share" ? `${Math.round(at)}%` : String(Number(at.toFixed(2)))),
    });
  }

  function cameraPath(rows) {
    if (!rows.every((row) => row.terms.asked_x && row.terms.measured_x)) return null;
    const points = (row, kind) => row.terms[`${kind}_x`].map((right, index) => [right, row.terms[`${kind}_z`][index]]);
    const series = rows.map((row) => ({ name: row.name ?? t("chart.measured"), points: points(row, "measured") }));
    series.push({ name: t("chart.asked"), points: points(rows[0], "asked") });
    const travels = series.some((entry) => entry.points.flat().some(Boolean));
    return travels && atlas.paths(series);
  }

  /* The camera's path where there is one, and the curve that explains the score. With a `choice`, the reader can
     pick another curve: it has the `term` to start with, and is told of each `change`. */
  function drawTerms(about, rows, choice) {
    const curves = drawable(about, rows.at(-1));
    const first = curves.includes(choice?.term) ? choice.term : curves[0];
    const holder = h("div", {}, first && curve(about, rows, first));
    function change({ target: { value: term } }) {
      holder.replaceChildren(curve(about, rows, term));
      choice.change(term);
    }
    const options = curves.map((term) => h("option", { value: term, selected: term === first }, termName(about, term)));
    const picker = h("label", {}, t("explore.curve"), h("select", { change }, options));
    const controls = choice && curves.length > 1 && h("div", { class: "wa-filters" }, picker);
    return h("div", {}, cameraPath(rows), holder, controls);
  }

  Object.assign(atlas, { termName, explained, findings, drawTerms });
})();
