// The controls for how an uploaded file is read. They are kept in the address.

import { change } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { choice, field } from "./forms.js";

const AS_IT_SEEMS = ["", "as it seems"];
const DATE_ORDERS = [AS_IT_SEEMS, ["dmy", "day first"], ["mdy", "month first"], ["ymd", "year first"]];
const ENCODINGS = Object.entries({
  cp1252: "Western", cp1250: "Central European", cp1251: "Cyrillic", cp1253: "Greek", cp1254: "Turkish", cp1255: "Hebrew", cp1256: "Arabic",
  cp1257: "Baltic", cp874: "Thai", cp932: "Japanese", gb18030: "Chinese", big5: "Chinese", cp949: "Korean", "mac-roman": "old Mac", "utf-16": "Unicode",
}).map(([name, script]) => [name, `${name}, ${script}`]);
const MAIN_FIELDS = ["item", "text", "user", "rating", "time", "items.item", "items.name", "items.categories", "items.price"];
const LABELS = {
  item: "One item for all", encoding: "Encoding", "date-order": "Dates", scale: "Rating scale", sheet: "Sheet", where: "Only rows with",
  "skip-bad-rows": "Skip rows that cannot be read", reader: "Reader", items: "A file of items",
};

const labelOf = (name) => name.replace("items.item", "items.id").replace("items.", "item's ").replaceAll("_", " ");

// The server's messages name the command line's options.
export function namingControls(message) {
  return message
    .replace(/ \((--dry-run|by position)[^)]*\)/g, "")
    .replace(/`(--[^`]*)`/g, (_, option) => option.replace(/=$/, "=none"))
    .replace(/\bitems\.\w+(?==)/g, labelOf)
    .replace(/(\. )?--columns( FIELD=COLUMN)?/g, (_, stop) => (stop ? ". The column choice" : "the column choice"))
    .replace(/--([a-z-]+)( ID| COLUMN=VALUE)?/g, (whole, option) => (option in LABELS ? `“${LABELS[option]}”` : whole));
}

// The name before the first "=", and all after it.
const pairs = (settings) => Object.fromEntries(settings.map((each) => each.match(/^([^=]*)=?(.*)$/s).slice(1)));

export function readingOf(params) {
  const scale = ["lowest", "highest"].map((name) => params.get(name));
  return {
    items: params.get("items"),
    columns: pairs(params.getAll("column")),
    where: pairs(params.getAll("where")),
    scale: scale.includes(null) ? null : scale,
    skip_bad_rows: params.has("skip"),
    ...Object.fromEntries(["item", "encoding", "date_order", "sheet"].filter((name) => params.has(name)).map((name) => [name, params.get(name)])),
  };
}

// `found` is from field to column. The fields of an items file have a prefix.
export function columnControls(params, { header, fields, found }, prefix = "") {
  const given = readingOf(params).columns;
  const control = (name) => {
    const choose = (value) => change({ column: (now) => [...now.filter((each) => !each.startsWith(`${prefix}${name}=`)), `${prefix}${name}=${value}`] });
    return choice(labelOf(prefix + name), given[prefix + name] ?? found[name] ?? "", [["", "none"], ...header.map((each) => [each, each])], choose);
  };
  const isMain = d3.group(fields, (name) => MAIN_FIELDS.includes(prefix + name) || name in found);
  if (!header.length) return nothing;
  return html`<div class="settings columns">${isMain.get(true).map(control)}</div>
    <details><summary>Other columns</summary><div class="settings columns">${isMain.get(false)?.map(control)}</div></details>`;
}

export function readingControls(params) {
  const set = (name) => (value) => change({ [name]: value });
  const typed = (label, name, placeholder, type) => field(label, name, params.get(name), { placeholder, type, changed: set(name) });
  return html`<div class="settings columns">
      ${choice(LABELS.encoding, params.get("encoding") ?? "", [AS_IT_SEEMS, ...ENCODINGS], set("encoding"))}
      ${choice(LABELS["date-order"], params.get("date_order") ?? "", DATE_ORDERS, set("date_order"))}
      ${typed(LABELS.item, "item", "Its name")} ${typed(LABELS.sheet, "sheet", "Of a workbook")} ${typed(LABELS.where, "where", "column=value")}
      ${typed(`${LABELS.scale} from`, "lowest", "as it seems", "number")} ${typed(`${LABELS.scale} to`, "highest", "as it seems", "number")}
    </div>
    <label><input type="checkbox" .checked=${params.has("skip")} @change=${({ target }) => change({ skip: target.checked ? 1 : null })} /> ${LABELS["skip-bad-rows"]}</label>`;
}
