/* Example pairs, on the home page and on a metric's, and a metric's response curves. */
(function () {
  "use strict";
  const reason = atlas.t("card.reason");
  for (const stage of document.querySelectorAll(".wa-stage, .wa-home-pair .wa-pair"))
    stage.after(atlas.syncedControls(stage));
  document.querySelectorAll(".wa-card").forEach(async (card, pair) => {
    const stage = card.querySelector(".wa-stage");
    const holder = card.querySelector("[data-charts]");
    const { view, about, rows } = JSON.parse(holder.dataset.charts);
    const explanations = await atlas.load(view);
    const sides = ["high", "low"].map((side, number) => {
      const row = atlas.explained({ ...rows[number], name: atlas.t(`card.${side}`) }, explanations, 2 * pair + number);
      const findings = atlas.findings(about, row, stage).map((finding) => atlas.h("small", {}, finding));
      const heading = side === "low" && findings.length ? [atlas.h("small", { class: "wa-reason" }, reason)] : [];
      card.querySelector(`.wa-${side} figcaption`).append(...heading, ...findings);
      return row;
    });
    holder.append(atlas.keyTimelines(sides, stage) ?? "", atlas.drawTerms(about, sides));
  });
  for (const holder of document.querySelectorAll("[data-response]")) {
    holder.append(atlas.sparkline(holder.dataset.response.split(" ").map(Number)));
  }
})();
