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
  const statusOf = (point) => (point.status === "verified" ? "" : ` (${t(`status.${point.status}`)})`);
  const fullName = (point) => plain(point.name + statusOf(point));

  /* The points of the rows that the table shows, under the names that it gives them. */
  function shownIn(table, points) {
    const names = new Map(table.names);
    const shown = points.filter((point) => names.has(point.model) && (point.verified || !table.onlyVerified));
    return shown.map((point) => ({ ...point, name: names.get(point.model), number: points.indexOf(point) }));
  }

  function widthOf(text, look) {
    ruler.font = `12px ${look.font}`;
    return ruler.measureText(text).width;
  }

  function shortened(text, room, look) {
    if (widthOf(text, look) <= room) return text;
    const letters = [...text];
    while (letters.length > 1 && widthOf(`${letters.join("")}…`, look) > room) letters.pop();
    return `${letters.join("")}…`;
  }

  /* A name is cut to fit, and its status never is. */
  const labelOf = (point, room, look) =>
    shortened(point.name, room - widthOf(statusOf(point), look), look) + statusOf(point);

  const axis = (title, look, more) => ({
    title: { text: plain(title), standoff: 8, font: { size: 12 } },
    gridcolor: look.line,
    zeroline: false,
    fixedrange: true,
    ...more,
  });

  /* Without dragging, a finger on the chart scrolls the page. A filter is named, as a download leaves the page. */
  function frame(table, look, height, margin) {
    const heading = table.cases ? plain(shortened(table.cases, look.width - 8, look)) : "";
    const above = heading ? 24 : 0;
    return {
      width: look.width,
      height: height + above,
      margin: { ...margin, t: margin.t + above },
      title: { text: heading, font: { size: 12 }, x: 0.005, y: 1, yanchor: "top", pad: { t: 6 } },
      font: { family: look.font, color: look.text, size: 12 },
      paper_bgcolor: look.page,
      plot_bgcolor: look.page,
      dragmode: false,
      hovermode: "closest",
      showlegend: false,
    };
  }

  const dots = (points, look) => ({
    mode: "markers",
    hoverinfo: "text",
    cliponaxis: false,
    marker: {
      size: 9,
      line: { width: points.map((point) => (point.verified ? 0 : 2)) },
      color: points.map((point) => (point.verified ? look.accent : look.amber)),
      symbol: points.map((point) => (point.verified ? "circle" : (SYMBOLS[point.status] ?? "circle-open"))),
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
  function compare(data, choice, table, look) {
    const points = shownIn(table, data.figures[choice.key]);
    if (!points.length) return null;
    const longest = Math.max(...points.map((point) => widthOf(point.name + statusOf(point), look)));
    const beside = longest < 0.35 * look.width;
    const margin = { l: beside ? longest + 14 : 6, r: 56, t: 4, b: 48 };
    const note = (text, y, more) => ({ text: plain(text), y, xref: "paper", showarrow: false, ...more });
    const place = beside ? { x: 0, xanchor: "right", xshift: -6 } : { x: 0, xanchor: "left", yshift: 14 };
    const trace = {
      ...dots(points, look),
      x: points.map((point) => point.value),
      y: points.map((_, row) => row),
      hovertext: points.map((point) => `${fullName(point)}: ${point.text}`),
      error_x: errorBars(points, look.accent),
    };
    const layout = {
      ...frame(table, look, 60 + (beside ? 24 : 38) * points.length, margin),
      xaxis: axis(choice.axis, look),
      yaxis: axis("", look, { tickvals: trace.y, showticklabels: false, range: [points.length - 0.5, -0.7] }),
      annotations: points.flatMap((point, row) => [
        note(labelOf(point, look.width - 16, look), row, place),
        note(point.text, row, { x: 1, xanchor: "right", xshift: margin.r }),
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
    const taken = spots.map(({ x, y }) => ({ left: x - 5, right: x + 5, y }));
    const overlap = (one, other) =>
      one.left < other.right && other.left < one.right && Math.abs(one.y - other.y) < LINE;
    const isInside = (box) => box.left >= 0 && box.right <= width && box.y >= 0 && box.y <= height - LINE / 2;
    const steps = Array.from({ length: Math.ceil(height / LINE) }, (_, step) => [-step * LINE, step * LINE]).flat();
    return spots.map(({ x, y, length }) => {
      const places = steps.flatMap((dy) => [
        { dx: 10, dy, y: y + dy, left: x + 10, right: x + 14 + length },
        { dx: -10, dy, y: y + dy, left: x - 14 - length, right: x - 10 },
      ]);
      const place = places.find((box) => isInside(box) && !taken.some((other) => overlap(box, other))) ?? places[0];
      taken.push(place);
      return place;
    });
  }

  function motion(data, choice, table, look) {
    const moved = new Map(data.motion.map((entry) => [entry.model, entry]));
    const points = shownIn(table, data.figures[choice.key]).filter((point) => moved.has(point.model));
    if (!points.length) return null;
    const trace = {
      ...dots(points, look),
      x: points.map((point) => moved.get(point.model).value),
      y: points.map((point) => point.value),
      hovertext: points.map((point) => {
        const figures = [`${choice.axis}: ${point.text}`, `${choice.across}: ${moved.get(point.model).text}`];
        return [fullName(point), ...figures.map(plain)].join("<br>");
      }),
    };
    const margin = { l: 56, r: 8, t: 10, b: 48 };
    const width = look.width - margin.l - margin.r;
    const height = Math.max(260, 18 * points.length);
    const [across, up] = [paddedRange(trace.x), paddedRange(trace.y)];
    const share = (value, [low, high]) => (value - low) / (high - low);
    const labels = points.map((point) => labelOf(point, Math.max(150, 0.45 * width), look));
    const spots = labels.map((label, index) => ({
      x: width * share(trace.x[index], across),
      y: height * (1 - share(trace.y[index], up)),
      length: widthOf(label, look),
    }));
    const annotations = spreadLabels(spots, width, height).map(({ dx, dy }, index) => ({
      text: plain(labels[index]),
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
      ...frame(table, look, height + margin.t + margin.b, margin),
      xaxis: axis(choice.across, look, { range: across }),
      yaxis: axis(choice.axis, look, { range: up }),
      annotations,
    };
    return { data: [trace], layout };
  }

  /* A line and its intervals: a band, or bars where it has only a few points. */
  function curveTraces(curve, bandOpacity, look) {
    const { points, number } = curve;
    const color = COLOURS[number % COLOURS.length];
    const x = points.map((point) => point.second);
    const describe = (point) => t("chart.point", { value: point.text, second: point.second, count: point.cases });
    const line = {
      x,
      y: points.map((point) => point.value),
      name: plain(labelOf(curve, look.width - 120, look)),
      legendgroup: String(number),
      mode: "lines+markers",
      line: { color, width: 2, dash: DASHES[Math.floor(number / COLOURS.length) % DASHES.length] },
      marker: { size: curve.verified ? 5 : 7, symbol: curve.verified ? "circle" : "circle-open" },
      hoverinfo: "text",
      hovertext: points.map((point) => `${fullName(curve)}<br>${describe(point)}`),
    };
    if (points.length < 5) return [{ ...line, error_y: errorBars(points, color) }];
    const [lows, highs] = [0, 1].map((end) => points.map((point) => point.interval[end]));
    const band = {
      x: [...x, ...x.toReversed()],
      y: [...highs, ...lows.toReversed()],
      legendgroup: line.legendgroup,
      showlegend: false,
      mode: "none",
      fill: "toself",
      fillcolor: color,
      opacity: bandOpacity,
      hoverinfo: "skip",
    };
    return [band, line];
  }

  function time(data, choice, table, look) {
    const curves = shownIn(table, data.curves[choice.key]);
    if (!curves.length) return null;
    const entryWidth = 50 + Math.max(...curves.map((curve) => widthOf(curve.name + statusOf(curve), look)));
    const perRow = Math.max(1, Math.floor((look.width - 64) / entryWidth));
    const legendHeight = 12 + 20 * Math.ceil(curves.length / perRow);
    const layout = {
      ...frame(table, look, 330 + legendHeight, { l: 56, r: 8, t: 10, b: 52 + legendHeight }),
      xaxis: axis(choice.across, look, { rangemode: "tozero" }),
      yaxis: axis(choice.axis, look),
      showlegend: true,
      legend: { orientation: "h", x: 0, y: -0.2, yanchor: "top", tracegroupgap: 0, maxheight: legendHeight + 20 },
    };
    // However many bands overlap, they stay pale and lie under every line.
    const bandOpacity = Math.min(0.15, 0.35 / curves.length);
    const traces = curves.flatMap((curve) => curveTraces(curve, bandOpacity, look));
    return { data: [...traces.filter((trace) => trace.fill), ...traces.filter((trace) => !trace.fill)], layout };
  }

  atlas.plots = { compare, motion, time };
})();
