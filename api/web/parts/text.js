// Small pieces of text. lit-html escapes every value, so names and reviews stay text.

import { to } from "../address.js";
import { hasThumbs } from "../names.js";
import { html, nothing } from "../vendor/lit-html.js";

export const count = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const fixed = (value, digits = 2) => (Math.abs(value) < 0.5 / 10 ** digits ? 0 : value).toFixed(digits);

export function icon(name) {
  return html`<svg class="icon" aria-hidden="true"><use href="web/vendor/lucide.svg#${name}"></use></svg>`;
}

// The API's messages put commands in backticks.
export function notice(text, role = "status") {
  const parts = text.split("`").map((part, place) => (place % 2 ? html`<code>${part}</code>` : part));
  return html`<p class="notice ${role}" role=${role}>${icon(role === "alert" ? "triangle-alert" : "info")}<span>${parts}</span></p>`;
}

const DESTINATIONS = {
  user: (user) => to("profile", { user }),
  item: (item) => to("item", { item }),
  concept: (concept) => to("concept", { concept }),
  page: (page) => to("similar", { page }),
};

export const addressOf = (kind, id) => DESTINATIONS[kind](id);
export const link = (kind, id, name = id) => html`<a href=${addressOf(kind, id)}>${name}</a>`;
export const action = (address, name, label, size = "") => html`<a class="button ${size}" href=${address}>${icon(name)}${label}</a>`;

export const browserLogin = html`<code>whytree browse</code> prints the login for Neo4j Browser.`;

const priced = (price) => price.toLocaleString("en", { minimumFractionDigits: Number.isInteger(price) ? 0 : 2 });
export const priceTag = (price) => (price === null ? nothing : html`<span class="tag">price ${priced(price)}</span>`);

export const percent = (share) => `${Math.round(100 * share)}%`;
export const day = (seconds) => d3.utcFormat("%-d %b %Y")(new Date(1000 * seconds));

// A workspace, an item or a review may have no stars.
export function stars(rating, after = "") {
  if (rating === null) return nothing;
  return html`<span class="rating">${hasThumbs() ? [icon("thumbs-up"), percent(rating)] : [icon("star"), fixed(rating, 1)]} ${after}</span>`;
}

export const ownRating = (rating) => (hasThumbs() && rating !== null ? html`<span class="tag">thumbs ${rating ? "up" : "down"}</span>` : stars(rating));
export const author = (user) => link("user", user, user.startsWith("guest:") ? "a guest" : user);

// A count opens its reviews. `filter` is the query of /v1/reviews whose total it is.
export function reviewsLink(filter, number, text = count(number)) {
  return number ? html`<a class="count" href=${to("reviews", filter)} title="Read ${counted(number, "review")}">${text}</a>` : html`<span>${text}</span>`;
}

export const reviewCount = (filter, number) => reviewsLink(filter, number, counted(number, "review"));
