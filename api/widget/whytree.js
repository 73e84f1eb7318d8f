// <script async src="…/widget/whytree.js" data-item="ID" data-token="TOKEN"></script>
// Reviews are strangers' text on the shop's own page, so every word goes in as a text node.
(() => {
  const STYLE = `
    :host { display: flex; flex-wrap: wrap; gap: 1.5em 3em; margin-block: 1.5em; line-height: 1.45; }
    section { flex: 1 1 18em; min-width: 0; overflow-wrap: anywhere; }
    h2 { font-size: 1.15em; margin: 0 0 .25em; }
    p, ul, blockquote { margin: 0; padding: 0; }
    li { list-style: none; margin-top: .85em; padding-inline-start: .75em;
         border-inline-start: 3px solid var(--whytree-praise, #2e7d5b); }
    li.criticism { border-color: var(--whytree-criticism, #b4532a); }
    b, .points, .counts { display: block; }
    b::first-letter, .points::first-letter, .counts::first-letter { text-transform: uppercase; }
    .counts { font-size: .9em; opacity: .8; }
    blockquote { font-style: italic; overflow: hidden; }
    blockquote::before { content: "“"; }
    blockquote::after { content: "”"; }
    mark { background: none; color: inherit; font-weight: 600; }`;

  const script = document.currentScript;
  const { item, token, caveats, into, sayTitle, suitsTitle } = script.dataset;

  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children.filter(Boolean));
    return made;
  }

  function quotation({ text, start, end, language }) {
    const points = [...text];
    const part = (from, to) => points.slice(from, to).join("");
    const marked = element("mark", {}, part(start, end));
    return element("blockquote", { part: "quote", lang: language }, element("bdi", {}, part(0, start), marked, part(end)));
  }

  function point({ name, polarity, phrases, text, apart, because, quote }) {
    const side = polarity > 0 ? "praise" : "criticism";
    const lines = [text, apart, because].map((line) => line && element("span", { class: "counts", part: "counts" }, line));
    const said = phrases.flatMap(({ text, reviews, language }) => [" · ", element("span", { lang: language }, `${text} (${reviews})`)]);
    const keyPoints = said.length && element("bdi", { class: "points", part: "points" }, ...said.slice(1));
    return element("li", { class: side, part: side }, element("b", {}, name), keyPoints, ...lines, quote && quotation(quote));
  }

  function section(title, said) {
    if (!said) return "";
    const heading = element("h2", { part: "title" }, title ?? said.title);
    const points = element("ul", {}, ...said.points.map(point));
    return element("section", { part: "section" }, heading, element("p", {}, said.sentence), points);
  }

  async function show() {
    const language = ((into && document.querySelector(into)) || script).closest("[lang]")?.lang;
    const body = JSON.stringify({ item, token, caveats, language });
    const reply = await fetch(new URL("answer", script.src), { method: "POST", body, credentials: "omit" });
    const answer = await reply.json();
    if (!reply.ok) throw new Error(answer.error.message);
    if (!answer.customers_say && !answer.suits_you) return;
    const host = element("div", { class: "whytree", lang: answer.language });
    const root = host.attachShadow({ mode: "open" });
    // Unlike a style element, this passes a page's Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(section(sayTitle, answer.customers_say), section(suitsTitle, answer.suits_you));
    if (!into) return script.after(host);
    if (document.readyState === "loading") {
      await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
    }
    document.querySelector(into).replaceChildren(host);
  }

  show().catch((error) => console.warn(`whytree: ${error.message}`));
})();
