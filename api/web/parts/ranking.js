// What a list of products and a list of pages share: sliders, bars, thumbs, the bottom, and a second weighting.

import { change, withSetting } from "../address.js";
import { get, store } from "../api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { choice } from "./forms.js";
import { badge, barScale, partsTable, stackedBar, styled } from "./metrics.js";
import { metricPlots, weightingPlot } from "./plots.js";
import { csvButton } from "./table.js";
import { count, fixed, icon, notice } from "./text.js";

const PLOTTED = 100;

function slider(label, description, value, most, moved) {
  const follow = ({ target }) => (target.nextElementSibling.value = fixed(+target.value));
  return html`<label class="slider" title=${description}>${label}
    <input type="range" min="0" max=${most} step="0.01" .value=${String(value)} @input=${follow} @change=${({ target }) => moved(target.value)} />
    <output aria-hidden="true" .value=${fixed(value)}></output>
  </label>`;
}

function controls({ params, choices, styles, top, kind }) {
  const [user, settings] = [params.get("user"), params.getAll("weight")];
  const presets = choices.presets.map(({ name }) => [name, name]);
  const preset = choices.presets.find(({ name }) => name === top.preset);
  const most = Math.max(Math.ceil(1.5 * d3.max(Object.values(preset.weights))), ...Object.values(top.weights));
  const weigh = (name) => (value) => change({ weight: withSetting(settings, name, value) });
  const keep = () => store("POST", "weights", { preset: top.preset }, { user, kind, weights: top.weights });
  const offered = choices.metrics.filter(({ name }) => name !== "stated_interests" || name in top.weights);
  return html`<section class="card">
    <h2>Weights</h2>
    <div class="settings">
      ${choice("Preset", top.preset, presets, (name) => change({ preset: name, weight: [] }))}
      ${choice("Beside", params.get("versus") ?? "", [["", "nothing"], ...presets], (versus) => change({ versus }))}
      ${choice("Normalisation", top.normalisation, choices.normalisations.map((each) => [each, each]), (normalisation) => change({ normalisation }))}
    </div>
    <p class="quiet">${preset.description}</p>
    ${offered.map(({ name, description }) => slider(badge(styles.get(name)), description, top.weights[name] ?? 0, most, weigh(name)))}
    ${slider(badge(styles.get("diversity")), "How much to avoid alike entries", +params.get("diversity"), 1, (diversity) => change({ diversity }))}
    <div class="actions">
      <button class="small" @click=${() => change({ weight: [], diversity: null, normalisation: null })}>${icon("undo-2")}Reset sliders</button>
      ${user
        ? html`<button class="small" @click=${keep}>${icon("pin")}Keep for this user</button>
            <button class="small" @click=${() => store("DELETE", "weights", { user, kind })}>${icon("x")}Forget their weights</button>`
        : nothing}
    </div>
  </section>`;
}

function judge({ params, kind, top }, verdict, id) {
  const about = { user: params.get("user"), kind, shown: top.items.map((each) => each.id), corpus: top.corpus };
  return store("POST", "feedback", { preset: top.preset }, { ...about, [verdict]: [id] });
}

function thumbs(state, entry) {
  if (!state.params.get("user")) return nothing;
  const given = state.verdicts.find(({ id }) => id === entry.id)?.verdict;
  const thumb = (verdict) => html`<button class="small" aria-label="Thumbs ${verdict}: ${entry.name ?? entry.id}"
    aria-pressed=${given === verdict} @click=${() => judge(state, given === verdict ? "undo" : verdict, entry.id)}>${icon(`thumbs-${verdict}`)}</button>`;
  return [thumb("up"), thumb("down")];
}

