/* Sorting and filtering the leaderboard. Every figure, also of a filtered table, was computed at build time. */
(function () {
  "use strict";
  const { h, t } = atlas;
  const state = new URLSearchParams(location.search);
  const updates = [];

  function set(name, value) {
    value ? state.set(name, value) : state.delete(name);
    history.replaceState(null, "", `${location.pathname}${state.size ? "?" : ""}${state}${location.hash}`);
    atlas.keepViewInLanguageLink();
    for (const update of updates) update();
  }

  function sortKey(row, column) {
    if (column === "rank") return Number(row.dataset.order);
    if (column === "model") return row.dataset.model;
    const cell = [...row.cells].find((cell) => cell.dataset.metric === column && !cell.matches(".wa-veiled"));
    return cell?.dataset.value ? Number(cell.dataset.value) : null;
  }

  function sort(body, heads, order) {
    const column = order.replace(/^-/, "");
    const sign = order.startsWith("-") ? -1 : 1;
    const compare = column === "model" ? new Intl.Collator(atlas.language, { numeric: true }).compare : (a, b) => a - b;
    const keyed = [...body.rows].map((row) => [sortKey(row, column), row]);
    keyed.sort(
      ([a, one], [b, other]) =>
        (a === null) - (b === null) || sign * compare(a, b) || one.dataset.order - other.dataset.order,
    );
    if (keyed.some(([, row], index) => row !== body.rows[index])) body.append(...keyed.map(([, row]) => row));
    for (const head of heads)
      head.ariaSort = head.dataset.sort !== column ? null : sign > 0 ? "ascending" : "descending";
  }

  function filter(body) {
    const wanted = (state.get("model") ?? "").trim().toLowerCase();
    const verified = state.has("verified");
    for (const row of body.rows) {
      const { model, unverified, reported } = row.dataset;
      row.hidden =
        !model.toLowerCase().includes(wanted) ||
        (verified && unverified === "") ||
        (state.has("rescored") && reported === "");
      for (const cell of row.querySelectorAll("[data-status=historical], [data-status=partial]")) {
        cell.classList.toggle("wa-veiled", verified);
      }
    }
  }

  function showColumns(board, heads, dimension) {
    for (const head of board.querySelectorAll("[data-dimension]"))
      head.hidden = Boolean(dimension) && head.dataset.dimension !== dimension;
    for (const row of board.querySelector("tbody").rows)
      heads.forEach((head, index) => (row.cells[index].hidden = head.hidden));
  }

  function setUp(board) {
    const key = (name) => `${board.dataset.suite}.${name}`;
    const body = board.querySelector("tbody");
    const heads = [...board.querySelectorAll("th[data-sort]")];
    const selects = [...board.querySelectorAll("select[data-field]")];
    const columns = board.querySelector("[data-columns]");
    const redraw = atlas.chart(board, (metric) => set(key("chart"), metric));
    const unfiltered = [...body.rows];
    let shownSlice = JSON.stringify(["", "", ""]);

    async function sliceRows(choice) {
      if (!choice.some(Boolean)) return unfiltered;
      const { slices } = (await atlas.shard("index")).suites[board.dataset.number];
      const position = slices.findIndex((slice) => slice.every((value, index) => value === choice[index]));
      if (position < 0) return [];
      const template = h("template");
      template.innerHTML = await atlas.shard(`s${board.dataset.number}-slice${position}-${atlas.language}`); // escaped at build time
      return [...template.content.children];
    }

    async function update() {
      const chosen = () =>
        JSON.stringify(["style", "environment", "scene"].map((field) => state.get(key(field)) ?? ""));
      const slice = chosen();
      for (const select of selects) select.value = state.get(key(select.dataset.field)) ?? "";
      if (slice !== shownSlice) {
        const rows = await sliceRows(JSON.parse(slice));
        if (slice !== chosen()) return; // the reader has chosen again meanwhile
        body.replaceChildren(...rows);
        shownSlice = slice;
      }
      if (columns) showColumns(board, heads, (columns.value = state.get(key("columns")) ?? ""));
      filter(body);
      sort(body, heads, state.get(key("sort")) ?? "rank");
      board.querySelector(".wa-empty").textContent = body.querySelector("tr:not([hidden])") ? "" : t("board.no_rows");
      redraw(state.get(key("chart")));
    }

    for (const head of heads) {
      const column = head.dataset.sort;
      head.firstElementChild.replaceWith(h("button", { type: "button" }, head.firstElementChild.textContent));
      head.addEventListener("click", (event) => {
        const descending = head.ariaSort ? head.ariaSort === "ascending" : "title" in head.dataset;
        if (!event.target.closest("a")) set(key("sort"), descending ? `-${column}` : column);
      });
    }
    for (const select of selects) select.addEventListener("change", () => set(key(select.dataset.field), select.value));
    columns?.addEventListener("change", () => set(key("columns"), columns.value));
    updates.push(update);
    update();
  }

  for (const input of document.querySelectorAll("[data-state]")) {
    const name = input.dataset.state;
    const isSwitch = input.type === "checkbox";
    isSwitch ? (input.checked = state.has(name)) : (input.value = state.get(name) ?? "");
    input.addEventListener("input", () => set(name, isSwitch ? input.checked && "1" : input.value));
  }
  document.querySelectorAll(".wa-board").forEach(setUp);
})();
