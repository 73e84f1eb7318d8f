import { to } from "../address.js";
import { get } from "../api.js";
import { alertList } from "../parts/alerts.js";
import { chips } from "../parts/examples.js";
import { addressOf, browserLogin, count, icon, notice, reviewsLink } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";
import { reviewsInput, startTraining } from "./load.js";

const ALERTS = 4;
const GROUPS = { user: "Busy reviewers", item: "Much reviewed items", concept: "Common interests", page: "Well linked pages" };

async function load() {
  const { counts, model, synthetic, examples, pairs, browser_url } = await get("overview");
  if (!counts.reviews && !counts.pages) {
    return html`<p class="lead">This workspace is empty. Start with your reviews.</p>
      ${reviewsInput()}<p class="quiet">Or run <code>whytree demo</code> for a sample.</p>`;
  }
  const alerts = model && alertList(await get("alerts", { top: ALERTS }), html`<a href=${to("trends")}>See more</a>`);
  const train = html`<p class="notice">${icon("info")}<span>There is no model yet.</span><button class="small" @click=${startTraining}>Train one</button></p>`;
  const total = ([name, value]) => html`<div><dt>${name}</dt><dd>${name === "reviews" && model ? reviewsLink({}, value) : count(value)}</dd></div>`;
  const question = (address, text) => html`<li><a href=${address}>${text}${icon("chevron-right")}</a></li>`;
  const questions = () => html`<section>
    <h2>Start with a question</h2>
    <ul class="questions">
      ${pairs.map(({ user, item, name }) => question(to("explain", { user, item }), `Why does ${name} suit ${user}?`))}
      ${question(to("item", { item: pairs[0].item }), `What should ${pairs[0].name} fix first?`)}
      ${question(to("rivals", { item: pairs[0].item }), `How does ${pairs[0].name} stand against its rivals?`)}
      ${question(to("recommend", { user: pairs[0].user }), `What should ${pairs[0].user} try next?`)}
      ${question(to("why-not", { user: pairs[0].user }), `Why is ${pairs[0].user} not shown another?`)}
    </ul>
  </section>`;
  const group = ([kind, found]) => html`<section><h2>${GROUPS[kind]}</h2>${chips(found.map(({ id, name }) => [addressOf(kind, id), name]))}</section>`;
  return html`
    ${synthetic ? notice("The demo's reviews, diners and restaurants are synthetic.") : nothing}
    ${counts.reviews && !model ? train : nothing}
    ${alerts}
    <dl class="counts">${Object.entries(counts).filter(([, value]) => value).map(total)}</dl>
    ${model && pairs.length ? questions() : nothing} ${d3.groups(examples, ({ kind }) => kind).map(group)}
    <p class="quiet">
      ${model ? `Model ${model}. ` : ""}<a href="docs">The API</a> and <a href=${browser_url} target="_blank" rel="noreferrer">Neo4j Browser</a> have more.
      ${browserLogin}
    </p>
  `;
}

export default { label: "Overview", title: "Why an item suits a person", icon: "house", load };
