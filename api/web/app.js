// The frame around every view, with its loading and error states.

import { current, picked, refresh, SUBJECTS, to } from "./address.js";
import { hasKey, setKey } from "./api.js";
import { readNames } from "./names.js";
import { closeQuestions, nameBoxes } from "./parts/forms.js";
import { icon, notice } from "./parts/text.js";
import { whatIfNotice } from "./parts/what_if.js";
import { html, noChange, nothing, render } from "./vendor/lit-html.js";
import compare from "./views/compare.js";
import concept from "./views/concept.js";
import explain from "./views/explain.js";
import find from "./views/find.js";
import item from "./views/item.js";
import load from "./views/load.js";
import overview from "./views/overview.js";
import profile from "./views/profile.js";
import recommend from "./views/recommend.js";
import reviews from "./views/reviews.js";
import rivals from "./views/rivals.js";
import search from "./views/search.js";
import similar from "./views/similar.js";
import tree from "./views/tree.js";
import trends from "./views/trends.js";
import whyNot from "./views/why_not.js";

const MENU = {
  Shop: { overview, find, trends, reviews },
  Items: { item, rivals },
  Users: { profile, explain, recommend, "why-not": whyNot, compare },
  Concepts: { concept, tree },
  More: { similar, load },
};
const VIEWS = new Map(Object.entries(Object.assign({ search }, ...Object.values(MENU))));
const LOADING = html`<p class="quiet" role="status">Loading…</p>`;

let shown = { name: null, subject: null, address: null, body: LOADING, busy: true, error: null };
let latest = 0;
let done = null; // the last change that was stored
let drawnBody = null;
const scrolled = new Map(); // how far, by address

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
  const lacking = hasKey() ? "This server does not know that key. Check it, and try again." : "This server needs an API key. It is kept until you close this tab.";
  return html`
    ${notice(error.status === 401 ? lacking : error.message, "alert")}
    <form class="ask" @submit=${submitKey}>
      <label>API key <input name="key" type="password" required pattern="[ -~]+" autocomplete="off" /></label>
      <button class="primary">Use this key</button>
    </form>
  `;
}

function dismiss() {
  done = null;
  draw();
}

function toast({ said, undo }) {
  return html`<div class="toast">${icon("check")}<span>${said}</span>
    ${undo ? html`<button class="small" @click=${() => (dismiss(), undo())}>${icon("undo-2")}Undo</button>` : nothing}
    <button class="small" aria-label="Dismiss" @click=${dismiss}>${icon("x")}</button>
  </div>`;
}

// The form follows the address only on `arriving`, and an answer is drawn once, so that neither undoes what has been set since.
function draw(arriving = false) {
  const { params } = current();
  const view = VIEWS.get(shown.name);
  // The pages' presets and weights mean nothing to a list of products, and only Compare takes two items.
  const carried = (each) => {
    const values = picked(params, (each.carries ?? []).filter((key) => view !== similar || key === "user"));
    return each === compare ? values : { ...values, item: values.item?.[0] };
  };
  const entry = ([name, each]) => html`
    <a href=${to(name, carried(each))}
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
      <nav aria-label="Views">${Object.entries(MENU).map(([group, views]) => html`<p>${group}</p>${Object.entries(views).map(entry)}`)}</nav>
      <main tabindex="-1" aria-busy=${shown.busy}>
        <h1>${view.title}</h1>
        ${arriving ? view.form?.(params) : noChange} ${view.carries?.includes("interest") ? whatIfNotice(params) : nothing}
        ${shown.error ? html`<div class="problem">${problem(shown.error)}</div>` : nothing}
        <div class="answer">${shown.body === drawnBody ? noChange : (drawnBody = shown.body)}</div>
      </main>
      <div role="status">${done ? toast(done) : nothing}</div>
    `,
    document.body,
  );
}

async function show() {
  const { view, params } = current();
  const name = VIEWS.has(view) ? view : "overview";
  const turn = ++latest;
  const moved = shown.name !== null && name !== shown.name;
  const subject = to(name, picked(params, Object.keys(SUBJECTS)));
  const isBack = Boolean(history.state) && shown.address !== location.hash;
  history.replaceState("seen", "");
  scrolled.set(shown.address, scrollY);
  if (subject !== shown.subject) closeQuestions();
  // A message outlasts the move that its change led to, but no other.
  done = done && (done.fresh || subject === shown.subject) ? { ...done, fresh: false } : null;
  // On one subject the old answer stays until the new one is here, so that a slider keeps its focus.
  shown = { name, subject, address: location.hash, body: subject === shown.subject ? shown.body : LOADING, busy: true, error: null };
  draw(true);
  const menu = document.querySelector("nav");
  menu.scrollLeft = (menu.querySelector("[aria-current=page]")?.offsetLeft ?? 0) - innerWidth / 3;
  if (moved) {
    document.querySelector("main").focus();
    scrollTo(0, 0);
  }
  await readNames();
  if (turn !== latest) return;
  nameBoxes();
  const outcome = await VIEWS.get(name).load(params).then(
    (body) => ({ body, error: null }),
    (error) => ({ body: nothing, error }),
  );
  if (turn !== latest) return;
  shown = { ...shown, busy: false, ...outcome };
  draw();
  if (isBack) requestAnimationFrame(() => scrollTo(0, scrolled.get(location.hash) ?? 0));
  if (outcome.error && !("status" in outcome.error)) throw outcome.error;
}

history.scrollRestoration = "manual"; // the browser would scroll before the answer is there
addEventListener("hashchange", show);
addEventListener("stored", ({ detail }) => (done = { ...detail, fresh: true }));
addEventListener("storeerror", ({ detail }) => {
  shown.error = detail;
  draw();
  document.querySelector(".problem").scrollIntoView({ block: "center" });
});
show();
