// Turning a user's interests up, down or off: for this view, or for good.

import { change, withSetting } from "../address.js";
import { store } from "../api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { choice } from "./forms.js";
import { icon } from "./text.js";

const STEPS = [["usual", "as learned"], ["up", "up"], ["down", "down"], ["off", "off"]];
const OFFERED = 8;

export function storeInterest(user, concept, emphasis) {
  return store("POST", "interests", {}, { user, interests: { [concept]: emphasis } });
}

export function storedInterests({ user, interests }) {
  const entries = Object.entries(interests);
  if (!entries.length) return nothing;
  const line = ([concept, emphasis]) => html`<li class="row">
    <span>${emphasis ? `${concept} × ${emphasis}` : `Not interested in ${concept}`}</span>
    <button class="small" aria-label="Undo ${concept}" @click=${() => storeInterest(user, concept, 1)}>${icon("undo-2")}Undo</button>
  </li>`;
  return html`<h3>Stored for this user</h3><ul class="plain">${entries.map(line)}</ul>`;
}

export function whatIf(profile, params, also = []) {
  const settings = params.getAll("interest");
  const set = new Map(settings.map((each) => [each.slice(0, each.lastIndexOf("=")), each.split("=").at(-1)]));
  const keenest = d3.sort(profile.concepts.slice(1), (each) => -each.raised).slice(0, OFFERED);
  const names = new Map([...[...set.keys()].map((id) => ({ id, name: id })), ...keenest, ...also].map(({ id, name }) => [id, name]));
  if (!names.size) return nothing;
  const turn = (id) => (step) => change({ interest: withSetting(settings, id, step === "usual" ? null : step) });
  return html`<section class="card">
    <h2>What if</h2>
    <p class="quiet">Turn an interest up, down or off. Nothing is stored.</p>
    <div class="settings">
      ${d3.sort(names, ([, name]) => name).map(([id, name]) => choice(name, set.get(id) ?? "usual", STEPS, turn(id)))}
    </div>
    ${storedInterests(profile)}
  </section>`;
}
