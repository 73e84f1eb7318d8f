import { change, LIST_REQUEST, picked, to, WHAT_IF } from "../address.js";
import { get } from "../api.js";
import { nameOf } from "../names.js";
import { conceptTree, sidesOf } from "../parts/concept_tree.js";
import { balance, finding } from "../parts/evidence.js";
import { examples } from "../parts/examples.js";
import { ask, choice, picker } from "../parts/forms.js";
import { decimal, SAID, saved, table } from "../parts/table.js";
import { action, browserLogin, icon, link, notice, reviewCount, reviewsLink, stars } from "../parts/text.js";
import { storeInterest, whatIf } from "../parts/what_if.js";
import { html, nothing } from "../vendor/lit-html.js";

const fine = (label, key) => decimal(label, (row) => row[key], 3);
const weighed = (user, item, concepts) => [
  { label: "Concept", value: ({ name }) => name, show: ({ name, chosen }) => (chosen ? html`<strong>${name}</strong> <span class="tag">chosen</span>` : name) },
  saved("Parent", ({ parent }) => nameOf(parent)),
  saved("Chosen", ({ chosen }) => chosen),
  { label: "Level", value: ({ level }) => level, number: true },
  fine("Score", "utility"),
  fine("User's attention", "user_attention"),
  ...(concepts.some((each) => Number.isFinite(each.item_attention)) ? [fine("Item's attention", "item_attention")] : []),
  { label: "Raised", value: ({ raised }) => raised, show: ({ id, raised }) => reviewsLink({ user, concept: id }, raised), number: true },
  { label: "Verdicts", show: (row) => balance(row, { item, concept: row.id }) },
  ...SAID,
];
const VIEW_WEIGHTS = [
  { label: "Level", value: ({ level }) => level, show: ({ level }) => (level === 1 ? "1 (leaves)" : level) },
  fine("Weight", "weight"),
];
const SPECIFICITIES = [["0", "broad"], ["", "usual"], ["1", "specific"], ["2", "most specific"]];
const ROOT = "\0";

// The reasons and caveats, with their strongest siblings: the rest of a large tree would hide them.
function litTree({ user, item, features, caveats, detail }) {
  const lit = new Map([...caveats.map(({ id }) => [id, "caveat"]), ...features.map(({ id }) => [id, "reason"])]);
  const onPath = new Set([...features, ...caveats].flatMap(({ path }) => path));
  const most = d3.max(detail.concepts, ({ utility }) => utility) || 1;
  const kept = d3.groups(detail.concepts, ({ parent }) => parent)
    .flatMap(([, siblings]) => siblings.filter(({ id }, place) => place < 4 || onPath.has(id)));
  const nodes = [{ id: ROOT, name: "all", parent: null, strength: 0 }];
  for (const { id } of nodes) {
    for (const each of kept.filter(({ parent }) => (parent ?? ROOT) === id)) {
      const counts = sidesOf(each, { item, concept: each.id });
      nodes.push({ ...each, parent: id, strength: Math.max(0, each.utility / most), lit: lit.get(each.id), counts });
    }
  }
  return conceptTree([user, item, ...lit.keys()].join(), nodes, "A weak reason", "A strong one");
}

async function load(params) {
  const [user, item, changes] = [params.get("user"), params.get("item"), picked(params, WHAT_IF)];
  if (!item) return examples("item", (id) => to("explain", { user, item: id }));
  const specificity = params.get("specificity") ?? "";
  const [answer, profile] = await Promise.all([get("explanations", { user, item, ...changes, specificity, detail: true }), get("profiles", { user })]);
  const views = answer.detail.view_weights?.map((weight, place) => ({ level: place + 1, weight }));
  const heading = html`<div class="row heading">
    <h2>Reasons, from ${reviewCount({ item }, answer.item_reviews)}</h2>
    ${choice("How specific", specificity, SPECIFICITIES, (chosen) => change({ specificity: chosen }))}
  </div>`;
  const dismiss = ({ id, name }) => html`<button class="small" aria-label="Not interested in ${name}"
    @click=${() => storeInterest(profile, id, 0)}>${icon("x")}Not interested</button>`;
  return html`
    <section class="card verdict">
      <div class="row">
        <h2>${link("item", item, answer.name)}</h2>
        ${stars(answer.rating, answer.personal && user ? `predicted for ${user}` : "predicted")}
      </div>
      <p class="lead">${answer.sentence}</p>
      ${answer.notes.map((note) => notice(note))}
      <div class="actions">
        ${action(to("why-not", { ...picked(params, LIST_REQUEST), item }), "list-ordered", "Its place in the ranking")}
        ${action(to("compare", { user, item, ...changes }), "columns-2", "Compare with another")}
        <a class="button" href=${answer.browser_url} target="_blank" rel="noreferrer">${icon("external-link")}Open in Neo4j Browser</a>
      </div>
      <p class="quiet">${browserLogin}</p>
    </section>
    <div class="halves">
      <section>
        ${answer.features.length ? heading : nothing}
        ${answer.features.map((each) => finding(each, "praise", answer, profile.personal ? dismiss(each) : nothing))}
        ${answer.caveats.length ? html`<h2>Watch out</h2>` : nothing} ${answer.caveats.map((each) => finding(each, "criticism", answer))}
      </section>
      <div>
        ${answer.detail.concepts.length ? html`<section class="card"><h2>In the tree</h2>${litTree(answer)}</section>` : nothing}
        ${whatIf(profile, params, answer.features)}
      </div>
    </div>
    <details class="card">
      <summary>How the model chose</summary>
      <p class="quiet">
        The reasons are the best-scoring concepts of which none contains another. Attention is the weight that a concept's
        parent gives it. ${views ? "Each level of the tree is a view, with its own weight in the rating." : ""}
      </p>
      ${table("Scores", weighed(user, item, answer.detail.concepts), answer.detail.concepts)}
      ${views ? table("View weights", VIEW_WEIGHTS, views) : nothing}
    </details>
  `;
}

const form = (params) => ask(picker("User", "user", params.get("user"), { optional: true }), picker("Item", "item", params.get("item")));

export default { label: "Why", title: "Why this item", icon: "message-square-quote", carries: ["user", "item", ...WHAT_IF], form, load };
