// Tables, each of which downloads as CSV.

import { html } from "../vendor/lit-html.js";
import { fixed, icon } from "./text.js";

// A spreadsheet runs text that starts like a formula. Where it splits lines at semicolons, a cell can start within a text too.
const FORMULA = /^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])|(?<=[;\t\r\n])(?=[ "]*(?:[=@]|[+-]\S))/g;
// It would drop an id's leading zeros or its last digits, or take it for a power of ten.
const NUMBER_LIKE = /^(0\d|\d{12,}$|\d+e[+-]?\d+$)/i;

const cell = (value) => (typeof value === "string" ? value.replace(FORMULA, "'").replace(NUMBER_LIKE, "'$&") : value);

function download(name, columns, rows) {
  const lines = [columns.map(({ label }) => cell(label)), ...rows.map((row, place) => columns.map(({ value }) => cell(value(row, place))))];
  const file = new Blob(["\ufeff", d3.csvFormatRows(lines)], { type: "text/csv" });
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.csv` });
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

export function csvButton(name, columns, rows) {
  return html`<button class="small" aria-label="Download ${name} as CSV" @click=${() => download(name, columns.filter(({ value }) => value), rows)}>
    ${icon("download")}CSV
  </button>`;
}

// A column has a label, a `value` for the file and a `show` for the page. `saved` ones are only in the file.
export function table(title, columns, rows, empty = "There are none.", tools = null) {
  const shown = columns.filter(({ saved }) => !saved);
  const kind = ({ number }) => (number ? "number" : "");
  const line = (row) => html`<tr>${shown.map((each) => html`<td class=${kind(each)} data-label=${each.label}>${(each.show ?? each.value)(row)}</td>`)}</tr>`;
  if (!rows.length) return html`<section><h2>${title}</h2><p class="quiet">${empty}</p></section>`;
  return html`<section>
    <div class="row heading"><h2>${title}</h2>${tools}${columns.some(({ value }) => value) ? csvButton(title.toLowerCase(), columns, rows) : null}</div>
    <div class="scroller" tabindex="0" role="group" aria-label=${title}>
      <table>
        <thead><tr>${shown.map((each) => html`<th class=${kind(each)}>${each.label}</th>`)}</tr></thead>
        <tbody>${rows.map(line)}</tbody>
      </table>
    </div>
  </section>`;
}

// The file holds the figure that the page shows.
export const decimal = (label, of, digits = 2) => ({ label, value: (row) => of(row) && +fixed(of(row), digits), show: (row) => (of(row) === null ? "" : fixed(of(row), digits)), number: true });

export const saved = (label, value) => ({ label, value, saved: true });
export const quoted = (quotes) => quotes.map(({ text }) => text).join("\n");

export const SAID = [saved("Praised", (row) => row.praised), saved("Criticised", (row) => row.criticised)];
export const QUOTED = [saved("Praise", (row) => quoted(row.praise)), saved("Criticism", (row) => quoted(row.criticism))];

// Columns for one of the several items or concepts in a row.
export const about = (name, columns, part) => columns.map(({ label, value }) => saved(`${label.toLowerCase()}: ${name}`, (row) => value(part(row))));
