/* The charts under a table. Their figures come from the build, and plotly is loaded only once one is in view. */
(function () {
  "use strict";
  const { t } = atlas;
  const PLOTLY = "assets/vendor/plotly.min.js";
  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    typesetMath: false,
    doubleClick: false,
    doubleClickDelay: 0,
  };
  /* A download goes into a paper, whatever the screen's size and colours. */
  const ON_PAPER = {
    isDownload: true,
    width: 720,
    font: "Helvetica, Arial, sans-serif",
    page: "#ffffff",
    text: "#14212a",
    line: "#e2e8e9",
    accent: "#0b6e66",
    amber: "#92500a",
  };

  function onScreen(plot) {
    const style = getComputedStyle(plot);
    const names = ["page", "text", "line", "accent", "amber"];
    const colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--wa-${name}`).trim()]));
    return { width: plot.clientWidth, font: style.fontFamily, ...colours };
  }

  function setUp(holder, tableName, choices) {
    const kind = holder.dataset.chart;
    const select = holder.querySelector("select");
    const plot = holder.querySelector(".wa-plot");
    const status = holder.querySelector(".wa-chart-status");
    const download = holder.querySelector("[data-download]");
    let table; // what the table shows now, and the figure chosen for this chart
    let drawnWidth; // it has none until it has come into view

    async function figure(theme) {
      const asked = table;
      const [data] = await Promise.all([atlas.load(`${asked.view}-charts`), atlas.script(PLOTLY)]);
      const choice = { key: select.value, ...select.selectedOptions[0].dataset };
      return atlas.plots[kind](data, choice, asked, theme);
    }

    function showInstead(explanation) {
      window.Plotly?.purge(plot);
      download.disabled = true;
      status.replaceChildren(explanation);
    }

    /* The address lists the hidden lines, so that the download and a reload leave them out too. */
    const hiddenLines = () => choices.get(`${kind}.hidden`)?.split("/") ?? [];

    function toggleLine({ data, curveNumber }) {
      const { model } = data[curveNumber].meta;
      const others = hiddenLines().filter((other) => other !== model);
      choices.set(`${kind}.hidden`, (hiddenLines().includes(model) ? others : [...others, model]).join("/"));
      return false; // or plotly would toggle it as well
    }

    async function draw() {
      if (drawnWidth === undefined) return;
      const asked = table;
      try {
        const drawn = await figure(onScreen(plot));
        if (asked !== table) return; // the reader has chosen again meanwhile
        if (!drawn) return showInstead(t("chart.empty"));
        status.replaceChildren();
        download.disabled = drawn.data.every((trace) => trace.visible === "legendonly");
        await Plotly.react(plot, drawn.data, drawn.layout, CONFIG);
        plot.removeAllListeners("plotly_legendclick");
        plot.on("plotly_legendclick", toggleLine);
      } catch {
        if (asked === table) showInstead(atlas.failure(t("chart.failed"), draw));
      }
    }

    download.addEventListener("click", async () => {
      const drawn = await figure(ON_PAPER);
      const { width, height } = drawn.layout;
      const filename = [tableName, kind, select.value].join("-");
      Plotly.downloadImage({ ...drawn, config: CONFIG }, { format: "svg", width, height, filename });
    });
    select.addEventListener("change", () => choices.set(kind, select.value));
    const resizes = new ResizeObserver(() => {
      if (drawnWidth === plot.clientWidth) return;
      drawnWidth = plot.clientWidth;
      draw();
    });
    const startInView = (entries) => entries.some((entry) => entry.isIntersecting) && resizes.observe(plot);
    new IntersectionObserver(startInView).observe(plot);
    new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

    return (shown) => {
      select.value = choices.get(kind);
      if (select.selectedIndex < 0) select.selectedIndex = 0;
      const wanted = { ...shown, figure: select.value, hiddenLines: hiddenLines() };
      if (JSON.stringify(wanted) === JSON.stringify(table)) return; // drawing is slow, and a sort changes nothing here
      table = wanted;
      setTimeout(draw); // after the table has been painted
    };
  }

  /* Gives a function that redraws a table's charts, given what the table shows. `choices` keeps each chart's state. */
  atlas.charts = function (board, choices) {
    const redraws = [...board.querySelectorAll(".wa-chart")].map((holder) =>
      setUp(holder, board.dataset.name, choices),
    );
    return (shown) => redraws.forEach((redraw) => redraw(shown));
  };
})();
