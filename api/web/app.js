// The frame around every view, with its loading and error states.

import { current, refresh, to } from "./address.js";
import { setKey } from "./api.js";
import { icon, notice } from "./parts/text.js";
import { html, nothing, render } from "./vendor/lit-html.js";
import compare from "./views/compare.js";
import concept from "./views/concept.js";
import explain from "./views/explain.js";
import item from "./views/item.js";
import overview from "./views/overview.js";
import profile from "./views/profile.js";
import recommend from "./views/recommend.js";
import search from "./views/search.js";
import similar from "./views/similar.js";
import tree from "./views/tree.js";
import whyNot from "./views/why_not.js";

const MENU = { overview, profile, explain, recommend, "why-not": whyNot, compare, item, concept, tree, similar };
const VIEWS = new Map(Object.entries({ ...MENU, search }));
const LOADING = html`<p class="quiet" role="status">Loading…</p>`;

let shown = { name: null, body: LOADING, busy: true, error: null };
let latest = 0;

function submitSearch(event) {
  event.preventDefault();
  location.hash = to("search", { q: event.target.elements.q.value });
}

function submitKey(event) {
  event.preventDefault();
  setKey(event.target.elements.key.value.trim());
  refresh();
}

function problem(error) {
  if (![401, 403].includes(error.status)) return notice(error.message, "alert");
  return html`
    ${notice(error.status === 401 ? "This server needs an API key. It is kept until you close this tab." : error.message, "alert")}
    <form class="ask" @submit=${submitKey}>
      <label>API key <input name="key" type="password" required pattern="[ -~]+" autocomplete="off" /></label>
      <button class="primary">Use this key</button>
    </form>
  `;
}

function draw() {
  const { params } = current();
  const view = VIEWS.get(shown.name);
  const carried = { user: params.get("user"), item: params.get("item"), interest: params.getAll("interest") };
  const entry = ([name, each]) => html`
    <a href=${to(name, each.carries ? Object.fromEntries(each.carries.map((key) => [key, carried[key]])) : {})}
      aria-current=${name === shown.name ? "page" : "false"}>${icon(each.icon)}${each.label}</a>
  `;
  document.title = `${view.label} · whytree`;
  render(
    html`
      <header>
        <a class="brand" href="#/"><img src="web/icon.svg" alt="" />whytree</a>
        <form role="search" @submit=${submitSearch}>
          <input name="q" type="search" required aria-label="Search" placeholder="Search users, items, concepts, pages" />
          <button aria-label="Find">${icon("search")}</button>
        </form>
      </header>
      <nav aria-label="Views">${Object.entries(MENU).map(entry)}</nav>
      <main tabindex="-1" aria-busy=${shown.busy}>
        <h1>${view.title}</h1>
        ${view.form?.(params)} ${shown.error ? html`<div class="problem">${problem(shown.error)}</div>` : nothing}
        <div class="answer">${shown.body}</div>
      </main>
    `,
    document.body,
  );
}

async function show() {
  const { view, params } = current();
  const name = VIEWS.has(view) ? view : "overview";
  const turn = ++latest;
  const moved = shown.name !== null && name !== shown.name;
  // Within a view the old answer stays until the new one is here, so that a slider keeps its focus.
  shown = { name, body: moved ? LOADING : shown.body, busy: true, error: null };
  draw();
  if (moved) {
    document.querySelector("main").focus();
    scrollTo(0, 0);
  }
  const outcome = await VIEWS.get(name).load(params).then(
    (body) => ({ body, error: null }),
    (error) => ({ body: nothing, error }),
  );
  if (turn !== latest) return;
  shown = { name, busy: false, ...outcome };
  draw();
  if (outcome.error && !("status" in outcome.error)) throw outcome.error;
}

addEventListener("hashchange", show);
addEventListener("storeerror", ({ detail }) => {
  shown.error = detail;
  draw();
  document.querySelector(".problem").scrollIntoView({ block: "center" });
});
show();
