// From a file to a trained workspace: upload, a look at how it is read, and the job's progress.

import { change, current, refresh, to } from "../address.js";
import { call, get, store } from "../api.js";
import { forgetNames } from "../names.js";
import { choice } from "../parts/forms.js";
import { columnControls, namingControls, readingControls, readingOf } from "../parts/reading.js";
import { table } from "../parts/table.js";
import { action, count, counted, day, icon, notice } from "../parts/text.js";
import { html, nothing } from "../vendor/lit-html.js";

const POLL_MS = 700;
const STEPS = { load: "Loading", train: "Training" };
const READERS = [["", "the usual"], ["careful", "careful"], ["quick", "quick, for large files"]];
const ROW = [
  ...["item", "user", "rating"].map((key) => ({ label: key, show: (row) => row[key] })),
  { label: "time", show: ({ time }) => (time === null ? "" : html`<span class="date">${day(time)}</span>`) },
  { label: "text", show: ({ text }) => html`<div class="clamped">${text}</div>` },
];
let polling;

const told = (message, role) => notice(namingControls(message), role);

function fileInput(label, next) {
  const send = async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    target.disabled = true;
    await store(["POST", "uploads", { name: file.name }, file], null, { next });
    Object.assign(target, { disabled: false, value: "" });
  };
  return html`<label class="file">${icon("upload")}<span>${label}</span><input type="file" @change=${send} /></label>`;
}

export function reviewsInput() {
  return html`${fileInput("Choose a file of reviews, or drop it here", ({ id, name }) => (location.hash = to("load", { reviews: id, name })))}
    <p class="quiet">CSV, Excel, JSON or Parquet, as your shop exports it. It needs a column for the item and one for the text or the rating.
      Nothing is loaded until you have seen how it is read.</p>`;
}

export const startTraining = () => store(["POST", "jobs/train", {}, {}], null, { next: ({ id }) => (location.hash = to("load", { job: id })) });

function summary(seen) {
  const dates = seen.first_time === null ? "" : `, from ${day(seen.first_time)} to ${day(seen.last_time)}`;
  const scale = seen.scale ? ` Ratings run from ${seen.scale[0]} to ${seen.scale[1]}.` : "";
  return html`<p class="lead">${counted(seen.reviews, "review")} of ${counted(seen.items, "item")} by ${counted(seen.users, "user")}${dates}.${scale}</p>
    ${Object.entries(seen.problem ? {} : seen.skipped).map(([reason, rows]) => told(`Skipped, ${counted(rows, "row")}: ${reason}`))}
    ${(seen.problem ? seen.notes : [...seen.examples, ...seen.notes]).map((note) => told(note))} ${table("Its first rows, as read", ROW, seen.rows)}`;
}

async function preview(params) {
  const seen = await call("POST", "previews", {}, { upload: params.get("reviews"), ...readingOf(params) });
  const start = () => {
    const { params: now } = current();
    const order = { reviews: now.get("reviews"), ...readingOf(now), reader: now.get("reader"), train: true };
    store(["POST", "jobs/load", {}, order], null, { next: ({ id }) => change({ job: id }) });
  };
  const withItems = (items, items_name) => change({ items, items_name, column: (now) => now.filter((each) => !each.startsWith("items.")) });
  const itemsCard = () => html`<section class="card">
    <div class="row"><h2>The columns of ${params.get("items_name")}</h2><button class="small" @click=${() => withItems(null, null)}>${icon("x")}Leave it out</button></div>
    ${columnControls(params, seen.item_file, "items.")}
  </section>`;
  return html`
    <section class="card">
      <h2>The columns of ${params.get("name")}</h2>
      ${columnControls(params, { ...seen, found: seen.columns })} ${readingControls(params)}
    </section>
    ${seen.item_file ? itemsCard() : nothing} ${seen.problem ? told(seen.problem, "alert") : nothing} ${seen.reviews || !seen.problem ? summary(seen) : nothing}
    ${seen.item_file ? nothing : fileInput("A file of items, with their names, categories and prices (optional)", ({ id, name }) => withItems(id, name))}
    <div class="ask">${choice("Reader", params.get("reader") ?? "", READERS, (reader) => change({ reader }))}</div>
    <div class="actions">
      <button class="primary" ?disabled=${seen.problem} @click=${start}>Load and train</button>${action(to("load"), "undo-2", "Another file")}
    </div>
  `;
}

function poll() {
  polling = setTimeout(() => current().params.has("job") && refresh(), POLL_MS);
}

// A job goes on while its server is away.
function keepAsking(error) {
  if ([0, 429, 503].includes(error.status)) poll();
  throw error;
}

function progress(job) {
  if (job.state === "done") {
    forgetNames();
    location.replace(to("overview"));
    return nothing;
  }
  if (job.state !== "running") {
    const back = current().params.has("reviews") ? html`<button @click=${() => change({ job: null })}>Back to the columns</button>` : nothing;
    const again = job.step === "train" ? html`<button @click=${startTraining}>Train again</button>` : back;
    return html`${told(job.error ?? `${STEPS[job.step]} was stopped.`, "alert")}<div class="actions">${again}${action(to("load"), "upload", "Choose a file")}</div>`;
  }
  poll();
  return html`<section class="card">
    <h2>${STEPS[job.step]}</h2>
    <p>${job.stage}${job.total ? `: ${count(job.done)} of ${count(job.total)}` : ""}</p>
    <progress aria-label=${STEPS[job.step]} max=${job.total || nothing} value=${job.total ? job.done : nothing}></progress>
    <p class="quiet">It goes on if you leave this page.</p>
    <button class="small" @click=${() => store(["DELETE", `jobs/${encodeURIComponent(job.id)}`], null)}>${icon("x")}Stop</button>
  </section>`;
}

async function load(params) {
  clearTimeout(polling);
  if (params.has("job")) return progress(await get(`jobs/${encodeURIComponent(params.get("job"))}`).catch(keepAsking));
  if (params.has("reviews")) return preview(params);
  const running = (await get("jobs")).find(({ state }) => state === "running");
  if (running) location.replace(to("load", { job: running.id }));
  return reviewsInput();
}

export default { label: "Load", title: "Load reviews", icon: "upload", load };
