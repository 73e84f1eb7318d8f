// The placements in the tree that are most doubtful and most used, each to accept or move in one click.

import { get } from "../api.js";
import { html, nothing } from "../vendor/lit-html.js";
import { correctConcept } from "./corrections.js";
import { counted, icon, link } from "./text.js";

const [SHOWN, OTHERS] = [8, 3];

function line({ id, name, parent_name, mentions, others }) {
  const move = (other) => html`<button class="small" aria-label="Move ${name} under ${other.name}"
    @click=${() => correctConcept({ concept: id, action: "move", to: other.id })}>${icon("chevron-right")}${other.name}</button>`;
  return html`<li>
    <strong>${link("concept", id, name)}</strong> under ${parent_name} <span class="quiet">${counted(mentions, "mention")}</span>
    <div class="actions">
      <button class="small" aria-label="Accept ${name} under ${parent_name}" @click=${() => correctConcept({ concept: id, action: "accept" })}>${icon("check")}Accept</button>
      ${others.slice(0, OTHERS).map(move)}
    </div>
  </li>`;
}

export async function doubtList() {
  const doubts = await get("tree/doubts", { top: SHOWN });
  if (!doubts.length) return nothing;
  return html`<section class="card doubts">
    <h2>Placements to check</h2>
    <p class="quiet">The most doubtful of the much used. Accept one, or choose its parent. Its report can move it anywhere.</p>
    <ul class="plain">${doubts.map(line)}</ul>
  </section>`;
}
