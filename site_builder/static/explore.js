/* The evidence page: one page whose view is kept in the URL's hash, and which loads only the view files it shows. */
(function () {
  "use strict";
  const { h, t, words } = atlas;
  const { views, notice, failure, Results, Media } = atlas.explorer;
  const TABS = ["cell", "case", "model", "versus"];
  const FILTERED_VIEWS = ["cell", "case"];
  const holder = document.getElementById("explorer");
  let renders = 0;
  let usedControl = false;

  class View {
    constructor(index, media) {
      this.asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
      Object.assign(this, { index, media, unknown: [] });
      this.suite = this.choose(this.asked.suite, index.suites, (suite) => suite.name);
    }

    /* Loads the suite's cases, and works out what the address asks for. */
    async settle() {
      const { asked, suite } = this;
      const { cases, on_boards } = await atlas.load(`${suite.view}-cases`);
      this.everyCase = cases.map((entry, position) => ({ ...entry, position }));
      // A link that names no version leads to one that has its case.
      const position = cases.findIndex((entry) => entry.sample_id === asked.case);
      const withCase = suite.boards.find((_, number) => on_boards[number].includes(position));
      this.board = this.choose(asked.version ?? withCase?.version, suite.boards, (board) => board.version);
      this.cases = on_boards[suite.boards.indexOf(this.board)].map((member) => this.everyCase[member]);
      this.case = this.cases.find((entry) => entry.sample_id === asked.case);
      if (asked.case && !this.case) this.unknown.push(asked.case);
      this.models = this.board.models.map((model) => ({ ...model, name: words(model.name) }));
      this.model = this.choose(asked.model, this.models, (model) => model.id);
      const view = TABS.includes(asked.view) ? asked.view : "cell";
      // Two models are compared on Overall and on metrics, so there a part gives way to Overall.
      const parts = view === "versus" ? [] : this.board.parts;
      const metric = view === "versus" && this.part(asked.metric) ? "overall" : asked.metric;
      this.metrics = ["overall", ...parts, ...this.board.columns];
      this.state = {
        ...asked,
        view,
        suite: this.suite.name,
        version: this.board.version,
        model: this.model.id,
        metric: this.choose(metric, this.metrics, (name) => name),
        case: this.case?.sample_id,
      };
      this.settleFilter();
    }

    /* The first, where nothing or something unknown is asked for. */
    choose(asked, known, nameOf) {
      const found = known.find((entry) => nameOf(entry) === asked);
      if (asked && !found) this.unknown.push(asked);
      return found ?? known[0];
    }

    /* A filter is dropped wherever the reader could not see it, or it would hide the case that is asked for. */
    settleFilter() {
      const { tag, value, view } = this.state;
      const known = this.board.filters.some((filter) => filter[0] === tag && filter[1] === value);
      if (tag && !known) this.unknown.push(`${tag}: ${value ?? ""}`);
      const passes = (entry) => entry.tags[tag] === value;
      const holds = known && FILTERED_VIEWS.includes(view) && (!this.case || passes(this.case));
      if (!holds) Object.assign(this.state, { tag: "", value: "" });
      this.filtered = holds ? this.cases.filter(passes) : this.cases;
    }

    link(changes) {
      const state = Object.entries({ ...this.state, ...changes });
      return `#${new URLSearchParams(state.filter(([, value]) => value))}`;
    }

    anchor = (changes, ...text) => h("a", { href: this.link(changes) }, text);

    videoLink(results, slot, metric) {
      const { sample_id } = this.everyCase[results.positionOf(slot)];
      const seed = results.slots(results.positionOf(slot)).length > 1 ? this.seedKey(results, slot) : "";
      return { view: "cell", model: results.model.id, metric, case: sample_id, seed };
    }

    seedKey = (results, slot) => results.data.seeds[slot] ?? "none";

    /* Changes the address without drawing the page again. Back undoes a change that `isStep`. */
    remember(changes, isStep = false) {
      Object.assign(this.state, changes);
      if (isStep && this.link({}) !== location.hash) history.pushState(null, "", this.link({}));
      else history.replaceState(history.state, "", this.link({}));
      holder.querySelector(".wa-tabs")?.replaceWith(this.tabs());
    }

    async results(model) {
      return new Results(model, await atlas.load(model.view), this.suite.boards.indexOf(this.board));
    }

    /* A view's `metric` is "overall", one of its parts such as "part-quality", or a metric's id. */
    part = (metric) => Object.hasOwn(this.suite.parts, metric) && this.suite.parts[metric];
    title = (metric) =>
      metric === "overall" ? t("board.overall") : words((this.part(metric) || this.index.metrics[metric]).title);
    noun = () => t(this.suite.controls ? "board.control" : "board.model");
    tagTitle = (tag) => words(this.suite.tags)[tag].title;
    valueTitle = (tag, value) => new Map(words(this.suite.tags)[tag].values).get(value) ?? value;
    sliceName = (tag, value) => t("explore.tag_value", { tag: this.tagTitle(tag), value: this.valueTitle(tag, value) });

    definition(metric) {
      const page = this.index.metrics[metric]?.page ?? "method.html#overall";
      return h("a", { href: page }, t("explore.definition", { metric: this.title(metric) }));
    }

    /* Each option is its text, and the changes that it makes. */
    select(name, label, options, chosen) {
      const change = (event) => {
        usedControl = true;
        location.hash = this.link(options[event.target.selectedIndex][1]);
      };
      const option = ([text, changes]) => {
        const value = changes[name];
        return h("option", { value, selected: chosen ? chosen(changes) : value === this.state[name] }, text);
      };
      return h("label", {}, label, h("select", { change, "data-name": name }, options.map(option)));
    }

    modelSelect() {
      const options = this.models.map((model) => [model.name, { model: model.id, seed: "" }]);
      return this.select("model", this.noun(), options);
    }

    metricSelect() {
      const options = this.metrics.map((metric) => [this.title(metric), { metric }]);
      return this.select("metric", t("explore.metric"), options);
    }

    filterSelect() {
      const option = (text, tag, value) => [text, { tag, value, case: "", seed: "" }];
      const slices = this.board.filters.map(([tag, value]) => option(this.sliceName(tag, value), tag, value));
      const chosen = ({ tag, value }) => tag === this.state.tag && value === this.state.value;
      const options = [option(t("explore.all_cases"), "", ""), ...slices];
      return slices.length > 0 && this.select("value", t("explore.filter"), options, chosen);
    }

    suiteSelects() {
      const cleared = { case: "", seed: "", tag: "", value: "", metric: "", find: "", rows: "" };
      const ofSuite = { ...cleared, version: "", model: "", other: "" };
      const suites = this.index.suites.map((suite) => [words(suite.title), { ...ofSuite, suite: suite.name }]);
      const versions = this.suite.boards.map(({ version }) => [version, { ...cleared, version }]);
      return [
        suites.length > 1 && this.select("suite", t("field.suite"), suites),
        versions.length > 1 && this.select("version", t("explore.version"), versions),
      ];
    }

    tabs() {
      const tab = (name) => {
        const href = this.link({ view: name, case: this.state.case || (name === "case" && this.caseOnScreen) });
        const attributes = { href, "data-name": `tab-${name}`, "aria-current": name === this.state.view && "page" };
        return h("a", attributes, t(`explore.${name === "model" && this.suite.controls ? "control" : name}`));
      };
      return h("nav", { class: "wa-tabs", "aria-label": t("explore.views") }, TABS.map(tab));
    }
  }

  /* Gives the page's content, and the part of it that the address points to. */
  async function draw() {
    const [index, media] = await Promise.all([atlas.load("index"), atlas.load("media", "assets/media/index.js")]);
    if (!index.suites.length) return { content: notice(t("explore.nothing")) };
    const view = new View(index, new Media(media));
    await view.settle();
    const { controls, body, target } = await views[view.state.view](view);
    const unknown = view.unknown.map((name) => notice(t("explore.unknown", { name })));
    const pickers = h("div", { class: "wa-filters" }, view.suiteSelects(), controls);
    return { content: h("div", {}, view.tabs(), pickers, unknown, body), target };
  }

  async function render() {
    const mine = ++renders;
    const staysPut = usedControl;
    usedControl = false;
    holder.ariaBusy = "true";
    const { content, target } = await draw().catch((error) => {
      console.error(error);
      return { content: failure(render) };
    });
    if (mine !== renders) return;
    const focused = holder.contains(document.activeElement) && document.activeElement;
    holder.replaceChildren(content);
    holder.ariaBusy = null;
    // The element that had the focus is gone, so its counterpart gets it.
    if (focused)
      (holder.querySelector(`[data-name="${focused.dataset.name}"]`) ?? holder).focus({ preventScroll: true });
    if (atlas.restorePlace() || staysPut) return;
    holder.querySelector(".wa-cases [aria-current]")?.scrollIntoView({ block: "nearest" });
    scrollTo(0, 0);
    if (target) atlas.explorer.reveal(target);
  }

  /* The hash holds the view, so the theme's links to this page's heading must leave it alone. */
  function keepView(event) {
    const link = event.target.closest("a[href]");
    if (!link?.hash || link.pathname !== location.pathname || !link.matches(".md-skip, .headerlink, .md-nav__link"))
      return;
    event.preventDefault();
    holder.focus();
  }

  document.addEventListener("click", keepView);
  addEventListener("hashchange", render);
  addEventListener("DOMContentLoaded", render);
})();
