/* The keys that a case asked for and those that its video shows, as timelines that follow the playing video. */
(function () {
  "use strict";
  const { h, svg, t } = atlas;
  /* In the order of their bits in evidence. The next bit marks frames in which the camera was lost. */
  const KEYS = ["forward", "back", "left", "right", "camera_l", "camera_r", "camera_up", "camera_down"];
  const LOST = 1 << KEYS.length;
  const [BAR, GAP, LEFT, AXIS] = [7, 7, 74, 36];

  /* The spans of frames, as [first, end], in which a bit is set. `kind` is "asked" or "seen". */
  function spans(row, kind, bit) {
    const until = row.terms[`${kind}_until`];
    const found = [];
    row.terms[`${kind}_keys`].forEach((keys, run) => {
      const first = until[run - 1] ?? 0;
      if (!(keys & bit)) return;
      if (found.at(-1)?.[1] === first) found.at(-1)[1] = until[run];
      else found.push([first, until[run]]);
    });
    return found;
  }

  function follow(video, show) {
    function update() {
      show(atlas.shareOf(video));
      if (!video.paused && video.isConnected) requestAnimationFrame(update);
    }
    video.addEventListener("play", update);
    video.addEventListener("seeked", () => show(atlas.shareOf(video)));
  }

  /* A lane for each key, with a bar for what was asked and one for each row. `stage` holds the rows' videos. */
  atlas.keyTimelines = function (rows, stage) {
    if (!rows.every((row) => row?.terms?.asked_keys && row.terms.seen_keys && row.fps)) return null;
    const timelines = [
      { row: rows[0], kind: "asked", name: t("chart.asked"), series: 2 },
      ...rows.map((row, series) => ({ row, kind: "seen", name: row.name ?? t("chart.seen"), series })),
    ];
    const lanes = [
      ...KEYS.map((key, position) => ({ bit: 1 << position, name: t(`explanation.key_${key}`) })),
      { bit: LOST, name: t("chart.camera_lost") },
    ].filter(({ bit }) => timelines.some(({ row, kind }) => spans(row, kind, bit).length));
    const videoSeconds = (rows[0].frames.at(-1) + 1) / rows[0].fps;
    const end = Math.max(videoSeconds, ...rows.map((row) => row.terms.asked_until.at(-1) / row.fps));
    const laneHeight = timelines.length * BAR + GAP;
    const bottom = lanes.length * laneHeight;
    const playhead = svg("line", { class: "wa-playhead", x1: LEFT, x2: LEFT, y1: 0, y2: bottom + 4 });
    let [x, played] = [() => LEFT, 0];
    function showPlayhead(share) {
      played = share;
      playhead.setAttribute("transform", `translate(${x(share * videoSeconds) - LEFT})`);
    }

    function drawLane({ bit, name }, lane) {
      const top = lane * laneHeight + GAP / 2;
      const bars = ({ row, kind, name: whose, series }, position) =>
        spans(row, kind, bit).map((frames) => {
          const [from, to] = frames.map((frame) => frame / row.fps);
          const box = { x: x(from), width: x(to) - x(from), y: top + position * BAR, height: BAR - 1 };
          const title = svg("title", {}, t("chart.held", { whose, name, from: from.toFixed(2), to: to.toFixed(2) }));
          return svg("rect", { ...box, class: `wa-series-${series}`, "data-kind": kind }, title);
        });
      const rule = (lane + 1) * laneHeight;
      return [
        atlas.label(LEFT - 8, rule - laneHeight / 2 + 4, "end", name),
        svg("line", { x1: LEFT, x2: x(end), y1: rule, y2: rule }),
        timelines.map(bars),
      ];
    }
    const figure = atlas.responsive(t("chart.keys"), bottom + AXIS, (width) => {
      x = (second) => LEFT + ((width - LEFT - 12) * second) / end;
      showPlayhead(played);
      const below = (second, y, text) => atlas.label(x(second), bottom + y, "middle", text);
      const ticks = atlas.ticks(0, end).filter((second) => second <= end);
      const axis = [ticks.map((second) => below(second, 16, String(second))), below(end / 2, 32, t("axis.second"))];
      return [lanes.map(drawLane), axis, stage.querySelector("video") && playhead];
    });

    const video = stage.querySelector("video");
    if (video) {
      follow(video, showPlayhead);
      figure.classList.add("wa-seekable");
      figure.addEventListener("click", ({ clientX }) => {
        const share = (clientX - figure.getBoundingClientRect().left - LEFT) / (x(videoSeconds) - LEFT);
        atlas.seek(stage, Math.min(1, Math.max(0, share)));
      });
    }
    const legend = timelines.map(({ name, series }) => h("span", { class: `wa-key wa-series-${series}` }, name));
    return h("figure", { class: "wa-keys" }, h("figcaption", {}, h("strong", {}, t("chart.keys")), legend), figure);
  };
})();
