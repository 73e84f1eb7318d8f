import { change, picked } from "../address.js";
import { examples } from "../parts/examples.js";
import { ask, picker } from "../parts/forms.js";
import { ranking } from "../parts/ranking.js";
import { icon } from "../parts/text.js";
import { html } from "../vendor/lit-html.js";

async function load(params) {
  const page = params.getAll("page");
  if (!page.length) return examples("page");
  const heading = ({ id }) => html`${id}
    <button class="small" aria-label="Add ${id} to the corpus" title="Add to the corpus" @click=${() => change({ page: (now) => [...now, id] })}>${icon("plus")}</button>`;
  const request = { ...picked(params, ["page", "user", "preset", "weight", "normalisation", "diversity"]), candidates_from: params.get("from") };
  return ranking({ path: "similar", kind: "pages", params, request, heading });
}

function form(params) {
  const corpus = [...params.getAll("page"), null];
  return ask(
    corpus.map((title, place) => picker(`Page ${place + 1}`, "page", title, { optional: place > 0 })),
    picker("Only the links of", "page", params.get("from"), { name: "from", optional: true }),
    picker("Thumbs as user", "user", params.get("user"), { optional: true }),
  );
}

export default { label: "Pages", title: "Similar pages", icon: "book-open", form, load };
