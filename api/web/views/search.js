import { get } from "../api.js";
import { table } from "../parts/table.js";
import { link, notice } from "../parts/text.js";
import { html } from "../vendor/lit-html.js";

const MOST = 100; // of each kind
const COLUMNS = [
  { label: "Name", value: ({ name }) => name, show: ({ kind, id, name }) => link(kind, id, name) },
  { label: "Kind", value: ({ kind }) => kind },
  { label: "Id", value: ({ id }) => id, show: ({ id, name }) => (id === name ? "" : id) },
];

async function load(params) {
  const q = params.get("q")?.trim();
  const found = q ? await get("search", { q, top: MOST }) : [];
  const cut = d3.groups(found, ({ kind }) => kind).filter(([, own]) => own.length === MOST);
  return [
    cut.map(([kind]) => notice(`These are the first ${MOST} ${kind}s that match. Type more of the name to see others.`)),
    q ? html`<p class="quiet">You looked for “${q}”.</p>` : null,
    table("Matches", COLUMNS, found, "Nothing has such a name."),
  ];
}

export default { label: "Search", title: "Search", load };
