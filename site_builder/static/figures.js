/* Small charts, and videos that play in step. */
(function () {
  "use strict";
  const { h, svg, t } = atlas;
  const short = (value) => String(Number(value.toPrecision(4)));
  const linear = (low, high, from, to) => (value) => from + ((to - from) * (value - low)) / (high - low || 1);
  const extent = (values) =>
    values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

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

  atlas.termName = (term) => atlasText[`term.${term}`] ?? term;

  /* Each series is [frames, values]. A term that compares frames has no value for the first, so ends are aligned. */
  atlas.curves = function (term, series, names = []) {
    const marks = ticks(...extent(series.flatMap(([, values]) => values)));
    const several = series.length > 1;
    const figure = responsive(atlas.termName(term), 150, (width) => {
      const y = linear(marks[0], marks.at(-1), 122, 8);
      const left = 16 + 6.5 * Math.max(...marks.map((mark) => String(mark).length));
      const x = linear(0, 1, left, width - 14);
      const last = series[0][0].at(-1);
      const along = (share) => (several ? `${100 * share}%` : `${t("explore.frame")} ${Math.round(share * last)}`);
      const lines = series.map(([frames, values], number) => {
        const at = frames.slice(-values.length);
        const points = values.map((value, index) => [x(at[index] / (frames.at(-1) || 1)), y(value)]);
        const dot = ([cx, cy], index) =>
          svg(
            "circle",
            { cx, cy, r: 3 },
            svg("title", {}, `${t("explore.frame")} ${at[index]}: ${short(values[index])}`),
          );
        const line = svg("polyline", { points: points.join(" ") });
        return svg("g", { class: `wa-series-${number}` }, line, points.length <= 40 && points.map(dot));
      });
      return [
        marks.map((mark) => [
          svg("line", { x1: left, x2: width - 14, y1: y(mark), y2: y(mark) }),
          label(left - 8, y(mark) + 4, "end", String(mark)),
        ]),
        [
          label(x(0), 143, "start", along(0)),
          last > 0 && [label(x(0.5), 143, "middle", along(0.5)), label(x(1), 143, "end", along(1))],
        ],
        lines,
      ];
    });
    const keys = names.map((name, number) => h("span", { class: `wa-key wa-series-${number}` }, name));
    return h("figure", { class: "wa-curve" }, h("figcaption", {}, h("strong", {}, atlas.termName(term)), keys), figure);
  };

  atlas.histogram = function (scores) {
    const marks = ticks(...extent(scores.map((score) => 100 * score)));
    const [low, high] = marks.at(-1) > 100 ? [Math.min(marks[0], 95), 100] : [marks[0], marks.at(-1)];
    const counts = Array(25).fill(0);
    for (const score of scores) counts[Math.min(24, Math.floor(linear(low, high, 0, 25)(100 * score)))] += 1;
    return responsive(t("explore.distribution"), 112, (width) => {
      const x = linear(0, 25, 2, width - 2);
      const y = linear(0, Math.max(...counts), 90, 16);
      const edge = (bin) => short(linear(0, 25, low, high)(bin));
      const bar = (count, bin) => [
        svg(
          "rect",
          { x: x(bin) + 1, width: x(1) - x(0) - 2, y: y(count), height: 90 - y(count), rx: 2 },
          svg("title", {}, `${edge(bin)}–${edge(bin + 1)}: ${count}`),
        ),
        count === Math.max(...counts) && label((x(bin) + x(bin + 1)) / 2, y(count) - 4, "middle", String(count)),
      ];
      const axis = [
        label(2, 106, "start", edge(0)),
        label(width / 2, 106, "middle", edge(12.5)),
        label(width - 2, 106, "end", edge(25)),
      ];
      return [svg("line", { x1: 0, x2: width, y1: 90, y2: 90 }), counts.map(bar), axis];
    });
  };

  atlas.sparkline = function (scores) {
    const points = scores.map((score, index) => [3 + (94 * index) / (scores.length - 1), 41 - 38 * score]);
    const frame = [3, 41].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y }));
    return svg(
      "svg",
      { viewBox: "0 0 100 44", "aria-hidden": "true" },
      frame,
      svg("polyline", { points: points.join(" ") }),
    );
  };

  /* Clips differ in length, so each runs at the rate that makes all of them end together. Gives the controls. */
  atlas.inStep = function (videos) {
    let playing = false;
    let wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const button = h(
      "button",
      { type: "button", class: "wa-button", click: () => run((wanted = !playing)) },
      t("card.play"),
    );
    const slider = h("input", {
      type: "range",
      min: 0,
      max: 1,
      step: 0.005,
      value: 0,
      "aria-label": t("card.progress"),
    });
    const share = (video) => video.currentTime / video.duration || 0;
    const seek = (to) => videos.forEach((video) => video.duration && (video.currentTime = to * video.duration));
    const ready = (video) =>
      new Promise((resolve) => {
        if (video.readyState >= 3) return resolve();
        for (const event of ["canplay", "error"]) video.addEventListener(event, resolve, { once: true });
        if (video.preload !== "auto") ((video.preload = "auto"), video.load());
      });

    async function run(play) {
      playing = play;
      button.textContent = t(play ? "card.pause" : "card.play");
      if (!play) return videos.forEach((video) => video.pause());
      await Promise.all(videos.map(ready));
      const longest = Math.max(...videos.map((video) => video.duration || 0));
      for (const video of playing ? videos : []) {
        video.playbackRate = Math.max(0.0625, video.duration / longest || 1);
        video.play().catch(() => {}); // pausing in the meantime rejects it
      }
    }

    for (const video of videos) Object.assign(video, { controls: false, muted: true });
    videos[0].addEventListener("timeupdate", () => {
      slider.value = share(videos[0]);
      for (const video of videos.slice(1)) {
        if (playing && !video.seeking && Math.abs(share(video) - share(videos[0])) > 0.08) {
          video.currentTime = share(videos[0]) * video.duration;
        }
      }
    });
    videos[0].addEventListener("ended", () => playing && (seek(0), run(true)));
    slider.addEventListener("input", async () => {
      const to = Number(slider.value);
      run((wanted = false));
      await Promise.all(videos.map(ready));
      seek(to);
    });
    const holder = videos[0].closest(".wa-pair, .wa-results") ?? videos[0];
    new IntersectionObserver((entries) => run(entries.at(-1).isIntersecting && wanted)).observe(holder);
    return h("div", { class: "wa-player" }, button, slider);
  };
})();
