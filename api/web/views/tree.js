import { get } from "../api.js";
import { conceptTree, sidesOf } from "../parts/concept_tree.js";
import { correctionList } from "../parts/corrections.js";
import { doubtList } from "../parts/doubts.js";
import { csvButton } from "../parts/table.js";
import { counted, notice } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const COLUMNS = ["id", "name", "parent", "relation", "level", "praised", "criticised", "mentions", "terms"].map((label) => ({
  label,
  value: (row) => (label === "terms" ? row.terms.join(", ") : row[label]),
}));

const RELATIONS = ["kind", "part", "quality"];
const sample = (relation) => html`<svg aria-hidden="true"><path class="link ${relation}" d="M0 4h28"></path></svg>a ${relation}`;

// Reviews are counted once there is a model.
const notYet = (error) => (error.code === "not_ready" ? [] : Promise.reject(error));

async function load() {
  const [concepts, report, doubts, corrections] = await Promise.all([get("tree"), get("reports/tree").catch(notYet), doubtList(), correctionList()]);
  if (concepts.length < 2) return notice("There are no features yet. Run `whytree load` on reviews with text.");
  const strength = d3.scaleSqrt([0, d3.max(concepts.slice(1), ({ mentions }) => mentions) || 1], [0, 1]).clamp(true);
  const judged = d3.index(report, ({ id }) => id);
  const nodes = concepts.map((each) => {
    const sides = judged.get(each.id);
    return { ...sides, ...each, strength: strength(each.mentions), counts: sides && sidesOf(sides, { concept: each.id }) };
  });
  return html`
    <div class="row heading">
      <p class="quiet">
        ${counted(concepts.length, "concept")}${report.length ? ", with the reviews that praise and criticise each" : ""}.
        A circle opens a branch, and a name its report, where you can correct it.
      </p>
      ${csvButton("tree", COLUMNS, nodes)}
    </div>
    <div class=${doubts === nothing && corrections === nothing ? "" : "split"}>
      <section class="card">${conceptTree("tree", nodes, "Seldom mentioned", "Often")}<p class="legend quiet">${RELATIONS.map(sample)}</p></section>
      <div>${doubts}${corrections}</div>
    </div>
  `;
}

export default { label: "Tree", title: "The concept tree", icon: "git-fork", load };
