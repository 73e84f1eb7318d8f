// What a list of products and a list of pages share: bars, thumbs, the bottom, and a second weighting.

import { change } from "../address.js";
import { call, get, store } from "../api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { barScale, partsTable, stackedBar, styled } from "./metrics.js";
import { metricPlots, weightingPlot } from "./plots.js";
import { csvButton, decimal } from "./table.js";
import { count, fixed, icon, notice } from "./text.js";
import { weightControls } from "./weights.js";

const PLOTTED = 400;
const SAID = { up: "Thumbs up for", down: "Not shown again:", undo: "Took back the thumb for" };

// Its Undo brings back the verdicts that it replaced.
function judge({ own: { user, known }, kind, top }, verdict, { id, name = id }) {
  const send = (given) => call("POST", "feedback", { preset: top?.preset, new_user: !known }, { user, kind, shown: given.shown, corpus: given.corpus, [given.verdict]: [id] });
  const give = async () => {
    const earlier = (await get("feedback", { user, kind })).filter((each) => each.id === id);
    await send({ verdict, shown: top?.items.map((each) => each.id), corpus: top?.corpus });
    return earlier;
  };
  const restore = (earlier) => async () => {
    for (const each of [{ verdict: "undo" }, ...earlier.toReversed()]) await send(each);
  };
  const said = `${SAID[verdict]} ${name}.`;
  return store(give, said, { undo: (earlier) => store(restore(earlier), `Undone: ${said}`) });
}

function thumbs(state, entry) {
  if (!state.own) return nothing;
  const given = state.verdicts.find(({ id }) => id === entry.id)?.verdict;
  const thumb = (verdict) => html`<button class="small" aria-label="Thumbs ${verdict}: ${entry.name ?? entry.id}"
    aria-pressed=${given === verdict} @click=${() => judge(state, given === verdict ? "undo" : verdict, entry)}>${icon(`thumbs-${verdict}`)}</button>`;
  return [thumb("up"), thumb("down")];
}

function rejected(state) {
  const entries = [...new Map(state.verdicts.filter(({ verdict }) => verdict === "down").map((each) => [each.id, each])).values()];
  const line = (entry) => html`<li class="row"><span>${entry.name}</span>
    <button class="small" aria-label="Show ${entry.name} again" @click=${() => judge(state, "undo", entry)}>${icon("undo-2")}Show again</button></li>`;
  return entries.length ? html`<section class="card"><h2>Turned down</h2><ul class="plain">${entries.map(line)}</ul></section>` : nothing;
}

// Storing anything makes a user, and an unknown one is most often mistyped.
function stranger(user) {
  return html`<p class="notice">${icon("info")}<span>There is no user “${user}”. Check the spelling.</span>
    <button class="small" @click=${() => change({ new: user })}>${icon("plus")}Store thumbs for a new user</button></p>`;
}

function list(state, title, answer, { judged = false, against = null } = {}) {
  const { styles, heading, describe, described } = state;
  const scale = barScale(answer.items);
  const placeOf = (entry) => (answer.bottom ? answer.candidates - answer.items.indexOf(entry) : answer.items.indexOf(entry) + 1);
  const columns = [
    { label: "Place", value: placeOf },
    { label: "Id", value: ({ id }) => id },
    { label: "Name", value: ({ id, name }) => name ?? id },
    decimal("Score", ({ score }) => score),
    ...Object.keys(answer.items[0].metrics).map((name) => decimal(styles.get(name).label, ({ metrics }) => metrics[name].contribution, 3)),
    ...(against ? [{ label: "Place in the other list", value: (entry) => otherPlace(entry) || null }] : described),
  ];
  const otherPlace = (entry) => against.items.findIndex(({ id }) => id === entry.id) + 1;
  const elsewhere = (entry) => html`<span class="tag">${otherPlace(entry) ? `other: ${otherPlace(entry)}` : "only here"}</span>`;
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
    ${answer.bottom && answer.eligible > answer.candidates ? html`<p class="quiet">A first pass chose them from ${count(answer.eligible)} items.</p>` : nothing}
    <ol class="entries">${answer.items.map(line)}</ol>
  </section>`;
}

// `heading` and `describe` draw an entry, and the columns `described` save it. `brief` is added to the query of the lists that need no reasons.
export async function ranking({ path, kind, params, request, brief = {}, heading, describe, described = [], aside = nothing }) {
  const [user, versus] = [params.get("user"), params.get("versus")];
  let refusal = null;
  const listed = (more) =>
    get(path, { ...request, ...more }).catch((error) => {
      if (error.code !== "bad_input") throw error;
      refusal = error.message;
    });
  const [choices, top, bottom, other, verdicts, weights] = await Promise.all([
    get(`${path}/choices`),
    listed({ sample: PLOTTED }),
    listed({ ...brief, bottom: true }),
    versus && listed({ ...brief, sample: PLOTTED, preset: versus, weight: [], normalisation: null }),
    user ? get("feedback", { user, kind }) : [],
    user && get("weights", { user, kind }),
  ]);
  const styles = styled(choices.metrics);
  const own = weights && (weights.known || params.get("new") === user) ? weights : null;
  const used = top ?? { weights: {}, preset: params.get("preset") ?? own?.kept?.preset, normalisation: params.get("normalisation"), diversity: params.get("diversity") };
  const state = { params, kind, choices, styles, top, used, own, verdicts, heading, describe, described };
  const ours = params.has("weight") || (own?.kept && !params.has("preset")) ? "your weights" : used.preset;
  const best = () => html`
    ${other
      ? html`<div class="halves">
          ${list(state, `Top by ${ours}`, top, { judged: true, against: other })} ${list(state, `Beside it: ${versus}`, other, { against: top })}
        </div>`
      : list(state, `Top of ${count(top.candidates)} candidates`, top, { judged: true })}
  `;
  const rest = () => html`
    ${list(state, `Bottom of the ${count(top.candidates)} candidates`, bottom)}
    <section>
      <h2>Each weighting</h2>
      <div class="halves">${weightingPlot(ours, top.distribution, styles)}${other ? weightingPlot(versus, other.distribution, styles) : nothing}</div>
      <h2>Each metric, over all ${count(top.candidates)} candidates</h2>
      ${metricPlots(top.distribution, styles)}
    </section>
  `;
  return html`
    ${user && !own ? stranger(user) : nothing} ${top?.notes?.map((note) => notice(note))}
    <div class="split">
      <div>${refusal ? notice(refusal, "alert") : top.items.length ? best() : notice("There is nothing left to rank.")}</div>
      <div class="side">${weightControls(state)}${aside}${rejected(state)}</div>
      <div>${!refusal && top.items.length ? rest() : nothing}</div>
    </div>
  `;
}
