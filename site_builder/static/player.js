/* Synchronised playback. Clips differ in length, so each runs at the rate that makes all of them end together. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const SLOWEST_RATE = 0.0625;
  const MOST_APART = 0.08;

  /* `data-start` is the share of a video that only repeats the clip it was given. */
  const start = (video) => Number(video.dataset.start ?? 0) * video.duration;
  const length = (video) => video.duration - start(video);
  const share = (video) => Math.max(0, (video.currentTime - start(video)) / length(video)) || 0;
  const seek = (video, to) => (video.currentTime = start(video) + to * length(video));

  function ready(video) {
    return new Promise((resolve) => {
      if (video.readyState >= HTMLMediaElement.HAVE_FUTURE_DATA) return resolve();
      for (const event of ["canplay", "error"]) video.addEventListener(event, resolve, { once: true });
      if (video.preload !== "auto" || video.error) {
        video.preload = "auto";
        video.load();
      }
    });
  }

  const sliders = new WeakMap();
  atlas.shareOf = share;

  /* Pauses the videos on `stage` at a share of their length, and brings them on screen. */
  atlas.seek = async function (stage, to) {
    stage.scrollIntoView({ block: "nearest" });
    if (sliders.has(stage)) return Object.assign(sliders.get(stage), { value: to }).dispatchEvent(new Event("input"));
    const video = stage.querySelector("video");
    await ready(video);
    video.pause();
    if (!video.error) seek(video, to);
  };

  /* Gives the controls of the videos on `stage`, if it has any. They play while it is on screen. */
  atlas.syncedControls = function (stage) {
    const videos = [...stage.querySelectorAll("video")];
    if (!videos.length) return "";
    let playing = false;
    let wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const button = h("button", { type: "button", class: "wa-button" }, t("card.play"));
    const range = { min: 0, max: 1, step: "any", value: 0 };
    const slider = h("input", { type: "range", ...range, "aria-label": t("card.progress") });
    sliders.set(stage, slider);
    const failure = atlas.failure(t("explore.video_failed"), () => run((wanted = true)));
    failure.hidden = true;
    const loaded = () => videos.filter((video) => video.duration && !video.error);

    /* The others play on where one has failed. */
    function showFailure() {
      failure.hidden = !videos.some((video) => video.error);
      if (playing && videos.every((video) => video.error)) run(false);
    }

    async function loadAll() {
      await Promise.all(videos.map(ready));
      showFailure();
    }

    async function run(play) {
      playing = play;
      button.textContent = t(play ? "card.pause" : "card.play");
      if (!play) return videos.forEach((video) => video.pause());
      await loadAll();
      const longest = Math.max(...loaded().map(length));
      const position = Number(slider.value) % 1;
      for (const video of playing ? loaded() : []) {
        const behind = video.ended || video.currentTime < start(video);
        if (behind || Math.abs(share(video) - position) > MOST_APART) seek(video, position);
        video.playbackRate = Math.max(SLOWEST_RATE, length(video) / longest);
        video.play().catch(() => {}); // pausing in the meantime rejects it
      }
    }

    function follow({ target }) {
      const [leader, ...others] = loaded();
      if (!playing || target !== leader) return;
      slider.value = share(leader);
      for (const video of others) {
        if (!video.seeking && Math.abs(share(video) - share(leader)) > MOST_APART) seek(video, share(leader));
      }
    }

    function loop({ target }) {
      if (!playing || target !== loaded()[0]) return;
      slider.value = 0;
      run(true);
    }

    for (const video of videos) {
      Object.assign(video, { controls: false, muted: true });
      video.addEventListener("timeupdate", follow);
      video.addEventListener("ended", loop);
      video.addEventListener("error", showFailure);
    }
    button.addEventListener("click", () => {
      wanted = !playing;
      run(wanted);
    });
    slider.addEventListener("input", async () => {
      wanted = false;
      run(false);
      await loadAll();
      for (const video of loaded()) seek(video, Number(slider.value));
    });
    new IntersectionObserver((entries) => run(entries.at(-1).isIntersecting && wanted)).observe(stage);
    return h("div", { class: "wa-player" }, button, slider, failure);
  };
})();
