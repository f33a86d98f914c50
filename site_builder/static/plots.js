/* Each kind of chart as a plotly figure, or null where it has nothing to draw. Every number shown is the build's text. */
(function () {
  "use strict";
  const { t } = atlas;
  const LINE = 15; // a label's height, in pixels
  const SYMBOLS = { self_reported: "diamond-open", historical: "square-open", earlier_revision: "triangle-up-open" };
  const COLOURS = ["#0d9488", "#e8710a", "#3b82f6", "#db2777", "#8b5cf6", "#65a30d", "#b08900", "#78909c"];
  const DASHES = ["solid", "dash", "dot", "dashdot"];
  const ruler = document.createElement("canvas").getContext("2d");

  // plotly reads a few HTML tags in labels, and a model's name is text.
  const plain = (text) => text.replace(/[&<>]/g, (sign) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[sign]);
  const inBrackets = (...remarks) =>
    remarks.some(Boolean) ? ` (${remarks.filter(Boolean).join(t("separator"))})` : "";
  const statusOf = (point) => point.status !== "verified" && t(`status.${point.status}`);
  // Any other status already says why a row may have no rank.
  const rankOf = (point) => (point.disqualified || (point.unranked && !statusOf(point))) && t("board.unranked");
  const labelOf = (point) => point.name + inBrackets(statusOf(point), rankOf(point));
  const fullName = (point) => plain(labelOf(point));

  /* The points of the rows that the table shows, under the names that it gives them. */
  function shownIn(table, points) {
    const names = new Map(table.names);
    const shown = points.filter((point) => names.has(point.model) && (point.verified || !table.onlyVerified));
    return shown.map((point) => ({ ...point, name: names.get(point.model), number: points.indexOf(point) }));
  }

  function widthOf(text, theme) {
    ruler.font = `12px ${theme.font}`;
    return ruler.measureText(text).width;
  }

  /* Text is wrapped and never cut, as two checkpoints' names may differ in one letter anywhere. */
  function wrapped(text, room, theme) {
    const lines = [""];
    for (const word of text.match(/[^\s_/-]{1,12}[\s_/-]*|./gsu) ?? []) {
      if (lines.at(-1) && widthOf(lines.at(-1) + word, theme) > room) lines.push("");
      lines.push(lines.pop() + word);
    }
    const width = Math.max(...lines.map((line) => widthOf(line, theme)));
    return { text: lines.map(plain).join("<br>"), width, height: LINE * lines.length };
  }

  const axis = (title, theme, more) => ({
    title: { text: plain(title), standoff: 8, font: { size: 12 } },
    gridcolor: theme.line,
    zeroline: false,
    fixedrange: true,
    ...more,
  });

  /* Without dragging, a finger on the chart scrolls the page. A filter is named, as a download leaves the page. */
  function frame(table, theme, height, margin) {
    const heading = wrapped(table.cases ?? "", theme.width - 8, theme);
    const above = heading.text ? heading.height + 9 : 0;
    return {
      width: theme.width,
      height: height + above,
      margin: { ...margin, t: margin.t + above },
      title: {
        text: heading.text,
        font: { size: 12 },
        x: 0.005,
        y: 1,
        yanchor: "top",
        pad: { t: heading.height > LINE ? 16 : 6 },
      },
      font: { family: theme.font, color: theme.text, size: 12 },
      paper_bgcolor: theme.page,
      plot_bgcolor: theme.page,
      dragmode: false,
      hovermode: "closest",
      showlegend: false,
    };
  }

  const isTrusted = (point) => point.verified && !point.disqualified;

  function symbolOf(point) {
    if (point.disqualified) return "x-thin-open";
    return point.verified ? "circle" : (SYMBOLS[point.status] ?? "circle-open");
  }

  const dots = (points, theme) => ({
    mode: "markers",
    hoverinfo: "text",
    cliponaxis: false,
    marker: {
      size: 9,
      line: { width: points.map((point) => (isTrusted(point) ? 0 : 2)) },
      color: points.map((point) => (isTrusted(point) ? theme.accent : theme.amber)),
      symbol: points.map(symbolOf),
    },
  });

  function errorBars(points, color) {
    const ends = points.map((point) => point.interval ?? [point.value, point.value]);
    return {
      array: points.map((point, index) => ends[index][1] - point.value),
      arrayminus: points.map((point, index) => point.value - ends[index][0]),
      color,
      thickness: 1.5,
      width: 3,
    };
  }

  /* Names stand beside their rows if that leaves the chart enough room, and otherwise above them. */
  function compare(data, choice, table, theme) {
    const points = shownIn(table, data.figures[choice.key]);
    if (!points.length) return null;
    const labels = points.map((point) => wrapped(labelOf(point), theme.width - 70, theme));
    const longest = Math.max(...labels.map((label) => label.width));
    const beside = longest < 0.35 * theme.width;
    const margin = { l: beside ? longest + 14 : 6, r: 56, t: 4, b: 48 };
    const note = (text, y, more) => ({ text, y, xref: "paper", showarrow: false, ...more });
    const place = beside
      ? { x: 0, xanchor: "right", xshift: -6 }
      : { x: 0, xanchor: "left", yanchor: "bottom", yshift: 5, align: "left" };
    // Each row's dot, in pixels from the top. A name above it takes as much room as its lines need.
    let bottom = 0;
    const rows = labels.map((label) => (bottom += beside ? 24 : label.height + 23) - 12);
    const trace = {
      ...dots(points, theme),
      x: points.map((point) => point.value),
      y: rows,
      hovertext: points.map((point) => `${fullName(point)}: ${point.text}`),
      error_x: errorBars(points, theme.accent),
    };
    const layout = {
      ...frame(table, theme, bottom + margin.t + margin.b, margin),
      xaxis: axis(choice.axis, theme),
      yaxis: axis("", theme, { tickvals: trace.y, showticklabels: false, range: [bottom, 0] }),
      annotations: points.flatMap((point, row) => [
        note(labels[row].text, rows[row], place),
        note(point.text, rows[row], { x: 1, xanchor: "right", xshift: margin.r }),
      ]),
    };
    return { data: [trace], layout };
  }

  function paddedRange(values) {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const padding = 0.08 * (high - low) || 1;
    return [low - padding, high + padding];
  }

  /* For each dot, in pixels, the nearest place for its label that covers no dot and no other label. */
  function spreadLabels(spots, width, height) {
    const taken = spots.map(({ x, y }) => ({ left: x - 5, right: x + 5, y, height: LINE }));
    const overlap = (one, other) =>
      one.left < other.right && other.left < one.right && 2 * Math.abs(one.y - other.y) < one.height + other.height;
    const isInside = (box) =>
      box.left >= 0 && box.right <= width && 2 * box.y >= box.height - LINE && box.y <= height - box.height / 2;
    const steps = Array.from({ length: Math.ceil(height / LINE) }, (_, step) => [-step * LINE, step * LINE]).flat();
    return spots.map(({ x, y, label }) => {
      const places = steps.flatMap((dy) => [
        { dx: 10, dy, y: y + dy, height: label.height, left: x + 10, right: x + 14 + label.width },
        { dx: -10, dy, y: y + dy, height: label.height, left: x - 14 - label.width, right: x - 10 },
      ]);
      const place = places.find((box) => isInside(box) && !taken.some((other) => overlap(box, other))) ?? places[0];
      taken.push(place);
      return place;
    });
  }

  function motion(data, choice, table, theme) {
    const moved = new Map(data.motion.map((entry) => [entry.model, entry]));
    const points = shownIn(table, data.figures[choice.key]).filter((point) => moved.has(point.model));
    if (!points.length) return null;
    const trace = {
      ...dots(points, theme),
      x: points.map((point) => moved.get(point.model).value),
      y: points.map((point) => point.value),
      hovertext: points.map((point) => {
        const figures = [`${choice.axis}: ${point.text}`, `${choice.across}: ${moved.get(point.model).text}`];
        return [fullName(point), ...figures.map(plain)].join("<br>");
      }),
    };
    const margin = { l: 56, r: 8, t: 10, b: 48 };
    const width = theme.width - margin.l - margin.r;
    const labels = points.map((point) => wrapped(labelOf(point), 0.45 * width, theme));
    const height = Math.max(260, 1.2 * labels.reduce((sum, label) => sum + label.height, 0));
    const [across, up] = [paddedRange(trace.x), paddedRange(trace.y)];
    const share = (value, [low, high]) => (value - low) / (high - low);
    const spots = labels.map((label, index) => ({
      x: width * share(trace.x[index], across),
      y: height * (1 - share(trace.y[index], up)),
      label,
    }));
    const annotations = spreadLabels(spots, width, height).map(({ dx, dy }, index) => ({
      text: labels[index].text,
      align: dx > 0 ? "left" : "right",
      x: trace.x[index],
      y: trace.y[index],
      ax: dx,
      ay: dy,
      xanchor: dx > 0 ? "left" : "right",
      arrowhead: 0,
      arrowwidth: 0.7,
      arrowcolor: "#8a979e",
      borderpad: 0,
    }));
    const layout = {
      ...frame(table, theme, height + margin.t + margin.b, margin),
      xaxis: axis(choice.across, theme, { range: across }),
      yaxis: axis(choice.axis, theme, { range: up }),
      annotations,
    };
    return { data: [trace], layout };
  }

  /* A line and its intervals: a band, or bars where it has only a few points. */
  function curveTraces(curve, bandOpacity, theme) {
    const { points, number } = curve;
    const color = COLOURS[number % COLOURS.length];
    const x = points.map((point) => point.second);
    const describe = (point) => t("chart.point", { value: point.text, second: point.second, count: point.cases });
    const line = {
      x,
      y: points.map((point) => point.value),
      name: curve.label.text,
      meta: { model: curve.model },
      visible: curve.hidden ? "legendonly" : true,
      legendgroup: String(number),
      mode: "lines+markers",
      line: { color, width: 2, dash: DASHES[Math.floor(number / COLOURS.length) % DASHES.length] },
      marker: { size: isTrusted(curve) ? 5 : 7, symbol: symbolOf(curve) },
      hoverinfo: "text",
      hovertext: points.map((point) => `${fullName(curve)}<br>${describe(point)}`),
    };
    if (points.length < 5) return [{ ...line, error_y: errorBars(points, color) }];
    const [lows, highs] = [0, 1].map((end) => points.map((point) => point.interval?.[end] ?? point.value));
    const band = {
      x: [...x, ...x.toReversed()],
      y: [...highs, ...lows.toReversed()],
      legendgroup: line.legendgroup,
      visible: line.visible,
      showlegend: false,
      mode: "none",
      fill: "toself",
      fillcolor: color,
      opacity: bandOpacity,
      hoverinfo: "skip",
    };
    return [band, line];
  }

  function time(data, choice, table, theme) {
    const curves = shownIn(table, data.curves[choice.key])
      .map((curve) => ({ ...curve, hidden: table.hiddenLines.includes(curve.model) }))
      .filter((curve) => !(curve.hidden && theme.isDownload))
      .map((curve) => ({ ...curve, label: wrapped(labelOf(curve), theme.width - 120, theme) }));
    if (!curves.length) return null;
    const entryWidth = 50 + Math.max(...curves.map((curve) => curve.label.width));
    const entryHeight = 5 + Math.max(...curves.map((curve) => curve.label.height));
    const perRow = Math.max(1, Math.floor((theme.width - 64) / entryWidth));
    const legendHeight = 12 + entryHeight * Math.ceil(curves.length / perRow);
    const layout = {
      ...frame(table, theme, 330 + legendHeight, { l: 56, r: 8, t: 10, b: 52 + legendHeight }),
      xaxis: axis(choice.across, theme, { rangemode: "tozero" }),
      yaxis: axis(choice.axis, theme),
      showlegend: true,
      legend: { orientation: "h", x: 0, y: -0.2, yanchor: "top", tracegroupgap: 0, maxheight: legendHeight + 20 },
    };
    // However many bands overlap, they stay pale and lie under every line.
    const bandOpacity = Math.min(0.15, 0.35 / curves.length);
    const traces = curves.flatMap((curve) => curveTraces(curve, bandOpacity, theme));
    return { data: [...traces.filter((trace) => trace.fill), ...traces.filter((trace) => !trace.fill)], layout };
  }

  atlas.plots = { compare, motion, time };
})();
