/* A metric's page: its example pairs and its response curves. */
(function () {
  "use strict";
  for (const card of document.querySelectorAll(".wa-card")) {
    const videos = [...card.querySelectorAll("video")];
    if (videos.length) card.querySelector(".wa-pair").after(atlas.inStep(videos));
    const holder = card.querySelector("[data-curves]");
    const { term, series } = JSON.parse(holder.dataset.curves);
    holder.append(atlas.curves(term, series, [atlas.t("card.high"), atlas.t("card.low")]));
  }
  for (const holder of document.querySelectorAll("[data-response]")) {
    holder.append(atlas.sparkline(holder.dataset.response.split(" ").map(Number)));
  }
})();