function rejected(state) {
  const ids = [...new Set(state.verdicts.filter(({ verdict }) => verdict === "down").map(({ id }) => id))];
  const line = (id) => html`<li class="row"><span>${id}</span>
    <button class="small" aria-label="Show ${id} again" @click=${() => judge(state, "undo", id)}>${icon("undo-2")}Undo</button></li>`;
  return ids.length ? html`<section class="card"><h2>Turned down</h2><ul class="plain">${ids.map(line)}</ul></section>` : nothing;
}

function list(state, title, answer, { judged = false, against = null } = {}) {
  const { styles, heading, describe } = state;
  const scale = barScale(answer.items);
  const placeOf = (entry) => (answer.bottom ? answer.candidates - answer.items.indexOf(entry) : answer.items.indexOf(entry) + 1);
  const columns = [
    { label: "Place", value: placeOf },
    { label: "Id", value: ({ id }) => id },
    { label: "Name", value: ({ id, name }) => name ?? id },
    { label: "Score", value: ({ score }) => score },
    ...Object.keys(answer.items[0].metrics).map((name) => ({ label: name, value: ({ metrics }) => metrics[name].contribution })),
  ];
  const elsewhere = (entry) => {
    const place = against.items.findIndex(({ id }) => id === entry.id) + 1;
    return html`<span class="tag">${place ? `other: ${place}` : "only here"}</span>`;
  };
  const line = (entry) => html`<li>
    <div class="row">
      <span class="place">${count(placeOf(entry))}</span><h3>${heading(entry)}</h3>
      ${against ? elsewhere(entry) : nothing}<span class="score">${fixed(entry.score)}</span>${judged ? thumbs(state, entry) : nothing}
    </div>
    ${stackedBar(entry, styles, scale)} ${against ? nothing : describe?.(entry)}
    <details><summary>Parts of the score</summary>${partsTable(entry, styles)}</details>
  </li>`;
  return html`<section aria-label=${title}>
    <div class="row"><h2>${title}</h2>${csvButton(title.toLowerCase(), columns, answer.items)}</div>
    <ol class="entries">${answer.items.map(line)}</ol>
  </section>`;
}

// `heading` and `describe` draw an entry. `brief` is added to the query of the lists that need no reasons.
export async function ranking({ path, kind, params, query, brief = {}, heading, describe, aside = nothing }) {
  const [user, versus] = [params.get("user"), params.get("versus")];
  const asked = { ...query, user, diversity: params.get("diversity"), sample: PLOTTED };
  const weighted = { ...asked, preset: params.get("preset"), weight: params.getAll("weight"), normalisation: params.get("normalisation") };
  const [choices, top, bottom, other, verdicts] = await Promise.all([
    get(`${path}/choices`),
    get(path, weighted),
    get(path, { ...weighted, ...brief, bottom: true, sample: 0 }),
    versus && get(path, { ...asked, ...brief, preset: versus }),
    user ? get("feedback", { user, kind }) : [],
  ]);
  const styles = styled(choices.metrics);
  const state = { params, kind, choices, styles, top, verdicts, heading, describe };
  const ours = params.has("weight") ? "your weights" : top.preset;
  const lists = () => html`
    ${other
      ? html`<div class="halves">
          ${list(state, `Top by ${ours}`, top, { judged: true, against: other })} ${list(state, `Beside it: ${versus}`, other, { against: top })}
        </div>`
      : list(state, `Top of ${count(top.candidates)} candidates`, top, { judged: true })}
    ${list(state, "Bottom", bottom)}
    <section>
      <h2>Each weighting</h2>
      <div class="halves">${weightingPlot(ours, top.distribution, styles)}${other ? weightingPlot(versus, other.distribution, styles) : nothing}</div>
      <h2>Each metric</h2>
      ${metricPlots(top.distribution, styles)}
    </section>
  `;
  return html`
    ${top.notes?.map((note) => notice(note))}
    <div class="split">
      <div>${top.items.length ? lists() : notice("There is nothing left to rank.")}</div>
      <div class="side">${controls(state)}${aside}${rejected(state)}</div>
    </div>
  `;
}
