// Asking for users, items, concepts and pages by name.

import { change, current, SUBJECTS } from "../address.js";
import { get } from "../api.js";
import { distinctName, itemName, nameOf } from "../names.js";
import { html, nothing, render } from "../vendor/lit-html.js";

const [SUGGEST_AFTER_MS, SUGGESTED] = [150, 12];
let waiting;

function suggest({ target }) {
  clearTimeout(waiting);
  waiting = setTimeout(async () => {
    const found = target.value.trim() ? await matches(target) : [];
    render(found.map(({ id, name }) => html`<option value=${id}>${name}</option>`), target.list);
  }, SUGGEST_AFTER_MS);
}

// What is wrong with a failed search shows when the view itself is loaded.
const matches = (input) => get("search", { q: input.value, kind: input.dataset.kind, top: SUGGESTED }).catch(() => []);

// What the typed text may stand for: an id, a whole name, or part of the names of some items or concepts.
async function meanings(input) {
  const typed = input.value.trim();
  if (input.named?.name === input.value) return [input.named];
  const found = typed && ["item", "concept"].includes(input.dataset.kind) ? await matches(input) : [];
  if (!found.length || found.some(({ id }) => id === typed)) return [{ id: typed }];
  const named = found.filter(({ name }) => name.toLowerCase() === typed.toLowerCase());
  return named.length ? named : found;
}

function offer(input, found) {
  const choose = (id) => () => {
    input.value = id;
    input.form.requestSubmit();
  };
  return html`<p class="quiet">Which “${input.value.trim()}”?${found.length === SUGGESTED ? " Type more of its name if it is not here." : ""}</p>
    ${found.map(({ id, name }) => html`<button type="button" class="small" @click=${choose(id)}>${distinctName({ id, name }, found)}</button>`)}`;
}

// A submitted form's values, or null while it asks which of several is meant.
export async function valuesOf(event) {
  event.preventDefault();
  const [values, which] = [{}, event.target.querySelector(".which")];
  for (const input of event.target.querySelectorAll("[name]")) {
    const found = await meanings(input);
    if (found.length > 1) {
      render(offer(input, found), which);
      return null;
    }
    (values[input.name] ??= []).push(found[0].id);
  }
  render(null, which);
  return values;
}

async function submit(event) {
  const values = await valuesOf(event);
  if (!values) return;
  const { params } = current();
  const left = Object.keys(SUBJECTS).filter((name) => params.has(name) && name in values && values[name][0] !== params.get(name));
  const dropped = ["next", "undated", ...left.flatMap((name) => SUBJECTS[name])];
  change({ ...Object.fromEntries(dropped.map((name) => [name, null])), ...values });
}

export const closeQuestions = () => document.querySelectorAll(".which").forEach((which) => render(null, which));

// lit-html sets a string only if it differs from the last one that it set, whatever was typed since. An object it always sets.
export const live = (value) => Object(String(value ?? ""));

export function picker(label, kind, value, { name = kind, optional = false } = {}) {
  const list = `${label.replace(/\W/g, "")}-options`;
  return html`<label>${label}
    <input name=${name} data-kind=${kind} list=${list} .value=${live(value)} ?required=${!optional}
      placeholder=${optional ? "Optional" : "Part of a name"} autocomplete="off" @input=${suggest} />
    <datalist id=${list}></datalist>
  </label>`;
}

// Puts names in the place of the ids that the address gave.
export function nameBoxes() {
  document.querySelectorAll("[data-kind=item], [data-kind=concept]").forEach(async (input) => {
    const id = input.value;
    const name = id && (await (input.dataset.kind === "item" ? itemName : nameOf)(id));
    if (input.value === id) Object.assign(input, { value: name, named: { id, name } });
  });
}

export function field(label, name, value, { type = "text", placeholder = "Optional", wide = false, changed = null } = {}) {
  return html`<label class=${wide ? "wide" : ""}>${label}
    <input name=${name} type=${type} step="any" placeholder=${placeholder} .value=${live(value)} @change=${({ target }) => changed?.(target.value.trim())} />
  </label>`;
}

export function ask(...pickers) {
  return html`<form class="ask" autocomplete="off" @submit=${submit}>
    ${pickers}<button class="primary">Show</button><div class="which" role="status"></div>
  </form>`;
}

export function choice(label, value, options, chosen, name = nothing) {
  return html`<label>${label}
    <select name=${name} autocomplete="off" .value=${live(value)} @change=${({ target }) => chosen?.(target.value)}>
      ${options.map(([key, text]) => html`<option value=${key} .selected=${key === value}>${text}</option>`)}
    </select>
  </label>`;
}
