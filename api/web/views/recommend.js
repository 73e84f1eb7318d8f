import { LIST_REQUEST, picked, to } from "../address.js";
import { get } from "../api.js";
import { nameOf } from "../names.js";
import { ask, field, picker } from "../parts/forms.js";
import { ranking } from "../parts/ranking.js";
import { whatIf } from "../parts/what_if.js";
import { html, nothing } from "../vendor/lit-html.js";

function describe({ sentence, because, unmet }) {
  if (!sentence) return nothing;
  return html`<p>${sentence} ${because.length ? html`<span class="quiet">Because of ${because.map(({ name }) => name).join("; ")}.</span>` : nothing}</p>
    ${unmet.length ? html`<p class="bad">Not met: ${unmet.map(nameOf).join(", ")}</p>` : nothing}`;
}

const DESCRIBED = [
  { label: "Reasons", value: ({ sentence }) => sentence },
  { label: "Because of", value: ({ sentence, because }) => sentence && because.map(({ name }) => name).join("; ") },
  { label: "Not met", value: ({ unmet }) => unmet.map(nameOf).join(", ") },
];

async function load(params) {
  return ranking({
    path: "recommendations",
    kind: "products",
    params,
    request: { ...picked(params, LIST_REQUEST), quotes: 0 },
    brief: { reasons: 0 },
    heading: ({ id, name }) => html`<a href=${to("explain", { ...picked(params, LIST_REQUEST), item: id })}>${name}</a>`,
    describe,
    described: DESCRIBED,
    aside: whatIf(await get("profiles", picked(params, ["user"])), params),
  });
}

const form = (params) =>
  ask(picker("User", "user", params.get("user"), { optional: true }), field("Category", "category", params.get("category")));

export default { label: "Recommend", title: "Recommendations", icon: "list-ordered", carries: LIST_REQUEST, form, load };
