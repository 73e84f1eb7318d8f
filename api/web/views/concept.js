import { to } from "../address.js";
import { get } from "../api.js";
import { nameOf, placeOf } from "../names.js";
import { conceptEditor } from "../parts/concept_editor.js";
import { balance, quotesOf } from "../parts/evidence.js";
import { examples } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { QUOTED, SAID, table } from "../parts/table.js";
import { action, addressOf, counted, link, reviewsLink } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const TERMS_SHOWN = 15;
const ID = { label: "Id", value: ({ id }) => id, saved: true };
const verdicts = (filter) => [{ label: "Verdicts", show: (row) => balance(row, filter(row)) }, ...SAID, ...QUOTED];
const items = (concept) => [
  ID,
  { label: "Item", value: ({ name }) => name, show: (row) => [link("item", row.id, row.name), quotesOf(row, row.id)] },
  ...verdicts(({ id }) => ({ item: id, concept })),
];
const CHILDREN = [{ label: "Concept", value: ({ name }) => name, show: (row) => [link("concept", row.id, row.name), quotesOf(row)] }, ...verdicts(({ id }) => ({ concept: id }))];
const users = (concept) => [
  { label: "User", value: ({ id }) => id, show: ({ id }) => link("user", id) },
  { label: "Reviews that raise it", value: ({ raised }) => raised, show: ({ id, raised }) => reviewsLink({ user: id, concept }, raised), number: true },
  { label: "All their reviews", value: ({ reviews }) => reviews, show: ({ id, reviews }) => reviewsLink({ user: id }, reviews), number: true },
];

async function load(params) {
  const concept = params.get("concept");
  if (!concept) return examples("concept");
  const report = await get("reports/concept", { concept });
  const more = report.terms.length - TERMS_SHOWN;
  return html`
    <section class="card verdict">
      <div class="row"><h2>${report.path.slice(0, -1).map((id) => html`<a class="crumb" href=${addressOf("concept", id)}>${nameOf(id)}</a> › `)}${report.name}</h2>${balance(report, { concept: report.id })}</div>
      <p class="lead">${placeOf(report.id) ? `It is ${placeOf(report.id)}. ` : ""}Judged on ${counted(report.items, "item")}, and raised by ${counted(report.users, "user")}.</p>
      <p class="quiet">It counts ${report.terms.slice(0, TERMS_SHOWN).join(", ")}${more > 0 ? ` and ${more} more` : ""}.</p>
      <div class="actions">${action(to("trends", { concept: report.id }), "chart-line", "Its trend")}${action(to("reviews", { concept: report.id }), "messages-square", "Its reviews")}</div>
    </section>
    ${conceptEditor(report)}
    <div class="halves concept">
      ${table("Best items", items(report.id), report.best, "No item has net praise for it.")}
      ${table("Worst items", items(report.id), report.worst, "No item has net criticism for it.")}
      ${table("Who cares about it", users(report.id), report.keenest)} ${report.children.length ? table("Beneath it", CHILDREN, report.children) : nothing}
    </div>
  `;
}

const form = (params) => ask(picker("Concept", "concept", params.get("concept")));

export default { label: "Concept", title: "Concept report", icon: "tags", carries: ["concept"], form, load };
