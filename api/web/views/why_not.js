import { change, LIST_REQUEST, picked, to, WHAT_IF } from "../address.js";
import { get } from "../api.js";
import { finding } from "../parts/evidence.js";
import { chips } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { badge, styled } from "../parts/metrics.js";
import { decimal, table } from "../parts/table.js";
import { action, fixed, icon, link, notice } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const [LISTED, ASKED, OFFERED] = [10, 30, 4];

async function nearMisses(request) {
  const missed = (await get("recommendations", { ...request, top: ASKED, reasons: 0 })).items.slice(LISTED);
  if (!missed.length) return notice("Name an item to see where it stands.");
  const offered = new Set([...missed.slice(0, OFFERED), ...missed.slice(-OFFERED)]);
  return html`<p class="quiet">Or start from one that missed the top ten.</p>
    ${chips([...offered].map(({ id, name }) => [to("why-not", { ...request, item: id }), name]))}`;
}

function settings(params) {
  const set = LIST_REQUEST.filter((name) => !["user", ...WHAT_IF].includes(name) && params.has(name));
  if (!set.length) return nothing;
  return html`<p class="notice">${icon("list-ordered")}<span>For the list with ${set.map((name) => `${name} ${params.getAll(name).join(", ")}`).join("; ")}.</span>
    <button class="small" @click=${() => change(Object.fromEntries(set.map((name) => [name, null])))}>${icon("x")}Clear</button></p>`;
}

async function load(params) {
  const [request, item] = [picked(params, LIST_REQUEST), params.get("item")];
  if (!item) return [settings(params), await nearMisses(request)];
  const [answer, choices] = await Promise.all([get("why-not", { ...request, item }), get("recommendations/choices")]);
  const paid = answer.metrics.diversity?.contribution;
  const styles = styled(choices.metrics);
  const [faults, unjudged] = [true, false].map((judged) => answer.failures.filter(({ criticised }) => criticised > 0 === judged));
  const columns = [
    { label: "Metric", value: ({ label }) => label, show: ({ metric }) => badge(styles.get(metric)) },
    decimal("This item", ({ contribution }) => contribution),
    decimal("The top ten", ({ listed }) => listed),
    decimal("Gap", ({ gap }) => gap),
  ];
  return html`
    ${settings(params)}
    <section class="card verdict">
      <p class="lead">${answer.summary}</p>
      <p>It scores ${fixed(answer.score)}${paid ? ` after paying ${fixed(-paid)} for its likeness to the list` : ""}${answer.needed === null ? "" : `, and the list goes down to ${fixed(answer.needed)}`}.</p>
      ${answer.personal ? nothing : notice("Not personal: there is no history for this user.")}
      <div class="actions">
        ${action(to("explain", { ...request, item }), "message-square-quote", "What speaks for it")}
        ${action(to("recommend", request), "list-ordered", "What is shown")}
      </div>
    </section>
    <div class="halves">
      <section>
        <h2>Where it fails this user</h2>
        ${faults.length ? faults.map((each) => finding(each, "criticism", answer)) : html`<p class="quiet">On nothing that its reviews judge.</p>`}
        ${unjudged.length ? html`<p class="quiet parts">Its reviews are silent on: ${unjudged.map(({ id, name }) => link("concept", id, name))}</p>` : nothing}
      </section>
      ${table("What held it back", columns, answer.held_back_by, "Nothing did.")}
    </div>
  `;
}

const form = (params) => ask(picker("User", "user", params.get("user"), { optional: true }), picker("Item", "item", params.get("item")));

export default { label: "Why not", title: "Why not this item", icon: "circle-help", carries: LIST_REQUEST, form, load };
