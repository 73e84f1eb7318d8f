import { change, picked } from "../address.js";
import { get } from "../api.js";
import { itemName, nameOf } from "../names.js";
import { pointLabel } from "../parts/evidence.js";
import { ask, choice, field, picker } from "../parts/forms.js";
import { reviewCard } from "../parts/review.js";
import { csvButton } from "../parts/table.js";
import { count, counted, day } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const FILTERS = ["item", "category", "without", "user", "also_reviewed", "concept", "phrase", "polarity", "since", "until", "undated", "min_stars", "max_stars", "text"];
const POLARITIES = [["", "any"], ["1", "praise"], ["-1", "complaints"]];
const COLUMNS = [
  { label: "Item", value: ({ name }) => name },
  { label: "User", value: ({ user }) => user },
  { label: "Rating", value: ({ rating }) => rating },
  { label: "Date", value: ({ time }) => (time === null ? null : day(time)) },
  { label: "Text", value: ({ text }) => text },
  ...Object.entries({ Praises: 1, Criticises: -1 }).map(([label, side]) => ({
    label,
    value: ({ mentions }) => [...new Set(mentions.filter(({ polarity }) => polarity === side).map(({ concept }) => nameOf(concept)))].join(", "),
  })),
];

async function heading(params, { total, concept, phrase }) {
  const [item, without, user, also, category] = ["item", "without", "user", "also_reviewed", "category"].map((name) => params.get(name));
  const verb = { 1: "praise", "-1": "criticise" }[params.get("polarity")] ?? (params.get("concept") && "mention");
  const [fewest, most, text] = ["min_stars", "max_stars", "text"].map((name) => params.get(name));
  const [since, until] = ["since", "until"].map((name) => params.get(name) && day(new Date(params.get(name)) / 1000));
  return [
    counted(total, "review"),
    item && `of ${await itemName(item)}`,
    category && `in ${category}`,
    without && `of items other than ${await itemName(without)}`,
    user && `by ${user}`,
    also && `by reviewers of ${await itemName(also)}`,
    (fewest || most) && `rated ${fewest === most ? most : fewest && most ? `${fewest} to ${most}` : fewest ? `${fewest} or more` : `${most} or less`}`,
    since && `${until ? "from" : "since"} ${since}`,
    until && `${since ? "to" : "until"} ${until}`,
    text && `with the words “${text}”`,
    params.get("undated") && "without a date",
    phrase && `${total === 1 ? "says" : "say"} “${pointLabel(phrase)}”`,
    verb && `${verb}${total === 1 ? "s" : ""} ${params.get("concept") ? nameOf(concept) : "on the whole"}`,
  ].filter(Boolean).join(" ");
}

// `next` holds the query of each page after the first, so that the way back is known.
async function load(params) {
  const pages = params.getAll("next");
  const answer = await get("reviews", pages.length ? picked(new URLSearchParams(pages.at(-1))) : picked(params, FILTERS));
  const turn = (label, next) => html`<button @click=${() => (change({ next }), scrollTo(0, 0))}>${label}</button>`;
  return html`
    <div class="row prose">
      <p class="lead">${await heading(params, answer)}</p>
      ${answer.total ? csvButton("this page", COLUMNS, answer.reviews) : nothing}
    </div>
    ${answer.reviews.map((review) => reviewCard(review, params))}
    <div class="actions">
      ${pages.length ? turn("Newer", pages.slice(0, -1)) : nothing} ${answer.next ? turn("Older", [...pages, answer.next.slice(answer.next.indexOf("?") + 1)]) : nothing}
      ${pages.length || answer.next ? html`<span class="quiet">Page ${count(pages.length + 1)}, newest first</span>` : nothing}
    </div>
  `;
}

function form(params) {
  const one = (label, name, type) => field(label, name, params.get(name), { type, placeholder: "" });
  const optional = (label, kind) => picker(label, kind, params.get(kind), { optional: true });
  const rarer = ["user", "category", "without", "also_reviewed", "since", "until", "min_stars", "max_stars"];
  return ask(
    optional("Item", "item"),
    optional("Concept", "concept"),
    choice("Side", params.get("polarity") ?? "", POLARITIES, null, "polarity"),
    field("With the words", "text", params.get("text")),
    html`<details class="more-filters" .open=${rarer.some((name) => params.has(name))}><summary>Stars, dates, user and category</summary><div>
      ${one("Fewest stars", "min_stars", "number")}${one("Most stars", "max_stars", "number")}${one("Since", "since", "date")}${one("Until", "until", "date")}
      ${optional("User", "user")}${one("Category", "category")}
      ${picker("Not of this item", "item", params.get("without"), { name: "without", optional: true })}
      ${picker("By reviewers of", "item", params.get("also_reviewed"), { name: "also_reviewed", optional: true })}
    </div></details>`,
  );
}

export default { label: "Reviews", title: "Reviews", icon: "messages-square", carries: ["item", "concept"], form, load };
