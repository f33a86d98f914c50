/* The evidence page: one page whose view is kept in the URL's hash, and which loads only the view files that it shows. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const FIELDS = ["style", "environment", "scene"];
  const holder = document.getElementById("explorer");
  const views = {};
  let renders = 0;

  class View {
    constructor(index, media) {
      const asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
      this.unknown = [];
      this.index = index;
      this.media = new Set(media);
      this.suites = index.suites.filter((suite) => suite.models.length);
      this.state = { ...asked, view: Object.hasOwn(views, asked.view) ? asked.view : "cell" };
      this.state.suite = this.choose(
        asked.suite,
        this.suites.map((suite) => suite.name),
      );
      this.suite = this.suites.find((suite) => suite.name === this.state.suite);
      if (!this.suite) return;
      this.prefix = `s${index.suites.indexOf(this.suite)}`;
      this.state.model = this.choose(asked.model, this.suite.order);
      this.state.metric = this.choose(asked.metric, ["overall", ...this.suite.columns]);
    }

    choose(asked, known) {
      if (asked && !known.includes(asked)) this.unknown.push(asked);
      return known.includes(asked) ? asked : known[0];
    }

    link(changes) {
      return `#${new URLSearchParams(Object.entries({ ...this.state, ...changes }).filter(([, value]) => value))}`;
    }

    summary = (model) => atlas.load(`${this.prefix}-m${this.suite.models.indexOf(model)}`);
    videos = (model) => atlas.load(`${this.prefix}-v${this.suite.models.indexOf(model)}`);
    details = (model, metric) => atlas.load(`${this.prefix}-m${this.suite.models.indexOf(model)}-${metric}`);
    title = (metric) => (metric === "overall" ? t("board.overall") : words(this.index.metrics[metric].title));
    noun = () => t(this.suite.controls ? "board.control" : "board.model");

    async loadCases() {
      const { cases, not_applicable } = await atlas.load(`${this.prefix}-cases`);
      this.cases = cases.map((entry, position) => ({ ...entry, position }));
      this.skipped = Object.fromEntries(Object.entries(not_applicable).map(([metric, ids]) => [metric, new Set(ids)]));
      this.filtered = this.cases.filter((entry) =>
        FIELDS.every((field) => !this.state[field] || entry[field] === this.state[field]),
      );
      this.case = this.cases.find((entry) => entry.sample_id === this.state.case);
      if (this.state.case && !this.case) this.unknown.push(this.state.case);
    }

    applies(metric, entry) {
      if (metric === "overall") return this.suite.overall_metrics.some((part) => this.applies(part, entry));
      return !this.skipped[metric]?.has(entry.sample_id);
    }

    /* Why a video has no score, or counts 0. */
    note(summary, videos, metric, entry) {
      const { position } = entry;
      if (!this.applies(metric, entry)) return t("explore.not_applicable");
      if (summary.scores[metric][position] !== null)
        return summary.zeroed[position] && t(`explore.${summary.zeroed[position]}`);
      const parts = metric === "overall" ? ["still", "first_frame", ...this.suite.overall_metrics] : [metric];
      const failure = parts.map((part) => summary.failures[part]?.[position]).find(Boolean);
      return t("explore.no_score", {
        reason: t(`reason.${failure ?? (videos.hashes[position] ? "unscored" : "no_video")}`),
      });
    }

    select(name, label, options, changes = {}) {
      const change = (event) => (location.hash = this.link({ [name]: event.target.value, ...changes }));
      const option = ([value, text]) => h("option", { value, selected: value === (this.state[name] ?? "") }, text);
      return h("label", {}, label, h("select", { change, "data-name": name }, options.map(option)));
    }

    modelSelect = (name = "model", label = this.noun()) =>
      this.select(
        name,
        label,
        this.suite.order.map((model) => [model, model]),
      );
    metricSelect = () =>
      this.select(
        "metric",
        t("explore.metric"),
        ["overall", ...this.suite.columns].map((id) => [id, this.title(id)]),
      );
    filterSelects = () =>
      Object.entries(this.suite.filters).map(([field, values]) =>
        this.select(field, t(`field.${field}`), [["", t("board.any")], ...values.map((value) => [value, value])], {
          case: "",
        }),
      );

    file(digest, suffix) {
      const name = `${digest?.slice(0, 16)}${suffix}`;
      return this.media.has(name) && atlas.url(`assets/media/${name}`);
    }

    video(hash, label) {
      const src = this.file(hash, ".mp4");
      if (!src) return h("p", { class: "wa-absent" }, atlasText.withheld || t("card.no_preview"));
      return h("video", {
        src,
        poster: this.file(hash, ".jpg"),
        muted: true,
        playsinline: true,
        controls: true,
        preload: "none",
        "aria-label": label,
      });
    }

    strip(hash) {
      const src = this.file(hash, ".strip.jpg");
      return src && h("img", { class: "wa-strip", src, alt: t("explore.film_strip"), loading: "lazy" });
    }

    tabs() {
      const tab = (name) =>
        h(
          "a",
          { href: this.link({ view: name }), "aria-current": name === this.state.view && "page" },
          name === "model" ? this.noun() : t(`explore.${name}`),
        );
      return h("nav", { class: "wa-tabs", "aria-label": t("explore.views") }, Object.keys(views).map(tab));
    }

    suiteSelect() {
      const cleared = Object.fromEntries(["model", "other", "metric", "case", ...FIELDS].map((name) => [name, ""]));
      const options = this.suites.map((suite) => [suite.name, words(suite.title) || suite.name]);
      return this.suites.length > 1 && this.select("suite", t("field.suite"), options, cleared);
    }
  }

  async function render() {
    const mine = ++renders;
    let content;
    try {
      const view = new View(
        ...(await Promise.all([atlas.load("index"), atlas.load("media", "assets/media/index.js")])),
      );
      if (view.suite) {
        await view.loadCases();
        const { controls, body } = await views[view.state.view](view);
        const notices = view.unknown.map((name) => h("p", { class: "wa-notice" }, t("explore.unknown", { name })));
        content = h(
          "div",
          {},
          view.tabs(),
          h("div", { class: "wa-filters" }, view.suiteSelect(), controls),
          notices,
          body,
        );
      }
    } catch (error) {
      console.error(error);
      content = h("p", { class: "wa-notice" }, t("explore.failed"));
    }
    if (mine !== renders) return;
    const focused = document.activeElement.dataset.name;
    holder.replaceChildren(content ?? h("p", { class: "wa-notice" }, t("explore.nothing")));
    if (focused) holder.querySelector(`[data-name="${focused}"]`)?.focus();
  }

  const percent = (score) => (score == null ? "–" : (100 * score).toFixed(2));
  const facts = (pairs) =>
    h(
      "dl",
      { class: "wa-facts" },
      pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    );
  const figures = (pairs) =>
    h(
      "dl",
      { class: "wa-figures" },
      pairs.filter(([, value]) => value).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    );
  const status = (cell) => t(`status.${cell.status}`);
  const range = (pair, format = String) => pair && [...new Set(pair.map(format))].join("–");
  const table = (heads, rows) =>
    h(
      "div",
      { class: "wa-list", tabindex: 0 },
      h(
        "table",
        { class: "wa-plain wa-numbers" },
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            heads.map((head) => h("th", { scope: "col" }, head)),
          ),
        ),
        h(
          "tbody",
          {},
          rows.map((cells) =>
            h(
              "tr",
              {},
              cells.map((cell) => h("td", {}, cell)),
            ),
          ),
        ),
      ),
    );

  atlas.explorer = { views, FIELDS, percent, facts, figures, status, range, table };
  addEventListener("hashchange", render);
  addEventListener("DOMContentLoaded", render);
})();
