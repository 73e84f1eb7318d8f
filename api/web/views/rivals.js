import { picked, to } from "../address.js";
import { get } from "../api.js";
import { distinctName } from "../names.js";
import { balance, quote } from "../parts/evidence.js";
import { examples } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { about, quoted, SAID, saved, table } from "../parts/table.js";
import { link, priceTag, reviewCount, reviewsLink, stars } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const TONES = { ahead: "good", behind: "bad" };
const quotedSide = ({ standing, sides: [own] }) => ((standing === "behind" && own.criticism.length) || !own.praise.length ? "criticism" : "praise");

function card({ id, name, reviews, mean_rating, price, shared_reviewers }, place, [own]) {
  return html`<section class="card ${place ? "" : "verdict"}">
    <h3>${link("item", id, name)}</h3>
    <p class="parts">${stars(mean_rating)} ${reviewCount({ item: id }, reviews)}${priceTag(price)}</p>
    ${shared_reviewers ? html`<p class="quiet">Reviewers in common: ${reviewsLink({ item: id, also_reviewed: own.id }, shared_reviewers)}</p>` : nothing}
  </section>`;
}

async function load(params) {
  const item = params.get("item");
  if (!item) return examples("item", (id) => to("rivals", { item: id }));
  const { summary, category, items, concepts } = await get("rivals", picked(params, ["item", "rival"]));
  const concept = ({ id, name, standing, sides }) => {
    const [own, side] = [sides[0], quotedSide({ standing, sides })];
    return html`<strong>${link("concept", id, name)}</strong> ${standing in TONES ? html`<span class="tag ${TONES[standing]}">${standing}</span>` : nothing}
      ${own[side].slice(0, 1).map((each) => quote(each, side, items[0].id))}`;
  };
  const side = ({ id, name }, place) => [
    { label: name, show: (row) => balance(row.sides[place], { item: id, concept: row.id }) },
    ...about(name, SAID, ({ sides }) => sides[place]),
  ];
  const columns = [
    { label: "Concept", value: ({ name }) => name, show: concept },
    saved("Standing", ({ standing }) => standing),
    saved("In their words", (row) => quoted(row.sides[0][quotedSide(row)].slice(0, 1))),
    ...items.map((each) => ({ ...each, name: distinctName(each, items) })).flatMap(side),
  ];
  return html`
    <p class="lead">${summary}</p>
    ${category ? html`<p class="quiet">These are its closest rivals in ${category}.</p>` : nothing}
    <div class="cards narrow">${items.map(card)}</div>
    <div class="stacking rivals">${table("Concept by concept", columns, concepts, "Their reviews judge no feature.")}</div>
  `;
}

function form(params) {
  const rival = (id, place) => picker(`Rival ${place + 1}`, "item", id, { name: "rival", optional: true });
  return ask(picker("Item", "item", params.get("item")), [...params.getAll("rival"), null].map(rival));
}

export default { label: "Rivals", title: "An item beside its rivals", icon: "swords", carries: ["item"], form, load };
