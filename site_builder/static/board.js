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
    history.replaceState(null, "", address);
  }

  function showState() {
    for (const input of switches) {
      if (input.type === "checkbox") input.checked = state().has(input.dataset.state);
      else input.value = state().get(input.dataset.state) ?? "";
    }
    atlas.keepViewInLanguageLink();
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
    return cell.matches("[data-value]:not(.wa-veiled)") ? Number(cell.dataset.value) : null;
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
    const wanted = (state().get("model") ?? "").trim().toLowerCase();
    const onlyVerified = state().has("verified");
    const onlyRescored = state().has("rescored");
    for (const row of body.rows) {
      const { model, name } = row.dataset;
      const found = [model, name].some((words) => words.toLowerCase().includes(wanted));
      const ruledOut = (onlyVerified && "unverified" in row.dataset) || (onlyRescored && "reported" in row.dataset);
      row.hidden = !found || ruledOut;
      for (const cell of row.querySelectorAll("[data-unverified]")) cell.classList.toggle("wa-veiled", onlyVerified);
    }
  }

  /* Overall and its parts always show. `wanted` is "summary", "all" or a dimension. */
  function showColumns(board, wanted) {
    const buttons = [...board.querySelectorAll("[data-show]")];
    const offered = buttons.map((button) => button.dataset.show);
    const atFirst = offered.includes("summary") ? "summary" : "all";
    const chosen = offered.includes(wanted) ? wanted : atFirst;
    for (const button of buttons) button.ariaPressed = String(button.dataset.show === chosen);
    const metrics = [...board.querySelectorAll("th[data-group]")];
    for (const head of metrics) {
      head.hidden = chosen === "summary" ? "folded" in head.dataset : ![head.dataset.group, "all"].includes(chosen);
      for (const row of board.querySelector("tbody").rows) row.cells[head.cellIndex].hidden = head.hidden;
    }
    for (const heading of board.querySelectorAll("[data-heads]:not([data-heads=parts])")) {
      const shown = metrics.filter((head) => head.dataset.group === heading.dataset.heads && !head.hidden);
      heading.hidden = !shown.length;
      heading.colSpan = shown.length || 1;
    }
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

  function describeSlice(option) {
    const command = h("code", {}, atlas.withWholeOptions(option.dataset.command));
    return [h("p", {}, h("strong", {}, option.dataset.count)), h("p", {}, t("board.not_in_downloads"), " ", command)];
  }

  async function loadRows(option) {
    const template = h("template");
    template.innerHTML = await atlas.load(`${option.value}-${atlas.language}`); // escaped at build time
    return [...template.content.children];
  }

  function setUp(board) {
    const key = (name) => `${board.dataset.name}.${name}`;
    const body = board.querySelector("tbody");
    const heads = [...board.querySelectorAll("th[data-sort]")];
    const select = board.querySelector("[data-filter]");
    const slices = [...board.querySelectorAll("option[data-tag]")];
    const notice = board.querySelector(".wa-filtered");
    const drawCharts = atlas.charts(board, {
      get: (chart) => state().get(key(chart)),
      set: (chart, figure) => set({ [key(chart)]: figure }),
    });
    const unfiltered = [...body.rows];
    let shown; // the option whose rows are in the table, if it is filtered

    const filterOf = (option) => ({ [key("tag")]: option?.dataset.tag, [key("value")]: option?.dataset.value });
    const isWanted = ({ dataset }) =>
      dataset.tag === state().get(key("tag")) && dataset.value === state().get(key("value"));

    function showSlice(option, rows) {
      shown = option;
      body.replaceChildren(...rows);
      notice.replaceChildren(...(option ? describeSlice(option) : []));
    }

    function giveUpFilter(...explanation) {
      showSlice(undefined, unfiltered);
      notice.append(h("p", { class: "wa-notice" }, explanation));
      set(filterOf(undefined));
    }

    async function fetchSlice(option) {
      const rows = await loadRows(option).catch(() => null);
      if (!isWanted(option) || shown === option) return; // the reader has chosen again meanwhile
      if (rows) {
        showSlice(option, rows);
        update();
      } else {
        const again = () => set(filterOf(option));
        const retry = h("button", { type: "button", class: "wa-button", click: again }, t("board.retry"));
        giveUpFilter(t("board.filter_failed"), " ", retry);
      }
    }

    function update() {
      const wanted = slices.find(isWanted);
      if (!wanted && state().has(key("tag"))) return giveUpFilter(t("board.filter_unknown"));
      if (!wanted && shown) showSlice(undefined, unfiltered);
      if (select) select.value = wanted?.value ?? "";
      board.ariaBusy = wanted === shown ? null : "true";
      if (wanted !== shown) fetchSlice(wanted);

      showColumns(board, state().get(key("columns")));
      hideRows(body);
      sort(body, heads, state().get(key("sort")) ?? "rank");
      const rows = [...body.rows].filter((row) => !row.hidden);
      board.querySelector(".wa-empty").textContent = rows.length ? "" : t("board.no_rows");
      drawCharts({
        view: shown?.value ?? board.dataset.view,
        cases: shown?.dataset.count,
        names: rows.map(({ dataset }) => [dataset.model, dataset.name]).sort(),
        onlyVerified: state().has("verified"),
      });
    }

    for (const head of heads) {
      head.firstElementChild.replaceWith(h("button", { type: "button" }, head.firstElementChild.textContent));
      head.addEventListener("click", (event) => {
        if (event.target.closest("a")) return;
        const descending = head.ariaSort ? head.ariaSort === "ascending" : head.dataset.best === "higher";
        set({ [key("sort")]: (descending ? "-" : "") + head.dataset.sort });
      });
    }
    for (const button of board.querySelectorAll("[data-show]")) {
      button.addEventListener("click", () => set({ [key("columns")]: button.dataset.show }));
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
  addEventListener("pageshow", showState); // after the browser has put its own memory into the controls
  showState();
})();
