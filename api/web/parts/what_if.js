// Turning a user's interests up, down or off: for this view, or for good.

import { change, settingsOf, withSetting } from "../address.js";
import { store } from "../api.js";
import { nameOf } from "../names.js";
import { html, nothing } from "../vendor/lit-html.js";
import { ask, choice, field } from "./forms.js";
import { icon } from "./text.js";

const STEPS = [["usual", "as learned"], ["up", "up"], ["down", "down"], ["off", "off"]];
const OFFERED = 8;
const NEARLY_ALL = 0.8; // of a concept's reviews: a child that has them is offered in its place

const stored = (concept, emphasis) => (emphasis ? `${nameOf(concept)} × ${emphasis}` : `Not interested in ${nameOf(concept)}`);

export function storeInterest({ user, interests }, concept, emphasis) {
  const said = emphasis === 1 ? `${nameOf(concept)} counts as learned for ${user}.` : `Stored for ${user}: ${stored(concept, emphasis)}.`;
  const undo = (now) => storeInterest(now, concept, Object.hasOwn(interests, concept) ? interests[concept] : 1);
  return store(["POST", "interests", {}, { user, interests: { [concept]: emphasis } }], said, { undo });
}

// A what-if travels from view to view in the address, so each view that it changes says so.
export function whatIfNotice(params) {
  const settings = [...settingsOf(params.getAll("interest"))].map(([id, how]) => `${nameOf(id)} ${how}`);
  if (params.get("wishes")) settings.push(`they wish for “${params.get("wishes")}”`);
  if (!settings.length) return nothing;
  return html`<p class="notice">${icon("sliders-horizontal")}<span>What if: ${settings.join(", ")}.</span>
    <button class="small" @click=${() => change({ interest: [], wishes: null })}>${icon("x")}Clear</button></p>`;
}

export function storedInterests(profile) {
  const entries = Object.entries(profile.interests);
  if (!entries.length) return nothing;
  const line = ([concept, emphasis]) => html`<li class="row">
    <span>${stored(concept, emphasis)}</span>
    <button class="small" aria-label="Undo ${nameOf(concept)}" @click=${() => storeInterest(profile, concept, 1)}>${icon("undo-2")}Undo</button>
  </li>`;
  return html`<h3>Stored for this user</h3><ul class="plain">${entries.map(line)}</ul>`;
}

export function whatIf(profile, params, also = []) {
  const set = settingsOf(params.getAll("interest"));
  const isVague = ({ id, raised }) => profile.concepts.some((each) => each.parent === id && each.raised >= NEARLY_ALL * raised);
  const keenest = d3.sort(profile.concepts.slice(1).filter((each) => !isVague(each)), (each) => -each.raised).slice(0, OFFERED);
  const names = new Map([...[...set.keys()].map((id) => ({ id, name: nameOf(id) })), ...keenest, ...also].map(({ id, name }) => [id, name]));
  const turn = (id) => (step) => change({ interest: withSetting(id, step === "usual" ? null : step) });
  return html`<section class="card">
    <h2>What if</h2>
    <p class="quiet">Turn an interest up, down or off. Nothing is stored.</p>
    <div class="settings">
      ${d3.sort(names, ([, name]) => name).map(([id, name]) => choice(name, set.get(id) ?? "usual", STEPS, turn(id)))}
    </div>
    ${ask(field("Or say what they wish for", "wishes", params.get("wishes"), { placeholder: "quiet, good wine" }))}
    ${storedInterests(profile)}
  </section>`;
}
