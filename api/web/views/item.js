import { change, to } from "../address.js";
import { get } from "../api.js";
import { hasThumbs, nameOf } from "../names.js";
import { alertList } from "../parts/alerts.js";
import { correctionList } from "../parts/corrections.js";
import { balance, KEY_POINTS, keyPoints, quote } from "../parts/evidence.js";
import { examples } from "../parts/examples.js";
import { ask, choice, picker } from "../parts/forms.js";
import { csvButton, decimal, quoted, SAID, saved, table } from "../parts/table.js";
import { action, counted, fixed, link, reviewCount, reviewsLink, stars } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const FEWEST_VERDICTS = 5; // below this, a lead over the peers is mostly chance
const [ROWS_AT_FIRST, FIXES] = [30, 4];
const DEPTHS = [["", "the most judged"], ["1", "the top level"], ["2", "two levels"], ["3", "three levels"], ["99", "every level"]];

const pointsOf = (row) => (row.lead === null ? null : Math.round(100 * row.lead) || 0);

function lead(row) {
  const points = pointsOf(row);
  if (points === null) return nothing;
  const tone = row.praised + row.criticised < FEWEST_VERDICTS || Math.abs(points) < 5 ? "quiet" : points > 0 ? "good" : "bad";
  return html`<span class="points ${tone}">${points && d3.format("+d")(points)}</span>`;
}

const FIX_COLUMNS = [
  saved("Place", (_, place) => place + 1),
  saved("Concept", ({ name }) => name),
  saved("Parent", ({ path }) => nameOf(path.at(-2))),
  decimal("Cost to the mean rating", ({ cost }) => cost),
  decimal("Cost, at least", ({ cost_low }) => cost_low),
  decimal("Cost, at most", ({ cost_high }) => cost_high),
  ...SAID,
  KEY_POINTS,
  saved("Complaints beneath it", ({ parts }) => parts.map(({ name, criticised }) => `${name} ${criticised}`).join(", ")),
  saved("In their words", ({ quotes }) => quoted(quotes)),
];

function fixCard(fix, place, item) {
  const [figure, unit] = hasThumbs() ? [d3.format(".0%"), "of the thumbs"] : [fixed, "stars"];
  const part = ({ id, name, criticised }) => html`<span>${name} ${reviewsLink({ item, concept: id, polarity: -1 }, criticised)}</span>`;
  return html`<article class="finding criticism">
    <div class="row"><h3>${place + 1}. ${link("concept", fix.id, fix.name)}</h3>${balance(fix, { item, concept: fix.id })}</div>
    ${keyPoints(fix.phrases, item)}
    ${fix.cost === null ? nothing : html`<p>Costs <strong>${figure(fix.cost)} ${unit}</strong> <span class="quiet">(${figure(fix.cost_low)} to ${figure(fix.cost_high)})</span></p>`}
    ${fix.parts.length ? html`<p class="quiet parts">Complaints beneath it: ${fix.parts.map(part)}</p>` : nothing}
    ${fix.quotes.map((each) => quote(each, "criticism", item))}
  </article>`;
}

// With all that lies above them, so that they still make a tree.
function mostJudged(concepts) {
  const kept = new Set(d3.sort(concepts, ({ praised, criticised }) => -praised - criticised).slice(0, ROWS_AT_FIRST).map(({ id }) => id));
  for (const { id, parent } of concepts.toReversed()) if (kept.has(id)) kept.add(parent);
  return concepts.filter(({ id }) => kept.has(id));
}

function rolledUp({ item, category, concepts }, params) {
  const depth = params.get("depth") ?? "";
  const rows = depth ? concepts.filter((each) => each.depth < +depth) : mostJudged(concepts);
  const most = d3.max(concepts, ({ praised, criticised }) => praised + criticised);
  const inner = new Set(rows.map(({ parent }) => parent));
  const name = (row) => html`<span class="indented ${inner.has(row.id) ? "inner" : ""}" style="--depth: ${row.depth}">${link("concept", row.id, row.name)}</span>`;
  const side = (row) => ((row.criticised > row.praised && row.criticism.length) || !row.praise.length ? "criticism" : "praise");
  const words = (row) => row[side(row)].map((each) => quote(each, side(row), item));
  const peers = (row) => balance({ praised: row.peers_praised, criticised: row.peers_criticised }, { category, without: item, concept: row.id });
  const columns = [
    { label: "Concept", value: (row) => row.name, show: name },
    saved("Parent", ({ parent }) => nameOf(parent)),
    { label: "Praise and criticism", show: (row) => balance(row, { item, concept: row.id }, most) },
    ...SAID,
    { label: "Its peers", show: (row) => html`<span class="bare">${peers(row)}</span>` },
    saved("Peers praised", (row) => row.peers_praised),
    saved("Peers criticised", (row) => row.peers_criticised),
    { label: "Share of praise against peers, in points", value: pointsOf, show: lead, number: true },
    { label: "In their words", value: (row) => quoted(row[side(row)]), show: words },
  ];
  return html`<div class="stacking report">
    ${table("Rolled up the tree", columns, rows, "Its reviews judge no feature.", choice("Show", depth, DEPTHS, (chosen) => change({ depth: chosen })))}
  </div>`;
}

async function load(params) {
  const [user, item] = [params.get("user"), params.get("item")];
  if (!item) return examples("item");
  const [report, { summary, fixes }, alerts, corrections] = await Promise.all([
    get("reports/item", { item }),
    get("fixes", { item, top: FIXES, quotes: 1 }),
    get("alerts", { item }),
    correctionList(item),
  ]);
  return html`
    <section class="card verdict">
      <div class="row"><h2>${report.name}</h2>${stars(report.mean_rating)}<span>${reviewCount({ item }, report.reviews)}</span></div>
      ${keyPoints(report.praise_points, item)}
      <div class="criticism">${keyPoints(report.criticism_points, item)}</div>
      <p class="lead">${summary}</p>
      <p>${report.sentence} <span class="quiet">Its peers are ${counted(report.peers, "other item")} in ${report.category ?? "the workspace"}.</span></p>
      <div class="actions">
        ${action(to("trends", { item }), "chart-line", "Trends")} ${action(to("rivals", { item }), "swords", "Rivals")}
        ${action(to("explain", { user, item }), "message-square-quote", "Why it suits a user")}
      </div>
    </section>
    ${fixes.length
      ? html`<section>
          <div class="row"><h2>What to fix first</h2>${csvButton("fixes", FIX_COLUMNS, fixes)}</div>
          <div class="cards">${fixes.map((fix, place) => fixCard(fix, place, item))}</div>
        </section>`
      : nothing}
    ${alerts.total ? alertList(alerts) : nothing} ${rolledUp(report, params)} ${corrections}
  `;
}

const form = (params) => ask(picker("Item", "item", params.get("item")));

export default { label: "Item", title: "Item report", icon: "clipboard-list", carries: ["user", "item"], form, load };
