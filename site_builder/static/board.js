/* Sorting and filtering the leaderboard. Every figure, also of a filtered table, was computed at build time.
   The address holds the whole state, so that a link, a reload and Back all show what it says. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const switches = [...document.querySelectorAll("[data-state]")];
  const updates = [];
  const state = () => new URLSearchParams(location.search);

  function remember(changes) {
    const address = new URL(location);
    for (const [name, value] of Object.entries(changes)) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    history.replaceState(history.state, "", address);
  }

  function showState() {
    for (const input of switches) {
      if (input.type === "checkbox") input.checked = state().has(input.dataset.state);
      else input.value = state().get(input.dataset.state) ?? "";
    }
    for (const update of updates) update();
  }

  function set(changes) {
    remember(changes);
    showState();
  }

  function sortKey(row, head) {
    if (head.matches(".wa-rank")) return Number(row.dataset.order);
    if (head.matches(".wa-name")) return row.dataset.name;
    const cell = row.cells[head.cellIndex];
    return cell.matches("[data-value]:not(.wa-blanked)") ? Number(cell.dataset.value) : null;
  }

  /* Rows without a figure come last, whichever way the column is sorted. */
  function sort(body, heads, order) {
    const head = heads.find((head) => head.dataset.sort === order.replace(/^-/, ""));
    const sign = order.startsWith("-") ? -1 : 1;
    const byName = new Intl.Collator(atlas.language, { numeric: true }).compare;
    const compare = head?.matches(".wa-name") ? byName : (one, other) => one - other;
    const entries = [...body.rows].map((row) => ({ row, key: head ? sortKey(row, head) : null }));
    entries.sort((one, other) => one.row.dataset.order - other.row.dataset.order);
    const filled = entries.filter(({ key }) => key !== null).sort((one, other) => sign * compare(one.key, other.key));
    const rows = [...filled, ...entries.filter(({ key }) => key === null)].map(({ row }) => row);
    if (rows.some((row, index) => row !== body.rows[index])) body.append(...rows);
    for (const other of heads) other.ariaSort = null;
    if (head) head.ariaSort = sign > 0 ? "ascending" : "descending";
  }

  function hideRows(body) {
    const folded = (text) => text.normalize("NFKC").toLowerCase();
    const words = folded(state().get("model") ?? "").split(/\s+/);
    const onlyVerified = state().has("verified");
    const onlyRescored = state().has("rescored");
    for (const row of body.rows) {
      const found = words.every((word) => folded(row.dataset.words).includes(word));
      const ruledOut = (onlyVerified && "unverified" in row.dataset) || (onlyRescored && "reported" in row.dataset);
      row.hidden = !found || ruledOut;
      for (const cell of row.querySelectorAll("[data-unverified]")) cell.classList.toggle("wa-blanked", onlyVerified);
    }
  }

  const metricsOf = (button) => button.dataset.metrics.split(" ");

  /* Overall and its parts always show. `wanted` is "summary", "all" or a dimension. Gives the one that is shown. */
  function showColumns(board, wanted) {
    const buttons = [...board.querySelectorAll("[data-show]")];
    const named = (name) => buttons.find((button) => button.dataset.show === name);
    const chosen = named(wanted) ?? named("summary") ?? named("all");
    for (const button of buttons) button.ariaPressed = String(button === chosen);
    const metrics = [...board.querySelectorAll("th[data-group]")];
    for (const head of metrics) {
      head.hidden = !metricsOf(chosen).includes(head.dataset.sort);
      for (const row of board.querySelector("tbody").rows) row.cells[head.cellIndex].hidden = head.hidden;
    }
    for (const heading of board.querySelectorAll("[data-heads]:not([data-heads=parts])")) {
      const shown = metrics.filter((head) => head.dataset.group === heading.dataset.heads && !head.hidden);
      heading.hidden = !shown.length;
      heading.colSpan = shown.length || 1;
    }
    return chosen.dataset.show;
  }

  /* Browsers scroll a focused cell into the box, but do not know that the sticky cells cover part of it. */
  function keepFocusClear(scroller) {
    scroller.addEventListener("focusin", ({ target }) => {
      if (!target.matches(":focus-visible") || target === scroller || target.closest(".wa-tip")) return;
      const cell = target.closest("th, td");
      const box = cell.getBoundingClientRect();
      const names = scroller.querySelector(".wa-heads .wa-name").getBoundingClientRect();
      if (!cell.matches(".wa-rank, .wa-name")) scroller.scrollLeft -= Math.max(0, names.right - box.left);
      if (cell.closest("tbody")) scroller.scrollTop -= Math.max(0, names.bottom - box.top);
    });
  }

  /* What a filter changes: the rows, the raters' tables, and the words above the table. */
  async function loadSlice(option) {
    const template = h("template");
    template.innerHTML = await atlas.load(`${option.value}-${atlas.language}`); // escaped at build time
    const part = (selector) => template.content.querySelector(selector);
    const command = h("code", {}, atlas.withWholeOptions(option.dataset.command));
    const description = [
      h("p", {}, h("strong", {}, option.dataset.count)),
      part(".wa-remarks"),
      h("p", {}, t("board.export_command"), " ", command),
    ];
    return { option, rows: [...part("tbody").rows], raters: part(".wa-raters"), description };
  }

  /* Rows that are sorted by a hidden column would seem to be in no order. */
  function explainSort(board, showSet) {
    const head = board.querySelector("th[aria-sort][hidden]");
    const place = board.querySelector(".wa-sorted");
    if (!head) return place.replaceChildren();
    const narrowest = [...board.querySelectorAll("[data-show]")].find((button) =>
      metricsOf(button).includes(head.dataset.sort),
    );
    const click = () => {
      showSet(narrowest.dataset.show);
      head.firstElementChild.focus();
    };
    const show = h("button", { type: "button", class: "wa-button", click }, t("board.show_column"));
    const column = head.firstElementChild.textContent;
    place.replaceChildren(h("p", {}, t("board.sorted_by_hidden", { column }), " ", show));
  }

  /* The legend explains only the marks that the table shows. */
  function trimLegend(board) {
    const cells = board.querySelectorAll("tr:not([hidden]) > td[data-status]:not([hidden], .wa-blanked)");
    const statuses = new Set([...cells].map((cell) => cell.dataset.status));
    for (const entry of board.querySelectorAll(".wa-key-line > *")) entry.hidden = !statuses.has(entry.dataset.status);
  }

  /* A link to a table that is gone, or one that went by its position, must not pass for a link to the first table. */
  function checkLink() {
    const isLost = /^#(suite|table)-/.test(location.hash) && !document.querySelector(":target");
    document.querySelector(".wa-lost-link")?.remove();
    const notice = h("p", { class: "wa-notice wa-lost-link", role: "alert" }, t("board.unknown_table"));
    if (isLost) document.querySelector(".wa-toolbar").after(notice);
  }

  function setUp(board) {
    const key = (name) => `${board.dataset.name}.${name}`;
    const choices = { get: (name) => state().get(key(name)), set: (name, value) => set({ [key(name)]: value }) };
    const body = board.querySelector("tbody");
    const heads = [...board.querySelectorAll("th[data-sort]")];
    const select = board.querySelector("[data-filter]");
    const slices = [...board.querySelectorAll("option[data-tag]")];
    const notice = board.querySelector(".wa-filtered");
    const drawCharts = atlas.charts(board, choices);
    const offerDownloads = atlas.downloads(board);
    const unfiltered = { rows: [...body.rows], raters: board.querySelector(".wa-raters"), description: [] };
    let shown; // the option whose rows are in the table, if it is filtered

    const filterOf = (option) => ({ [key("tag")]: option?.dataset.tag, [key("value")]: option?.dataset.value });
    const isWanted = ({ dataset }) => dataset.tag === choices.get("tag") && dataset.value === choices.get("value");

    function showSlice({ option, rows, raters, description }) {
      shown = option;
      body.replaceChildren(...rows);
      board.querySelector(".wa-raters").replaceWith(raters);
      notice.replaceChildren(...description);
    }

    function giveUpFilter(explanation) {
      showSlice({ ...unfiltered, description: [explanation] });
      set(filterOf(undefined));
    }

    async function fetchSlice(option) {
      const slice = await loadSlice(option).catch(() => null);
      if (!isWanted(option) || shown === option) return; // the reader has chosen again meanwhile
      if (!slice) return giveUpFilter(atlas.failure(t("board.filter_failed"), () => set(filterOf(option))));
      showSlice(slice);
      update();
    }

    function update() {
      const wanted = slices.find(isWanted);
      if (!wanted && choices.get("tag")) return giveUpFilter(h("p", { class: "wa-notice" }, t("board.filter_unknown")));
      if (!wanted && shown) showSlice(unfiltered);
      if (select) select.value = wanted?.value ?? "";
      const loading = wanted !== shown;
      board.ariaBusy = loading ? "true" : null;
      if (loading) fetchSlice(wanted);

      const columns = showColumns(board, choices.get("columns"));
      hideRows(body);
      sort(body, heads, choices.get("sort") ?? "rank");
      explainSort(board, (name) => choices.set("columns", name));
      trimLegend(board);
      const rows = [...body.rows];
      const hidden = rows.filter((row) => row.hidden).map((row) => row.dataset.model);
      for (const row of board.querySelectorAll("[data-rated]")) row.hidden = hidden.includes(row.dataset.rated);
      board.querySelector(".wa-empty").textContent = hidden.length < rows.length ? "" : t("board.no_rows");

      const table = { view: shown?.value ?? board.dataset.view, onlyVerified: state().has("verified") };
      const names = rows.filter((row) => !row.hidden).map(({ dataset }) => [dataset.model, dataset.name]);
      drawCharts({ ...table, cases: shown?.dataset.count, names: names.sort() });
      offerDownloads({ ...table, loading, columns, hidden, order: rows.map((row) => row.dataset.model) });
    }

    for (const head of heads) {
      head.firstElementChild.replaceWith(h("button", { type: "button" }, head.firstElementChild.textContent));
      head.addEventListener("click", (event) => {
        if (event.target.closest("a")) return;
        const descending = head.ariaSort ? head.ariaSort === "ascending" : head.dataset.best === "higher";
        choices.set("sort", (descending ? "-" : "") + head.dataset.sort);
      });
    }
    for (const button of board.querySelectorAll("[data-show]")) {
      button.addEventListener("click", () => choices.set("columns", button.dataset.show));
    }
    select?.addEventListener("change", () => set(filterOf(select.selectedOptions[0])));
    keepFocusClear(board.querySelector(".wa-scroll"));
    updates.push(update);
  }

  for (const input of switches) {
    const value = () => (input.type === "checkbox" ? input.checked && "1" : input.value);
    input.addEventListener("input", () => set({ [input.dataset.state]: value() }));
  }
  document.querySelectorAll(".wa-board").forEach(setUp);
  addEventListener("popstate", showState);
  for (const event of ["load", "hashchange"]) addEventListener(event, checkLink);
  addEventListener("pageshow", showState); // after the browser has put its own memory into the controls
  showState();
})();
