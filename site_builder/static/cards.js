/* A metric's page: its example pairs and its response curves. */
(function () {
  "use strict";
  for (const card of document.querySelectorAll(".wa-card")) {
    const stage = card.querySelector(".wa-stage");
    const videos = [...stage.querySelectorAll("video")];
    if (videos.length) stage.after(atlas.inStep(videos, stage));
    const holder = card.querySelector("[data-charts]");
    const { about, rows } = JSON.parse(holder.dataset.charts);
    const names = [atlas.t("card.high"), atlas.t("card.low")];
    const named = rows.map((row, side) => ({ ...row, name: names[side] }));
    holder.append(atlas.drawTerms(about, named));
  }
  for (const holder of document.querySelectorAll("[data-response]")) {
    holder.append(atlas.sparkline(holder.dataset.response.split(" ").map(Number)));
  }
})();
