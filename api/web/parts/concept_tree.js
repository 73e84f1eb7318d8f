// A zoomable tree whose branches open and close. `nodes` come parent first:
// {id, name, parent, strength from 0 to 1, counts: [[text, the filter of its reviews]], lit: "reason" or "caveat", relation}.

import { to } from "../address.js";
import { html, render, svg } from "../vendor/lit-html.js";
import { addressOf, count, icon } from "./text.js";

const [ROW, MARGIN, LABEL] = [24, 26, 200];
const COLUMNS = [105, 230]; // the narrowest and the widest
const [ROWS_AT_FIRST, CHILDREN_AT_FIRST] = [38, 6];
const WORTH_OPENING = 0.12; // the strength of a branch's strongest child
const LONGEST_NAME = 22;
const SMALLEST_FIT = 0.72;
export const shade = (strength) => d3.interpolateYlGn(0.08 + 0.87 * strength);

const pressed = (work) => (event) => {
  if (!["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  work();
};

// By subject: the open branches and the zoom, which outlast a new answer and a visit to another view.
const views = new Map();

class ConceptTree extends HTMLElement {
  zoom = d3.zoom().scaleExtent([0.2, 4])
    .on("zoom", ({ transform }) => {
      this.querySelector(".panned").setAttribute("transform", transform);
      this.querySelector(".canvas").setAttribute("height", Math.max(140, Math.min(1, transform.k) * this.height));
      this.view.zoomed = transform;
    })
    // A plain wheel scrolls the page.
    .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button));

  set shown({ subject, nodes }) {
    this.root = d3.stratify().id(({ id }) => id).parentId(({ parent }) => parent)(nodes);
    const isLit = (node) => node.descendants().some(({ data }) => data.lit);
    this.root.sort((a, b) => isLit(b) - isLit(a) || b.data.strength - a.data.strength);
    if (!views.has(subject)) views.set(subject, { zoomed: null, whole: new Set(), open: null });
    this.view = views.get(subject);
    // The width is known once the element is in the page.
    requestAnimationFrame(() => this.isConnected && this.draw());
  }

  // The way to every lit concept, or else the strongest branches until there is no more room.
  firstOpen() {
    const lit = this.root.descendants().filter(({ data }) => data.lit);
    const open = new Set([this.root, ...lit.flatMap((node) => node.ancestors().slice(1))].map(({ id }) => id));
    const deepest = (this.clientWidth / SMALLEST_FIT - LABEL - MARGIN) / COLUMNS[0];
    let rows = this.beneath(this.root).length;
    for (const node of lit.length ? [] : d3.sort(this.root.descendants().slice(1), ({ data }) => -data.strength)) {
      if (!node.children || !open.has(node.parent.id) || !this.beneath(node.parent).includes(node)) continue;
      if (node.depth + 1 > deepest || node.children[0].data.strength < WORTH_OPENING) continue;
      if ((rows += this.beneath(node).length - 1) > ROWS_AT_FIRST) break;
      open.add(node.id);
    }
    return open;
  }

  // A large branch shows its strongest children, and a row that opens the rest.
  beneath(node) {
    const most = node.parent ? CHILDREN_AT_FIRST : 2 * CHILDREN_AT_FIRST;
    if (!node.children || node.children.length <= most + 1 || this.view.whole.has(node.id)) return node.children;
    return [...node.children.slice(0, most), { restOf: node, rest: node.children.length - most }];
  }

  toggle(node) {
    if (!this.view.open.delete(node.id)) this.view.open.add(node.id);
    this.draw();
    this.focusOn(node);
  }

  focusOn(node) {
    [...this.querySelectorAll(".branch")].find((each) => each.dataset.id === node.id).focus({ preventScroll: true });
  }

  more({ data: { restOf, rest }, x, y }) {
    const show = () => {
      this.view.whole.add(restOf.id);
      this.draw();
      this.focusOn(restOf);
    };
    return svg`<g class="node more" transform="translate(${y},${x})" role="button" tabindex="0" @click=${show} @keydown=${pressed(show)}>
      <text x="4" dy="0.34em">${rest} more</text></g>`;
  }

  mark({ data: node, x, y }) {
    const { name, counts = [], strength, lit, relation } = node.data;
    const isOpen = this.view.open.has(node.id) && Boolean(node.children);
    const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    const named = node.parent ? svg`<a href=${addressOf("concept", node.id)} aria-label=${name}><title>${name}${relation ? `: a ${relation} of ${node.parent.data.name}` : ""}</title>${short}</a>` : "";
    const opened = counts.map(([text, filter]) => svg`<a class="count" href=${to("reviews", filter)}><tspan class="note" dx="5">${text}</tspan></a>`);
    const label = isOpen
      ? svg`<text y="-13" x="6" text-anchor="end">${named}</text>`
      : svg`<text x="13" dy="0.34em">${named}${opened}</text>`;
    const dot = svg`<circle r=${node.children ? 8.5 : 6} fill=${shade(strength)}></circle>`;
    const branch = svg`<g class="branch" data-id=${node.id} role="button" tabindex="0" aria-expanded=${isOpen}
        aria-label="Beneath ${name}" @click=${() => this.toggle(node)} @keydown=${pressed(() => this.toggle(node))}>
      ${dot}<path d=${isOpen ? "M-4 0h8" : "M-4 0h8M0-4v8"} stroke=${strength > 0.55 ? "white" : "black"}></path>
    </g>`;
    return svg`<g class="node ${lit ?? ""}" transform="translate(${y},${x})">
      ${node.children ? branch : dot}${label}
    </g>`;
  }

  draw() {
    this.view.open ??= this.firstOpen();
    const visible = d3.hierarchy(this.root, (node) => (this.view.open.has(node.id) ? this.beneath(node) : null));
    const column = d3.median([...COLUMNS, (this.clientWidth - LABEL - MARGIN) / (visible.height || 1)]);
    // Every visible leaf has a row of its own, so that no line crosses its name.
    d3.cluster().nodeSize([ROW, 1]).separation((a, b) => (a.parent === b.parent ? 1 : 1.45))(visible);
    visible.each((node) => (node.y = node.depth * column));
    const marks = [];
    visible.eachBefore((each) => marks.push(each));
    const [top, bottom] = d3.extent(marks, ({ x }) => x);
    visible.each((node) => (node.x -= top));
    this.height = bottom - top + 2 * MARGIN;
    const scale = Math.max(SMALLEST_FIT, Math.min(1, this.clientWidth / (visible.height * column + LABEL + MARGIN)));
    const curve = d3.linkHorizontal().x(({ y }) => y).y(({ x }) => x);
    const lit = ({ target }) => target.data.descendants?.().find(({ data }) => data.lit)?.data.lit ?? "";
    const canvas = () => d3.select(this).select(".canvas");
    const fit = () => {
      canvas().call(this.zoom.transform, d3.zoomIdentity.scale(scale).translate(MARGIN, MARGIN));
      this.view.zoomed = null;
    };
    const tool = (label, name, work) => html`<button class="small" aria-label=${label} title=${label} @click=${work}>${icon(name)}</button>`;
    render(
      html`<div class="tools">
          ${tool("Zoom in", "plus", () => canvas().call(this.zoom.scaleBy, 1.3))}
          ${tool("Zoom out", "minus", () => canvas().call(this.zoom.scaleBy, 1 / 1.3))} ${tool("Fit", "scan", fit)}
        </div>
        <svg class="canvas" role="group" aria-label="Concept tree">
          <g class="panned">
            ${visible.links().map((each) => svg`<path class="link ${lit(each)} ${each.target.data.data?.relation ?? ""}" d=${curve(each)}></path>`)}
            ${marks.map((each) => (each.data.rest ? this.more(each) : this.mark(each)))}
          </g>
        </svg>`,
      this,
    );
    canvas().call(this.zoom).on("dblclick.zoom", null);
    if (this.view.zoomed) canvas().call(this.zoom.transform, this.view.zoomed);
    else fit();
  }
}

customElements.define("concept-tree", ConceptTree);

export const sidesOf = ({ praised, criticised }, filter) =>
  [[`+${count(praised)}`, { ...filter, polarity: 1 }], [`−${count(criticised)}`, { ...filter, polarity: -1 }]];

export function conceptTree(subject, nodes, low, high) {
  const ramp = `background: linear-gradient(90deg, ${d3.ticks(0, 1, 5).map(shade)})`;
  return html`<concept-tree .shown=${{ subject, nodes }}></concept-tree>
    <p class="legend quiet">${low}<span class="ramp" style=${ramp}></span>${high}</p>`;
}
