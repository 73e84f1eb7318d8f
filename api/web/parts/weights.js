// The settings of a ranking: its preset and sliders, and keeping them for a user.

import { change, current, refresh, settingsOf, withSetting } from "../address.js";
import { store } from "../api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { choice, live } from "./forms.js";
import { badge } from "./metrics.js";
import { fixed, icon } from "./text.js";

export const UNCHANGED = { weight: [], diversity: null, normalisation: null };

function slider(label, description, value, most, moved) {
  const follow = ({ target }) => (target.nextElementSibling.value = fixed(+target.value));
  return html`<label class="slider" title=${description}>${label}
    <input type="range" autocomplete="off" min=${Math.min(0, value)} max=${most} step="0.01" .value=${live(value)}
      @input=${follow} @change=${({ target }) => moved(target.value)} />
    <output aria-hidden="true" .value=${live(fixed(value))}></output>
  </label>`;
}

const changedWeights = (params) => Object.fromEntries([...settingsOf(params.getAll("weight"))].map(([name, value]) => [name, +value]));

function keeping({ kind, own, styles }) {
  const whose = { user: own.user, kind };
  // What is stored leaves the address, unless that has changed meanwhile.
  const next = (from) => () => (location.hash === from ? change({ ...UNCHANGED, preset: null }) : refresh());
  const keep = () => {
    const { params } = current();
    const settings = { weights: changedWeights(params), ...Object.fromEntries(["preset", "normalisation", "diversity"].map((name) => [name, params.get(name)])) };
    store(["PUT", "weights/kept", { ...whose, new_user: !own.known }, settings], `Kept for ${own.user}.`, { next: next(location.hash) });
  };
  const forget = () => store(["DELETE", "weights", whose], `Forgot the weights of ${own.user}.`, { next: next(location.hash) });
  const fixedOnes = Object.keys(own.set).map((name) => styles.get(name)?.label ?? name);
  return html`<button class="small" @click=${keep}>${icon("pin")}Keep for this user</button>
    ${own.kept || own.judgements || fixedOnes.length ? html`<button class="small" @click=${forget}>${icon("x")}Forget their weights</button>` : nothing}
    ${fixedOnes.length ? html`<p class="quiet">Set for this user under every preset: ${fixedOnes.join(", ")}.</p>` : nothing}`;
}

// `used` is what the list was ranked by. Where there is no list, the sliders stay, so that they can mend it.
export function weightControls(state) {
  const { params, choices, styles, own, used } = state;
  const presets = choices.presets.map(({ name }) => [name, name]);
  const preset = choices.presets.find(({ name }) => name === used.preset) ?? choices.presets[0];
  const weights = { ...preset.weights, ...used.weights, ...changedWeights(params) };
  const most = Math.max(Math.ceil(1.5 * d3.max(Object.values(preset.weights))), ...Object.values(weights));
  const weigh = (name) => (value) => change({ weight: withSetting(name, value) });
  const offered = choices.metrics.filter(({ name }) => name !== "stated_interests" || name in used.weights);
  const kept = own?.kept ? [["", "as kept"]] : [];
  return html`<section class="card">
    <h2>Weights</h2>
    <div class="settings">
      ${choice("Preset", params.get("preset") ?? (own?.kept ? "" : preset.name), [...kept, ...presets], (name) => change({ preset: name, weight: [] }))}
      ${choice("Beside", params.get("versus") ?? "", [["", "nothing"], ...presets], (versus) => change({ versus }))}
      ${choice("Normalisation", used.normalisation ?? preset.normalisation, choices.normalisations.map((each) => [each, each]), (normalisation) => change({ normalisation }))}
    </div>
    <p class="quiet">${preset.description}</p>
    ${offered.map(({ name, description }) => slider(badge(styles.get(name)), description, weights[name] ?? 0, most, weigh(name)))}
    ${slider(badge(styles.get("diversity")), "How much to avoid alike entries", +used.diversity, 1, (diversity) => change({ diversity }))}
    <div class="actions">
      <button class="small" @click=${() => change(UNCHANGED)}>${icon("undo-2")}Reset sliders</button>
      ${own ? keeping(state) : nothing}
    </div>
  </section>`;
}
