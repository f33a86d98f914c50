/* The pieces that the evidence page's views are made of. */
atlas.explorer = (function () {
  "use strict";
  const { h, t } = atlas;
  const filled = (pairs) => pairs.filter(([, value]) => value);

  /* As Python rounds the leaderboard's figures: an exact half goes to the even digit, where toFixed would go up. */
  function fixed(value, digits = 2) {
    const isHalf = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
    return (isHalf ? (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits : value).toFixed(digits);
  }
  // Through six decimals, as the leaderboard's figures are.
  const percent = (score, digits) => (score == null ? "–" : fixed(Number((100 * score).toFixed(6)), digits));
  const signed = (value) => `${value > 0 ? "+" : ""}${fixed(value)}`;
  const status = (cell) => t(`status.${cell.status}`);
  const notice = (...text) => h("p", { class: "wa-notice" }, text);
  const muted = (...text) => h("p", { class: "wa-muted" }, text);
  const under = (text) => text && h("small", { class: "wa-under" }, text);
  const column = (content) => content && h("div", {}, content);
  const split = (...sides) => h("div", { class: "wa-split" }, sides.map(column));

  function facts(pairs) {
    const entries = filled(pairs).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
    return h("dl", { class: "wa-facts" }, entries);
  }

  function figures(pairs) {
    const entries = filled(pairs).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
    return h("dl", { class: "wa-figures" }, entries);
  }

  function table(heads, rows) {
    const head = (text) => h("th", { scope: "col" }, text);
    const cell = (content) => h("td", {}, content);
    const row = (cells) => h("tr", {}, cells.map(cell));
    const parts = [h("thead", {}, h("tr", {}, heads.map(head))), h("tbody", {}, rows.map(row))];
    return h("div", { class: "wa-list", tabindex: 0 }, h("table", { class: "wa-plain wa-numbers" }, parts));
  }

  /* A picture with its name, its score and its notes. */
  function tile(picture, name, score, notes = []) {
    const remarks = notes.map((note) => h("small", {}, note));
    return h("figure", {}, picture, h("figcaption", {}, name, score && h("b", {}, score), remarks));
  }

  const failure = (retry) => atlas.failure(t("explore.failed"), retry);

  /* One model's scores in a suite. A slot is one of its videos, or a place where one is missing. */
  class Results {
    constructor(model, data, boardNumber) {
      Object.assign(this, { model, data, board: data.boards[boardNumber] });
    }

    slots(position) {
      const [first, end] = this.data.first_slots.slice(position, position + 2);
      return Array.from({ length: end - first }, (_, offset) => first + offset);
    }

    positionOf = (slot) => this.data.first_slots.findLastIndex((first) => first <= slot);
    score = (metric, slot) => this.data.scores[metric]?.[slot] ?? null;
    mean = (metric, position) => (this.data.means ?? this.data.scores)[metric][position];
    counts = (metric, position) => this.data.counted[metric][position] === 1;
    phrase = (number) => number > 0 && atlas.words(this.data.phrases[number]);
    notes = (metric, slot) => [this.gap(metric, slot), this.phrase(this.data.remarks[slot])].filter(Boolean);

    /* Why there is no score, or on Overall what reduced it. A part has no notes of its own. */
    gap(metric, slot) {
      if (Object.hasOwn(this.data.notes, metric)) return this.phrase(this.data.notes[metric][slot]);
      if (this.score(metric, slot) !== null) return false;
      return this.score("overall", slot) === null ? this.gap("overall", slot) : t("explore.no_part");
    }

    /* Nothing where a case has one video with no number. */
    seedName(slot) {
      const seed = this.data.seeds[slot];
      if (seed !== null) return t("explore.seed", { seed });
      return this.slots(this.positionOf(slot)).length > 1 && t("explore.no_seed");
    }

    /* The text, with the slot's seed where it has one. */
    withSeed = (slot, text) => (this.data.seeds[slot] === null ? text : `${text} · ${this.seedName(slot)}`);

    /* The lowest and the highest score among a case's seeds. */
    spread(metric, position) {
      const scores = this.slots(position).flatMap((slot) => this.score(metric, slot) ?? []);
      const ends = { low: percent(Math.min(...scores)), high: percent(Math.max(...scores)) };
      return scores.length > 1 && t("explore.seed_range", { count: scores.length, ...ends });
    }
  }

  /* The previews that the site has, and why it lacks the others. */
  class Media {
    constructor({ files, vetoed, away, rest }) {
      this.files = new Set(files);
      this.vetoed = new Set(vetoed);
      this.away = new Set(away);
      this.rest = rest;
    }

    url = (name, suffix) => this.files.has(`${name}${suffix}`) && atlas.url(`assets/media/${name}${suffix}`);

    absent(name, isVideo) {
      const why = this.vetoed.has(name) ? "vetoed" : this.away.has(name) || !name ? "away" : this.rest;
      const withheld = isVideo && why !== "vetoed" && atlasText.withheld;
      return h("p", { class: "wa-absent" }, withheld || t(`preview.${why}`));
    }

    video(name, label, start = 0) {
      const src = this.url(name, ".mp4");
      if (!src) return this.absent(name, true);
      const settings = { muted: true, playsinline: true, controls: true, preload: "none" };
      return h("video", { src, poster: this.url(name, ".jpg"), "data-start": start, "aria-label": label, ...settings });
    }

    image(name, suffix, alt) {
      const src = this.url(name, suffix);
      return src ? h("img", { src, alt }) : this.absent(name, false);
    }

    strip(name) {
      const src = this.url(name, ".strip.jpg");
      return src && h("img", { class: "wa-strip", src, alt: t("explore.film_strip"), loading: "lazy" });
    }

    ofSlot(results, slot) {
      const name = results.data.previews[slot];
      if (!name) return h("p", { class: "wa-absent" }, results.phrase(results.data.unplayable[slot]));
      return this.video(name, results.model.name, results.data.repeated[slot]);
    }

    /* The case's `input_video` or `reference_video`, where it has one. */
    clip(entry, column) {
      const label = t(`card.${column}`);
      return column in entry.previews && tile(this.video(entry.previews[column], label), label);
    }
  }

  const formats = { fixed, percent, signed, status };
  return { views: {}, ...formats, notice, muted, under, split, facts, figures, table, tile, failure, Results, Media };
})();
