import { picked, to, WHAT_IF } from "../address.js";
import { get } from "../api.js";
import { distinctName } from "../names.js";
import { balance, quotesOf } from "../parts/evidence.js";
import { chips } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { about, QUOTED, SAID, saved, table } from "../parts/table.js";
import { icon, link, notice, reviewCount, stars } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

async function alike(user, item, changes) {
  const query = { user, top: 6, reasons: 0 };
  const { items } = await (item ? get("similar-items", { ...query, item }) : get("recommendations", query));
  return html`<p class="quiet">${item ? "Or compare it with one like it." : "Or start from one of these."}</p>
    ${chips(items.map(({ id, name }) => [to("compare", { user, item: [item, id], ...changes }), name]))}`;
}

async function load(params) {
  const [user, item, changes] = [params.get("user"), params.getAll("item"), picked(params, WHAT_IF)];
  if (item.length < 2) return alike(user, item[0], changes);
  const answer = await get("comparisons", { user, item, ...changes });
  const items = answer.items.map(({ item: id, name }) => ({ id, name: distinctName({ id, name }, answer.items) }));
  const side = ({ id, name }, place) => [
    {
      label: name,
      show: ({ id: concept, sides, better }) => html`<div class="row">
          ${balance(sides[place], { item: id, concept })}${better === id ? html`<span class="tag good">${icon("trophy")}ahead</span>` : nothing}
        </div>${quotesOf(sides[place], id)}`,
    },
    ...about(name, [...SAID, ...QUOTED], ({ sides }) => sides[place]),
  ];
  const concept = ({ id, name, raised }) => html`${link("concept", id, name)}${raised ? html`<div class="quiet">in ${reviewCount({ user, concept: id }, raised)} of theirs</div>` : nothing}`;
  const card = (each) => html`<section class="card">
    <div class="row">
      <h2><a href=${to("explain", { user, item: each.item, ...changes })}>${each.name}</a></h2>
      ${stars(each.rating, "predicted")}
    </div>
    <p>${each.sentence}</p>
    ${each.notes.map((note) => notice(note))}
  </section>`;
  const columns = [
    { label: "Concept", value: ({ name }) => name, show: concept },
    saved("The user's reviews that raise it", ({ raised }) => raised),
    saved("Ahead", ({ better }) => items.find(({ id }) => id === better)?.name),
    ...items.flatMap(side),
  ];
  return html`
    <p class="lead">${answer.summary}</p>
    <div class="halves">${answer.items.map(card)}</div>
    <div class="comparison stacking">${table("Concept by concept", columns, answer.concepts, "Their reviews judge no feature.")}</div>
  `;
}

function form(params) {
  const [first, second] = params.getAll("item");
  return ask(picker("User", "user", params.get("user"), { optional: true }), picker("First item", "item", first), picker("Second item", "item", second));
}

export default { label: "Compare", title: "Two items compared", icon: "columns-2", carries: ["user", "item", ...WHAT_IF], form, load };
