import { to } from "../address.js";
import { get } from "../api.js";
import { ask, picker } from "../parts/forms.js";
import { ranking } from "../parts/ranking.js";
import { whatIf } from "../parts/what_if.js";
import { html, nothing } from "../vendor/lit-html.js";

async function load(params) {
  const [user, interest] = [params.get("user"), params.getAll("interest")];
  return ranking({
    path: "recommendations",
    kind: "products",
    params,
    query: { interest, category: params.get("category"), quotes: 0 },
    brief: { reasons: 0 },
    heading: ({ id, name }) => html`<a href=${to("explain", { user, item: id, interest })}>${name}</a>`,
    describe: ({ sentence, because }) =>
      sentence
        ? html`<p>${sentence} ${because.length ? html`<span class="quiet">Because of ${because.map(({ name }) => name).join("; ")}.</span>` : nothing}</p>`
        : nothing,
    aside: whatIf(await get("profiles", { user }), params),
  });
}

const form = (params) =>
  ask(
    picker("User", "user", params.get("user"), { optional: true }),
    html`<label>Category <input name="category" placeholder="Optional" .value=${params.get("category") ?? ""} /></label>`,
  );

export default { label: "Recommend", title: "Recommendations", icon: "list-ordered", carries: ["user", "interest"], form, load };
