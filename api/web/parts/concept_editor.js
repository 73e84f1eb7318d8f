// Moving, merging, renaming and hiding a concept.

import { html, nothing } from "../vendor/lit-html.js";
import { correctConcept } from "./corrections.js";
import { field, picker, valuesOf } from "./forms.js";
import { icon } from "./text.js";

export function conceptEditor({ id, name, path, children }) {
  const form = (action, input, label) => {
    const submit = async (event) => {
      const values = await valuesOf(event);
      const to = values?.to[0];
      // What changes nothing must not be offered an Undo, which would take back an earlier change.
      if (!values || (action === "rename" && to === name)) return;
      correctConcept({ concept: id, to, action: action === "move" && to === path.at(-2) ? "accept" : action });
    };
    return html`<form class="ask" autocomplete="off" @submit=${submit}>${input}<button>${label}</button><div class="which" role="status"></div></form>`;
  };
  const hide = (label, branch) => html`<button @click=${() => correctConcept({ concept: id, action: "hide", branch })}>${icon("eye-off")}${label}</button>`;
  return html`<details class="card">
    <summary>Correct this concept</summary>
    <p class="quiet">Every answer follows at once, and the Tree view can undo it.</p>
    <div class="editor">
      ${form("rename", field("New name", "to", name, { placeholder: "" }), "Rename")}
      ${form("move", picker("New parent", "concept", null, { name: "to" }), "Move")}
      ${form("merge", picker("Same as", "concept", null, { name: "to" }), "Merge")}
    </div>
    <div class="actions">${hide("Hide it", false)}${children.length ? hide("Hide it with all beneath", true) : nothing}</div>
  </details>`;
}
