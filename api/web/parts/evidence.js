// What reviews say: counts that open them, quotes, and a reason or caveat as a whole.

import { nameOf } from "../names.js";
import { saved } from "./table.js";
import { html, nothing } from "../vendor/lit-html.js";
import { misreadButton } from "./corrections.js";
import { author, count, link, reviewsLink } from "./text.js";

const VERDICTS = { thin: "few reviews", mixed: "opinion is mixed" };

export function quote({ text, start, end, user, path, review, term }, side, item) {
  const letters = [...text]; // the offsets count code points
  const part = (from, until) => letters.slice(from, until).join("");
  return html`<blockquote class=${side}>
    <q>${part(0, start)}<mark>${part(start, end)}</mark>${part(end)}</q>
    <span class="quiet">${author(user)} · <span class="path">${path.map(nameOf).join(" › ")}</span> ${item ? misreadButton({ item, review, user, term, start, quote: text }) : nothing}</span>
  </blockquote>`;
}

export function quotesOf({ praise, criticism }, item) {
  return [praise.map((each) => quote(each, "praise", item)), criticism.map((each) => quote(each, "criticism", item))];
}

export function balance({ praised, criticised }, filter, most = praised + criticised) {
  const width = (value) => `width: ${(100 * value) / (most || 1)}%`;
  return html`<span class="balance">
    <span class="track" role="img" aria-label="praised ${praised}, criticised ${criticised}">
      <span class="praise" style=${width(praised)}></span><span class="criticism" style=${width(criticised)}></span>
    </span>
    <span class="figures">
      ${reviewsLink({ ...filter, polarity: 1 }, praised, `+${count(praised)}`)} ${reviewsLink({ ...filter, polarity: -1 }, criticised, `−${count(criticised)}`)}
    </span>
  </span>`;
}

export const verdictOf = ({ verdict }) => VERDICTS[verdict];
export const verdictTag = (found) => (verdictOf(found) ? html`<span class="tag">${verdictOf(found)}</span>` : nothing);

// A key point's concept stands before it, unless its own words begin that name.
export const pointLabel = ({ text, about }) => (!about || text.toLowerCase().includes(about.slice(0, 4).toLowerCase()) ? text : `${about}: ${text}`);

export const KEY_POINTS = saved("Key points", ({ phrases }) => phrases.map((each) => `${pointLabel(each)} (${each.reviews})`).join(", "));

export function keyPoints(phrases, item) {
  const point = (each) => html`<span class="tag">${pointLabel(each)} ${reviewsLink({ item, phrase: each.id }, each.reviews)}</span>`;
  return phrases.length ? html`<p class="phrases">${phrases.map(point)}</p>` : nothing;
}

function beside({ apart }) {
  if (!apart) return nothing;
  const rivals = `${count(apart.rivals_praised)} of their ${count(apart.rivals_reviews)} reviews`;
  return html`<p class="sentence">${apart.text} <span class="quiet">(${rivals})</span>.</p>`;
}

export function finding(found, side, { user, item }, extra = nothing) {
  const theirs = found.raised ? reviewsLink({ user, concept: found.id }, found.raised, "This user's reviews") : nothing;
  return html`<article class="finding ${side}">
    <div class="row"><h3>${link("concept", found.id, found.name)} ${verdictTag(found)}</h3>${balance(found, { item, concept: found.id })}${extra}</div>
    ${keyPoints(found.phrases, item)}
    <p class="sentence">${found.text.replace(/\.?$/, ".")}${found.supported === false ? html` <strong>Not backed by reviews.</strong>` : nothing} <span class="quiet">${theirs}</span></p>
    ${beside(found)}
    ${found.because_text ? html`<p class="quiet sentence">${found.because_text}.</p>` : nothing}
    ${found.quotes.map((each) => quote(each, side, item))}
  </article>`;
}
