/* What every page shares. Classic scripts, because modules and fetch() fail on file://. */
var atlas = (function () {
  "use strict";
  const root = new URL("..", document.currentScript.src);
  const language = document.documentElement.lang.slice(0, 2);
  const loading = new Map();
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

  function load(path) {
    if (!loading.has(path)) {
      const added = (resolve, reject) => {
        const events = { load: resolve, error: () => (loading.delete(path), reject(new Error(path))) };
        const style = path.endsWith(".css");
        const source = style ? { rel: "stylesheet", href: url(path) } : { src: url(path) };
        document.head.append(h(style ? "link" : "script", { ...source, ...events }));
      };
      loading.set(path, new Promise(added));
    }
    return loading.get(path);
  }

  function receive(name, base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    received.set(name, new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json());
  }
  const shard = (name, path = `data/views/${name}.js`) => load(path).then(() => received.get(name));

  async function typeset(elements) {
    const waiting = [...elements].filter((element) => !("typeset" in element.dataset));
    if (!waiting.length) return;
    for (const element of waiting) element.dataset.typeset = "";
    await Promise.all([load("assets/vendor/katex/katex.min.js"), load("assets/vendor/katex/katex.min.css")]);
    for (const element of waiting) {
      const source = element.textContent.trim();
      const tex = source.replace(/^\\[[(]|\\[\])]$/g, "");
      katex.render(tex, element, { displayMode: source.startsWith("\\["), throwOnError: false });
    }
  }

  function whenVisible(element, action) {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) (observer.disconnect(), action());
    });
    observer.observe(element);
  }

  function keepViewInLanguageLink() {
    const link = document.querySelector(".wa-language");
    link.search = location.search;
    link.hash = location.hash;
  }

  /* The theme leaves its search dialog unnamed, and code that scrolls out of the keyboard's reach. */
  document.querySelector(".md-search")?.setAttribute("aria-label", t("nav.search"));
  addEventListener("load", () => {
    for (const block of document.querySelectorAll("pre > code, .md-typeset__scrollwrap")) block.tabIndex = 0;
  });
  addEventListener("hashchange", keepViewInLanguageLink);
  keepViewInLanguageLink();
  typeset(document.querySelectorAll(".arithmatex"));

  return { h, svg, t, words, url, language, load, receive, shard, typeset, whenVisible, keepViewInLanguageLink };
})();
