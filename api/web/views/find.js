import { change, picked, to } from "../address.js";
import { get } from "../api.js";
import { balance, KEY_POINTS, keyPoints, quote, verdictOf, verdictTag } from "../parts/evidence.js";
import { chips } from "../parts/examples.js";
import { ask, field } from "../parts/forms.js";
import { about, csvButton, decimal, quoted, SAID, saved } from "../parts/table.js";
import { action, counted, icon, link, notice, priceTag, reviewCount, stars } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const ASKED = ["text", "must", "category", "min_price", "max_price"];
const standing = (proof) => (proof.met ? (verdictOf(proof) ?? "met") : proof.praised + proof.criticised ? "not met" : "never judged");
const PROOF = [...SAID, saved("Verdict", standing), KEY_POINTS, saved("In their words", ({ quotes }) => quoted(quotes))];

async function suggestions() {
  const names = (await get("overview")).examples.filter(({ kind }) => kind === "concept").map(({ name }) => name);
  const texts = d3.range(0, names.length, 2).map((first) => names.slice(first, first + 2).map((name) => `good ${name}`).join(", "));
  return html`<p class="quiet">Say what matters, in your own words, or start from one of these.</p>${chips(texts.map((text) => [to("find", { text }), text]))}`;
}

function wish({ id, name, path, words, exact, must }) {
  const toggled = (now) => [...now.filter((each) => ![id, words].includes(each)), ...(must ? [] : [id])];
  return html`<li>
    <span>${!path.length || (exact && name.startsWith(words)) ? "" : `“${words}” ${exact ? "is" : "is nearest to"} `}<strong>${path.length ? link("concept", id, name) : name}</strong></span>
    <button class="small" aria-pressed=${must} aria-label="Must have ${name}" @click=${() => change({ must: toggled })}>Must have</button>
  </li>`;
}

function entry(item) {
  const proof = (each) => html`<div>
    <div class="row">
      <p class=${each.met ? "good" : "bad"}>${icon(each.met ? "check" : "x")} <strong>${each.name}</strong>
        ${each.met ? verdictTag(each) : `is ${standing(each)}`}</p>
      ${balance(each, { item: item.id, concept: each.id })}
    </div>
    ${keyPoints(each.phrases, item.id)}
    ${each.quotes.map((said) => quote(said, each.met ? "praise" : "criticism", item.id))}
  </div>`;
  return html`<li>
    <div class="row">
      <h3>${link("item", item.id, item.name)}</h3>
      ${priceTag(item.price)}
      ${stars(item.mean_rating)} <span class="quiet">${reviewCount({ item: item.id }, item.reviews)}</span>
    </div>
    <div class="cards proofs">${item.concepts.map(proof)}</div>
  </li>`;
}

async function load(params) {
  if (!params.get("text")) return suggestions();
  const { concepts, notes, total, items } = await get("find", { ...picked(params, ASKED), quotes: 1 });
  const columns = [
    { label: "Id", value: ({ id }) => id },
    { label: "Name", value: ({ name }) => name },
    decimal("Rating", ({ mean_rating }) => mean_rating, 1),
    { label: "Reviews", value: ({ reviews }) => reviews },
    { label: "Price", value: ({ price }) => price },
    ...concepts.flatMap(({ name }, place) => about(name, PROOF, (row) => row.concepts[place])),
  ];
  return html`
    <ul class="wishes">${concepts.map(wish)}</ul>
    ${notes.map((note) => notice(note))}
    ${items.length
      ? html`<div class="row heading">
            <h2>${total > items.length ? `The best ${items.length} of ` : ""}${counted(total, "item")}</h2>
            ${action(to("recommend", { wishes: params.get("text") }), "list-ordered", "As a visitor's list", "small")}${csvButton("found", columns, items)}
          </div>
          <ol class="entries">${items.map(entry)}</ol>`
      : notes.length ? nothing : notice("No item meets that.")}
  `;
}

const form = (params) =>
  ask(
    field("What matters", "text", params.get("text"), { placeholder: "quiet room, good breakfast", wide: true }),
    field("Category", "category", params.get("category")),
    field("Lowest price", "min_price", params.get("min_price"), { type: "number" }),
    field("Highest price", "max_price", params.get("max_price"), { type: "number" }),
  );

export default { label: "Find", title: "Find by what it is good at", icon: "sparkles", form, load };
