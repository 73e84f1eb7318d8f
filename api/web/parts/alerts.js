// Complaints that have really risen.

import { to } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { quote } from "./evidence.js";
import { action, count, icon, link, percent, reviewsLink } from "./text.js";

const dayBefore = (date) => d3.utcFormat("%Y-%m-%d")(d3.utcDay.offset(new Date(date), -1));
const dateInWords = (date) => d3.utcFormat("%-d %b %Y")(new Date(date));

function alertCard(alert) {
  const { item, concept, since, until } = alert;
  const share = (criticised, reviews, dates) => html`<strong>${percent(criticised / reviews)}</strong>
    (${reviewsLink({ item, concept, polarity: -1, ...dates }, criticised)} of ${reviewsLink({ item, ...dates }, reviews)})`;
  return html`<article class="finding criticism">
    <div class="row">
      <h3>${link("concept", concept, alert.concept_name)} at <span class="subject">${link("item", item, alert.name)}</span></h3>
      ${action(to("trends", { item, concept }), "chart-line", "Trend", "small")}
    </div>
    <p>
      Criticised in ${share(alert.criticised, alert.reviews, { since, until })} of its reviews since ${dateInWords(since)},
      up from ${share(alert.earlier_criticised, alert.earlier_reviews, { until: dayBefore(since) })} before.
    </p>
    ${alert.quotes.map((each) => quote(each, "criticism", item))}
  </article>`;
}

export function alertList({ as_of, watched, total, alerts }, more = nothing) {
  const calm = watched
    ? `No complaint has clearly risen as of ${dateInWords(as_of)}.${watched > 1 ? ` ${count(watched)} items were tested.` : ""} One or two complaints are seldom enough to tell.`
    : as_of ? "No item has enough recent reviews to show a change." : "The reviews have no dates, so nothing can be said to change.";
  if (!total) return html`<p class="notice calm">${icon("bell")}<span><strong>No alerts.</strong> ${calm}</span></p>`;
  return html`<section>
    <h2>Alerts</h2>
    <div class="cards">${alerts.map(alertCard)}</div>
    ${total > alerts.length ? html`<p class="quiet">These are the surest ${alerts.length} of ${count(total)}. ${more}</p>` : nothing}
  </section>`;
}
