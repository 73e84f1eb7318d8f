import { change, picked } from "../address.js";
import { get } from "../api.js";
import { itemName } from "../names.js";
import { alertList } from "../parts/alerts.js";
import { ask, choice, field, picker } from "../parts/forms.js";
import { decimal, table } from "../parts/table.js";
import { link, notice, percent, reviewCount, reviewsLink } from "../parts/text.js";
import { periodName, trendPlot } from "../parts/trend_plot.js";
import { html, nothing } from "../vendor/lit-html.js";

const ALERTS = 50;

function columns({ by, periods }, filter) {
  const dates = ({ start, end }) => ({ since: start, until: end });
  const side = (label, key, share, polarity) => [
    { label, value: (row) => row[key], show: (row) => reviewsLink({ ...filter, ...dates(row), polarity }, row[key]), number: true },
    {
      label: "Share",
      number: true,
      show: ({ [share]: own }) => (own ? html`${percent(own.share)} <span class="quiet interval">${Math.round(100 * own.low)}–${percent(own.high)}</span>` : nothing),
    },
    ...["share", "low", "high"].map((part) => ({ label: `${label}, ${part} in %`, value: (row) => row[share] && Math.round(100 * row[share][part]), saved: true })),
  ];
  return [
    { label: "Period", value: (row) => periodName(by, row) },
    { label: "Reviews", value: ({ reviews }) => reviews, show: (row) => reviewsLink({ ...filter, concept: null, ...dates(row) }, row.reviews), number: true },
    ...side("Praised", "praised", "praise", 1),
    ...side("Criticised", "criticised", "criticism", -1),
    ...(periods.some(({ mean_rating }) => mean_rating !== null) ? [decimal("Rating", ({ mean_rating }) => mean_rating, 1)] : []),
  ];
}

async function load(params) {
  const [scope, by] = [picked(params, ["item", "category"]), params.get("by") ?? "quarter"];
  const [trend, alerts] = await Promise.all([
    get("trends", { ...scope, ...picked(params, ["concept", "since"]), by }),
    get("alerts", { ...scope, top: ALERTS }),
  ]);
  if (!trend.periods.length) return notice("None of these reviews has a date.");
  const [filter, name] = [{ ...scope, concept: params.get("concept") && trend.concept }, params.get("concept") ? trend.name : "on the whole"];
  const where = trend.item ? link("item", trend.item, await itemName(trend.item)) : (trend.category ?? "all items");
  return html`
    <div class="row">
      <p class="lead">${params.get("concept") ? link("concept", trend.concept, trend.name) : "All concepts"}, for ${where}</p>
      <div class="settings">${choice("By", by, [["quarter", "quarter"], ["month", "month"]], (chosen) => change({ by: chosen }))}</div>
    </div>
    ${trendPlot({ ...trend, name }, filter)}
    ${trend.undated ? html`<p class="quiet">Left out for want of a date: ${reviewCount({ ...scope, undated: true }, trend.undated)}.</p>` : nothing}
    ${alertList(alerts)}
    <div class="tall">${table("Period by period", columns(trend, filter), trend.periods.toReversed())}</div>
  `;
}

const form = (params) =>
  ask(
    picker("Item", "item", params.get("item"), { optional: true }),
    field("Or category", "category", params.get("category")),
    picker("Concept", "concept", params.get("concept"), { optional: true }),
    field("Since", "since", params.get("since"), { type: "date" }),
  );

export default { label: "Trends", title: "Trends and alerts", icon: "chart-line", carries: ["item", "concept"], form, load };
