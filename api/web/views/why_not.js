import { to } from "../address.js";
import { get } from "../api.js";
import { chips } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { badge, styled } from "../parts/metrics.js";
import { table } from "../parts/table.js";
import { action, finding, fixed, notice } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const [LISTED, ASKED, OFFERED] = [10, 30, 4];

async function nearMisses(user, interest) {
  const missed = (await get("recommendations", { user, interest, top: ASKED, reasons: 0 })).items.slice(LISTED);
  if (!missed.length) return notice("Name an item to see where it stands.");
  const offered = new Set([...missed.slice(0, OFFERED), ...missed.slice(-OFFERED)]);
  return html`<p class="quiet">Or start from one that missed the top ten.</p>
    ${chips([...offered].map(({ id, name }) => [to("why-not", { user, item: id, interest }), name]))}`;
}

async function load(params) {
  const [user, item, interest] = [params.get("user"), params.get("item"), params.getAll("interest")];
  if (!item) return nearMisses(user, interest);
  const [answer, choices] = await Promise.all([get("why-not", { user, item, interest }), get("recommendations/choices")]);
  const styles = styled(choices.metrics);
  const decimal = (label, key) => ({ label, value: (row) => row[key], show: (row) => fixed(row[key]), number: true });
  const columns = [
    { label: "Metric", value: ({ label }) => label, show: ({ metric }) => badge(styles.get(metric)) },
    decimal("This item", "contribution"),
    decimal("The top ten", "listed"),
    decimal("Gap", "gap"),
  ];
  return html`
    <section class="card verdict">
      <p class="lead">${answer.summary}</p>
      <p>It scores ${fixed(answer.score)}${answer.needed === null ? "" : `, and the list goes down to ${fixed(answer.needed)}`}.</p>
      ${answer.personal ? nothing : notice("Not personal: there is no history for this user.")}
      <div class="actions">
        ${action(to("explain", { user, item, interest }), "message-square-quote", "What speaks for it")}
        ${action(to("recommend", { user, interest }), "list-ordered", "What is shown")}
      </div>
    </section>
    <div class="halves">
      <section>
        <h2>Where it fails this user</h2>
        ${answer.failures.length ? answer.failures.map((each) => finding(each, "criticism")) : html`<p class="quiet">On nothing that they raise.</p>`}
      </section>
      ${table("What held it back", columns, answer.held_back_by, "Nothing did.")}
    </div>
  `;
}

const form = (params) => ask(picker("User", "user", params.get("user"), { optional: true }), picker("Item", "item", params.get("item")));

export default { label: "Why not", title: "Why not this item", icon: "circle-help", carries: ["user", "interest"], form, load };
