/* The comparison chart. It draws what its table shows, and loads plotly only once it is in view. */
(function () {
  "use strict";
  const { h, t } = atlas;
  // plotly reads a few HTML tags in labels, and a model's name is text.
  const plain = (text) => text.replace(/[&<>]/g, (sign) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[sign]);

  atlas.chart = function (board, choose) {
    const holder = board.querySelector(".wa-chart");
    const heads = [...board.querySelectorAll("th[data-title]")];
    const options = heads.map((head) => h("option", { value: head.dataset.sort }, head.dataset.title));
    const select = h("select", { change: () => choose(select.value) }, options);
    const plot = h("div", { class: "wa-plot", role: "img", "aria-label": t("board.chart_note") });
    const note = h("span", { class: "wa-muted" }, t("board.chart_note"));
    holder.append(h("div", { class: "wa-filters" }, h("label", {}, t("board.chart"), select), note), plot);
    let loaded = false;

    function draw() {
      const cells = [...board.querySelectorAll("tbody tr:not([hidden]) td[data-value]:not(.wa-veiled)")]
        .filter((cell) => cell.dataset.metric === select.value)
        .sort((one, other) => one.dataset.value - other.dataset.value);
      const height = cells.length ? 56 + 24 * cells.length : 0;
      plot.style.height = `${height}px`;
      if (!loaded || !height) return;
      const style = getComputedStyle(holder);
      const colour = (name) => style.getPropertyValue(`--wa-${name}`).trim();
      const values = cells.map((cell) => Number(cell.dataset.value));
      const ends = cells.map(
        (cell, index) => cell.dataset.interval?.split(" ").map(Number) ?? [values[index], values[index]],
      );
      const symbols = { historical: "diamond-open", partial: "circle-open" };
      const trace = {
        x: values,
        y: cells.map((_, index) => index),
        text: cells.map(
          (cell) => `${plain(cell.parentElement.dataset.model)} · ${cell.querySelector(".wa-sr").textContent}`,
        ),
        hovertemplate: "%{text}: %{x:.2f}<extra></extra>",
        mode: "markers",
        marker: {
          size: 9,
          line: { width: cells.map((cell) => (cell.dataset.interval ? 0 : 2)) },
          color: cells.map((cell) => colour(cell.dataset.interval ? "accent" : "amber")),
          symbol: cells.map((cell) => symbols[cell.dataset.status] ?? "circle"),
        },
        error_x: {
          array: ends.map(([, high], index) => high - values[index]),
          arrayminus: ends.map(([low], index) => values[index] - low),
          color: colour("accent"),
          thickness: 1.5,
          width: 0,
        },
      };
      const axis = { gridcolor: colour("line"), zeroline: false, fixedrange: true, automargin: true };
      const names = cells.map((cell) => `${plain(cell.parentElement.dataset.model)} `);
      const layout = {
        height,
        margin: { l: 8, r: 12, t: 8, b: 32 },
        font: { family: style.fontFamily, color: colour("text"), size: 12 },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        xaxis: axis,
        yaxis: { ...axis, tickvals: trace.y, ticktext: names, range: [-0.7, cells.length - 0.3] },
      };
      Plotly.react(plot, [trace], layout, { displayModeBar: false, showSendToCloud: false, responsive: true });
    }

    atlas.whenVisible(plot, () => atlas.load("assets/vendor/plotly.min.js").then(() => ((loaded = true), draw())));
    new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
    return (metric) => {
      select.value = heads.some((head) => head.dataset.sort === metric) ? metric : "overall";
      setTimeout(draw); // after the table has been painted
    };
  };
})();
