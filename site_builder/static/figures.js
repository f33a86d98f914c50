/* Small charts. */
(function () {
  "use strict";
  const { h, svg, t } = atlas;
  const BINS = 25;
  const MOST_DOTS = 40;
  const short = (value) => String(Number(value.toPrecision(4)));
  const linear = (low, high, from, to) => (value) => from + ((to - from) * (value - low)) / (high - low || 1);
  const extent = (values) =>
    values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const polyline = (points) => svg("polyline", { points: points.join(" ") });
  const coloured = (shapes, number) => svg("g", { class: `wa-series-${number}` }, shapes);

  /* Drawn at the width it gets, so that text keeps its size on a phone. */
  function responsive(name, height, draw) {
    const holder = h("div", { class: "wa-figure", style: `height:${height}px` });
    new ResizeObserver(() => {
      const width = holder.clientWidth;
      if (width) holder.replaceChildren(svg("svg", { width, height, role: "img", "aria-label": name }, draw(width)));
    }).observe(holder);
    return holder;
  }

  function ticks(low, high) {
    const rough = (high - low || Math.abs(high) || 1) / 3;
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
    const first = Math.floor(low / step + 1e-9);
    const count = Math.max(1, Math.ceil(high / step - 1e-9) - first);
    return Array.from({ length: count + 1 }, (_, index) => Number(((first + index) * step).toPrecision(10)));
  }

  /* The runs of points between the gaps. */
  function unbroken(points) {
    const runs = [[]];
    for (const point of points) point[1] === null ? runs.push([]) : runs.at(-1).push(point);
    return runs.filter((run) => run.length);
  }

  function captioned(kind, name, series, figure, hint) {
    const key = (entry, number) => entry.name && h("span", { class: `wa-key wa-series-${number}` }, entry.name);
    const caption = [h("strong", {}, name), hint && h("span", { class: "wa-better" }, hint), series.map(key)];
    return h("figure", { class: kind }, h("figcaption", {}, caption), figure);
  }

  /* Each series has `points`, as [place, value], where a null value leaves a gap. It may have a `name`, and a
     `threshold` and a `moment`, each with a value and a label. `hint` says which way is good, `along` names the axis,
     and `place` words a place on it. The scale takes in `spans`. */
  atlas.curves = function ({ name, hint, series, along, place, spans = [] }) {
    const [top, bottom] = [16, 130];
    const points = series.flatMap((entry) => entry.points);
    const thresholds = series.flatMap((entry) => entry.threshold?.value ?? []);
    const levels = ticks(...extent([...points.flatMap(([, value]) => value ?? []), ...thresholds, ...spans]));
    const end = extent(points.map(([at]) => at))[1];
    const figure = responsive(name, 170, (width) => {
      const y = linear(levels[0], levels.at(-1), bottom, top);
      const left = 16 + 6.5 * Math.max(...levels.map((level) => String(level).length));
      const right = width - 14;
      const x = linear(0, end, left, right);
      const gridLine = (level) => [
        svg("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
        label(left - 8, y(level) + 4, "end", String(level)),
      ];
      const dot = ([at, value]) =>
        svg("circle", { cx: x(at), cy: y(value), r: 3 }, svg("title", {}, `${along} ${place(at)}: ${short(value)}`));
      const stretch = (run, entry) => [
        polyline(run.map(([at, value]) => [x(at), y(value)])),
        (entry.points.length <= MOST_DOTS || run.length === 1) && run.map(dot),
      ];
      const line = (entry) => unbroken(entry.points).map((run) => stretch(run, entry));
      function threshold({ threshold: mark }, number) {
        if (!mark || (number > 0 && mark.value === series[0].threshold?.value)) return null;
        const level = y(mark.value);
        const [at, anchor] = number ? [left + 4, "start"] : [right, "end"];
        const words = label(at, level - 4, anchor, mark.label);
        return svg("g", { class: "wa-threshold" }, svg("line", { x1: left, x2: right, y1: level, y2: level }), words);
      }
      function moment({ moment: mark }, number) {
        if (!mark) return null;
        const at = x(mark.value);
        const height = number ? bottom - 6 : top - 6;
        const words =
          at < width / 2 ? label(at + 5, height, "start", mark.label) : label(at - 5, height, "end", mark.label);
        return svg("g", { class: "wa-moment" }, svg("line", { x1: at, x2: at, y1: top - 14, y2: bottom }), words);
      }
      const between = ticks(0, end).filter((at) => at > 0 && right - x(at) > 36);
      const axis = [0, ...between, end].map((at) => label(x(at), bottom + 17, "middle", place(at)));
      const title = label((left + right) / 2, bottom + 34, "middle", along);
      return [
        levels.map(gridLine),
        axis,
        title,
        series.map(line).map(coloured),
        series.map(threshold),
        series.map(moment),
      ];
    });
    return captioned("wa-curve", name, series, figure, hint);
  };

  /* Each series has `points`, as [to the right, forwards]. Both directions have the same scale. */
  atlas.paths = function (series) {
    const height = 200;
    const points = series.flatMap((entry) => entry.points);
    const [[west, east], [south, north]] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
    const figure = responsive(t("chart.from_above"), height, (width) => {
      const scale = Math.min((width - 120) / Math.max(east - west, 1), (height - 56) / Math.max(north - south, 1));
      const x = (right) => width / 2 + scale * (right - (west + east) / 2);
      const y = (forwards) => height / 2 - scale * (forwards - (south + north) / 2);
      function line(entry) {
        const drawn = entry.points.map(([right, forwards]) => [x(right), y(forwards)]);
        const [cx, cy] = drawn.at(-1);
        return [polyline(drawn), svg("circle", { cx, cy, r: 4 })];
      }
      return [
        svg("line", { x1: 0, x2: width, y1: y(0), y2: y(0) }),
        svg("line", { x1: x(0), x2: x(0), y1: 0, y2: height }),
        label(x(0) + 5, 12, "start", t("chart.forwards")),
        label(width - 2, y(0) - 5, "end", t("chart.right")),
        series.map(line).map(coloured),
        label(x(0) - 5, y(0) + 15, "end", t("chart.start")),
      ];
    });
    return captioned("wa-path", t("chart.from_above"), series, figure);
  };

  atlas.histogram = function (scores) {
    const [lowest, highest] = extent(scores.map((score) => 100 * score));
    const levels = lowest < highest ? ticks(lowest, highest) : [0, 100];
    const [low, high] = levels.at(-1) > 100 ? [Math.min(levels[0], 95), 100] : [levels[0], levels.at(-1)];
    const binOf = linear(low, high, 0, BINS);
    const counts = Array(BINS).fill(0);
    for (const score of scores) counts[Math.max(0, Math.min(BINS - 1, Math.floor(binOf(100 * score))))] += 1;
    const most = Math.max(...counts);
    return responsive(t("explore.distribution"), 112, (width) => {
      const x = linear(0, BINS, 2, width - 2);
      const y = linear(0, most, 90, 16);
      const edge = (bin) => short(linear(0, BINS, low, high)(bin));
      const bar = (count, bin) => [
        svg(
          "rect",
          { x: x(bin) + 1, width: x(1) - x(0) - 2, y: y(count), height: 90 - y(count), rx: 2 },
          svg("title", {}, `${edge(bin)}–${edge(bin + 1)}: ${count}`),
        ),
        count === most && label((x(bin) + x(bin + 1)) / 2, y(count) - 4, "middle", String(count)),
      ];
      const axis = [
        label(2, 106, "start", edge(0)),
        label(width / 2, 106, "middle", edge(BINS / 2)),
        label(width - 2, 106, "end", edge(BINS)),
      ];
      return [svg("line", { x1: 0, x2: width, y1: 90, y2: 90 }), counts.map(bar), axis];
    });
  };

  Object.assign(atlas, { responsive, ticks, label });

  atlas.sparkline = function (scores) {
    const points = scores.map((score, index) => [3 + (94 * index) / (scores.length - 1), 41 - 38 * score]);
    const frame = [3, 41].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y }));
    return svg("svg", { viewBox: "0 0 100 44", "aria-hidden": "true" }, frame, polyline(points));
  };
})();
