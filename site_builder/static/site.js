/* What every page shares. Classic scripts, because modules and fetch() fail on file://. */
var atlas = (function () {
  "use strict";
  const root = new URL("..", document.currentScript.src);
  const language = document.documentElement.lang.slice(0, 2);
  const started = new Map();
  const received = new Map();

  const url = (path) => new URL(path, root).href;
  const t = (key, values = {}) => (atlasText[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const words = (text) => text[language] || text.en || text.zh;

  /* Children that are strings become text, never markup. */
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes ?? {})) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
    }
    element.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return element;
  }
  const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  /* Runs `start` once for each key. A failure is forgotten, so that the next call tries again. */
  function once(key, start) {
    if (!started.has(key)) {
      const attempt = start();
      started.set(key, attempt);
      attempt.catch(() => started.delete(key));
    }
    return started.get(key);
  }

  function attach(path) {
    const style = path.endsWith(".css");
    const element = style ? h("link", { rel: "stylesheet", href: url(path) }) : h("script", { src: url(path) });
    return new Promise((resolve, reject) => {
      element.addEventListener("load", resolve);
      element.addEventListener("error", () => {
        element.remove();
        reject(new Error(`${path} did not load`));
      });
      document.head.append(element);
    });
  }

  const script = (path) => once(path, () => attach(path));

  /* A view file is a script that calls this with its name and its gzipped JSON. */
  const receive = (name, base64) => void received.set(name, base64);

  function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  }

  /* The content of a view file. */
  const load = (name, path = `data/views/${name}.js`) =>
    once(path, async () => {
      await attach(path);
      const packed = received.get(name);
      if (!received.delete(name)) throw new Error(`${path} is not a view file`);
      return unpack(packed);
    });

  async function typeset(elements) {
    const waiting = [...elements].filter((element) => !("typeset" in element.dataset));
    if (!waiting.length) return;
    for (const element of waiting) element.dataset.typeset = "";
    const files = ["assets/vendor/katex/katex.min.js", "assets/vendor/katex/katex.min.css"];
    await Promise.all(files.map(script));
    for (const element of waiting) {
      const source = element.textContent.trim();
      const tex = source.replace(/^\\[[(]|\\[\])]$/g, "");
      katex.render(tex, element, { displayMode: source.startsWith("\\["), throwOnError: false });
    }
  }

  /* What could not be loaded, with a button that tries again. */
  function failure(text, retry) {
    const button = h("button", { type: "button", class: "wa-button", click: retry }, t("board.retry"));
    return h("p", { class: "wa-notice", role: "alert" }, text, " ", button);
  }

  /* The pieces of a command, such that no line ends between the dashes of an option. */
  function withWholeOptions(command) {
    const whole = (piece, number) => (number % 2 ? h("span", { class: "wa-option" }, piece) : piece);
    return command.split(/(--[a-z]+)/).map(whole);
  }

  for (const code of document.querySelectorAll("article :not(pre) > code")) {
    if (code.textContent.includes("--")) code.replaceChildren(...withWholeOptions(code.textContent));
  }
  typeset(document.querySelectorAll(".arithmatex"));

  return {
    h,
    svg,
    t,
    words,
    url,
    language,
    load,
    script,
    receive,
    typeset,
    withWholeOptions,
    failure,
  };
})();
