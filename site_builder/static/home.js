/* The home page's pair of videos. */
(function () {
  "use strict";
  const pair = document.querySelector(".wa-home-pair .wa-pair");
  pair?.after(atlas.inStep([...pair.querySelectorAll("video")]));
})();
