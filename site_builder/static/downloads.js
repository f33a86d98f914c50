/* A table's downloads. The build wrote every piece of text; this joins those of the rows on screen, in their order. */
(function () {
  "use strict";
  const { h, t } = atlas;

  function rowsText({ by_model, before, between, after }, models) {
    const texts = models.filter((model) => Object.hasOwn(by_model, model)).map((model) => by_model[model]);
    return texts.length ? before + texts.join(between) + after : "";
  }

  function tableText(table, shown) {
    const inOrder = table.sortable ? shown.order : table.models;
    const models = inOrder.filter((model) => !shown.hidden.includes(model)).slice(table.start, table.stop ?? undefined);
    const text = (piece) => (typeof piece === "string" ? piece : rowsText(piece, models));
    return models.length ? table.pieces.map(text).join("") : "";
  }

  async function download(name, suffix, shown) {
    const { every, verified } = await atlas.load(`${shown.view}-downloads`);
    const parts = ((shown.onlyVerified && verified) || every)[shown.columns][suffix];
    const file = new Blob(parts.map((part) => (typeof part === "string" ? part : tableText(part, shown))));
    h("a", { href: URL.createObjectURL(file), download: `leaderboard-${name}.${suffix}` }).click();
  }

  /* Gives a function to call with what the table shows. */
  atlas.downloads = function (board) {
    const buttons = [...board.querySelectorAll("[data-suffix]")];
    const status = board.querySelector(".wa-download-status");
    let shown;
    for (const button of buttons) {
      button.addEventListener("click", () => {
        status.replaceChildren();
        const failed = () => status.append(h("p", { class: "wa-notice" }, t("board.download_failed")));
        download(board.dataset.name, button.dataset.suffix, shown).catch(failed);
      });
    }
    return (table) => {
      shown = table;
      for (const button of buttons) button.disabled = table.loading || table.hidden.length === table.order.length;
    };
  };
})();
