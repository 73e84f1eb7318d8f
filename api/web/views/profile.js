import { to } from "../address.js";
import { get } from "../api.js";
import { nameOf } from "../names.js";
import { conceptTree } from "../parts/concept_tree.js";
import { examples } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { decimal, saved, table } from "../parts/table.js";
import { action, link, notice, reviewCount, reviewsLink } from "../parts/text.js";
import { storedInterests } from "../parts/what_if.js";
import { html } from "../vendor/lit-html.js";

const columns = (user) => [
  { label: "Concept", value: ({ name }) => name, show: ({ id, name }) => link("concept", id, name) },
  saved("Parent", ({ parent }) => nameOf(parent)),
  { ...decimal("Interest", ({ interest }) => interest, 1), saved: true },
  { label: "Reviews", value: ({ raised }) => raised, show: ({ id, raised }) => reviewsLink({ user, concept: id }, raised), number: true },
  saved("Mentions", ({ mentions }) => mentions),
];

async function load(params) {
  const user = params.get("user");
  if (!user) return examples("user");
  const profile = await get("profiles", { user });
  if (!profile.personal) return notice("Not personal: there is no review by this user.");
  const next = html`<div class="actions">${action(to("recommend", { user }), "list-ordered", "Recommendations")}</div>`;
  if (!profile.concepts.length) return [notice("This user's reviews name no feature."), next];
  const most = d3.max(profile.concepts.slice(1), ({ raised }) => raised) || 1;
  const nodes = profile.concepts.map((each) => ({
    ...each,
    strength: Math.min(1, each.raised / most),
    counts: [[`${each.raised} of ${profile.reviews}`, { user, concept: each.id }]],
  }));
  return html`
    <p class="lead">What ${user} raises, in ${reviewCount({ user }, profile.reviews)}.</p>
    ${next} ${storedInterests(profile)}
    <div class="split wide">
      <section class="card">${conceptTree(user, nodes, "Seldom raised", "Often")}</section>
      ${table("Interests", columns(user), d3.sort(profile.concepts.slice(1), ({ raised }) => -raised))}
    </div>
  `;
}

const form = (params) => ask(picker("User", "user", params.get("user")));

export default { label: "Profile", title: "A user's interests", icon: "user", carries: ["user"], form, load };
