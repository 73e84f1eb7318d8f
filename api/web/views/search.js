import { get } from "../api.js";
import { table } from "../parts/table.js";
import { link } from "../parts/text.js";

const COLUMNS = [
  { label: "Name", value: ({ name }) => name, show: ({ kind, id, name }) => link(kind, id, name) },
  { label: "Kind", value: ({ kind }) => kind },
  { label: "Id", value: ({ id }) => id },
];

async function load(params) {
  const q = params.get("q")?.trim();
  return table("Matches", COLUMNS, q ? await get("search", { q, top: 20 }) : [], "Nothing has such a name.");
}

export default { label: "Search", title: "Search", load };
