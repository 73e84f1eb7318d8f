// Asking for users, items, concepts and pages by name.

import { change } from "../address.js";
import { get } from "../api.js";
import { html, render } from "../vendor/lit-html.js";

const SUGGEST_AFTER_MS = 150;
let waiting;

function suggest({ target }) {
  clearTimeout(waiting);
  waiting = setTimeout(async () => {
    const found = target.value.trim() ? await matches(target) : [];
    render(found.map(({ id, name }) => html`<option value=${id}>${name}</option>`), target.list);
  }, SUGGEST_AFTER_MS);
}

// What is wrong with a failed search shows when the view itself is loaded.
const matches = (input) => get("search", { q: input.value, kind: input.dataset.kind }).catch(() => []);

// A whole name stands for its id, as does part of a name that only one item or concept has.
async function idIn(input) {
  const typed = input.value.trim();
  const found = typed && ["item", "concept"].includes(input.dataset.kind) ? await matches(input) : [];
  const named = found.filter(({ name }) => name.toLowerCase() === typed.toLowerCase());
  const meant = named.length ? named : found;
  return meant.length === 1 && !found.some(({ id }) => id === typed) ? meant[0].id : typed;
}

async function submit(event) {
  event.preventDefault();
  const values = {};
  for (const input of event.target.querySelectorAll("input")) (values[input.name] ??= []).push(await idIn(input));
  change(values);
}

export function picker(label, kind, value, { name = kind, optional = false } = {}) {
  const list = `${label.replace(/\W/g, "")}-options`;
  return html`<label>${label}
    <input name=${name} data-kind=${kind} list=${list} .value=${value ?? ""} ?required=${!optional}
      placeholder=${optional ? "Optional" : "Part of a name"} autocomplete="off" @input=${suggest} />
    <datalist id=${list}></datalist>
  </label>`;
}

export function ask(...pickers) {
  return html`<form class="ask" @submit=${submit}>${pickers}<button class="primary">Show</button></form>`;
}

export function choice(label, value, options, chosen) {
  return html`<label>${label}
    <select @change=${({ target }) => chosen(target.value)}>
      ${options.map(([key, text]) => html`<option value=${key} .selected=${key === value}>${text}</option>`)}
    </select>
  </label>`;
}
