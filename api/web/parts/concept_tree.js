// A zoomable tree whose branches open and close. `nodes` come parent first:
// {id, name, parent, strength from 0 to 1, note, lit: "reason" or "caveat"}.

import { html, render, svg } from "../vendor/lit-html.js";
import { addressOf, icon } from "./text.js";

const [ROW, MARGIN, LABEL] = [24, 26, 190];
const COLUMNS = [105, 230]; // the narrowest and the widest
const ROWS_AT_FIRST = 34;
const LONGEST_NAME = 22;
const SMALLEST_FIT = 0.72;
export const shade = (strength) => d3.interpolateYlGn(0.08 + 0.87 * strength);

class ConceptTree extends HTMLElement {
  zoom = d3.zoom().scaleExtent([0.2, 4]).on("zoom", ({ transform }) => this.querySelector(".panned").setAttribute("transform", transform))
    // A plain wheel scrolls the page.
    .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button));

  set nodes(nodes) {
    this.root = d3.stratify().id(({ id }) => id).parentId(({ parent }) => parent)(nodes);
    this.open = this.firstOpen();
    // The width is known once the element is in the page.
    requestAnimationFrame(() => this.isConnected && this.draw(true));
  }

  // The way to every lit concept, then the strongest branches while there is room.
  firstOpen() {
    const lit = this.root.descendants().filter(({ data }) => data.lit);
    const open = new Set([this.root, ...lit.flatMap((node) => node.ancestors().slice(1))]);
    let rows = d3.sum(open, (node) => (node.children?.length ?? 1) - 1);
    const weight = ({ data }) => (data.lit ? 2 : lit.length ? -1 : data.strength);
    const branches = d3.sort(this.root.descendants().filter((node) => node.children && weight(node) >= 0), (node) => -weight(node));
    const fits = (node) => open.has(node.parent) && !open.has(node) && rows + node.children.length <= ROWS_AT_FIRST;
    for (let node; (node = branches.find(fits)); rows += node.children.length - 1) open.add(node);
    return open;
  }

  toggle(node) {
    if (!this.open.delete(node)) this.open.add(node);
    this.draw(false);
    [...this.querySelectorAll(".branch")].find((each) => each.dataset.id === node.id).focus();
  }

  mark({ data: node, x, y }) {
    const { name, note, strength, lit } = node.data;
    const isOpen = this.open.has(node) && Boolean(node.children);
    const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    const label = isOpen
      ? svg`<text y="-13" x=${node.parent ? 6 : -9} text-anchor=${node.parent ? "end" : "start"}>${short}</text>`
      : svg`<text x="13" dy="0.34em">${short}<tspan class="note" dx="5">${note}</tspan></text>`;
    const keyed = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.toggle(node);
    };
    const dot = svg`<circle r=${node.children ? 8.5 : 6} fill=${shade(strength)}></circle>`;
    const branch = svg`<g class="branch" data-id=${node.id} role="button" tabindex="0" aria-expanded=${isOpen}
        aria-label="Beneath ${name}" @click=${() => this.toggle(node)} @keydown=${keyed}>
      ${dot}<path d=${isOpen ? "M-4 0h8" : "M-4 0h8M0-4v8"} stroke=${strength > 0.55 ? "white" : "black"}></path>
    </g>`;
    return svg`<g class="node ${lit ?? ""}" transform="translate(${y},${x})">
      ${node.children ? branch : dot}
      <a href=${addressOf("concept", node.id)} aria-label="${name}, ${note}">
        <title>${name}: ${note}</title>
        ${label}
      </a>
    </g>`;
  }

  draw(fitting) {
    const visible = d3.hierarchy(this.root, (node) => (this.open.has(node) ? node.children : null));
    const column = d3.median([...COLUMNS, (this.clientWidth - LABEL - MARGIN) / (visible.height || 1)]);
    // Every visible leaf has a row of its own, so that no line crosses its name.
    d3.cluster().nodeSize([ROW, 1]).separation((a, b) => (a.parent === b.parent ? 1 : 1.45))(visible);
    visible.each((node) => (node.y = node.depth * column));
    const marks = [];
    visible.eachBefore((each) => marks.push(each));
    const [top, bottom] = d3.extent(marks, ({ x }) => x);
    const scale = Math.max(SMALLEST_FIT, Math.min(1, this.clientWidth / (visible.height * column + LABEL + MARGIN)));
    const curve = d3.linkHorizontal().x(({ y }) => y).y(({ x }) => x);
    const lit = ({ target }) => target.data.descendants().find(({ data }) => data.lit)?.data.lit ?? "";
    const canvas = () => d3.select(this).select(".canvas");
    const fit = () => canvas().call(this.zoom.transform, d3.zoomIdentity.scale(scale).translate(MARGIN, MARGIN - top));
    const tool = (label, name, work) => html`<button class="small" aria-label=${label} title=${label} @click=${work}>${icon(name)}</button>`;
    render(
      html`<div class="tools">
          ${tool("Zoom in", "plus", () => canvas().call(this.zoom.scaleBy, 1.3))}
          ${tool("Zoom out", "minus", () => canvas().call(this.zoom.scaleBy, 1 / 1.3))} ${tool("Fit", "scan", fit)}
        </div>
        <svg class="canvas" role="group" aria-label="Concept tree" height=${Math.max(140, scale * (bottom - top + 2 * MARGIN))}>
          <g class="panned">
            ${visible.links().map((each) => svg`<path class="link ${lit(each)}" d=${curve(each)}></path>`)}
            ${marks.map((each) => this.mark(each))}
          </g>
        </svg>`,
      this,
    );
    if (fitting) canvas().call(this.zoom).on("dblclick.zoom", null);
    if (fitting || top !== this.top) fit();
    this.top = top;
  }
}

customElements.define("concept-tree", ConceptTree);

export function conceptTree(nodes, low, high) {
  const ramp = `background: linear-gradient(90deg, ${d3.ticks(0, 1, 5).map(shade)})`;
  return html`<concept-tree .nodes=${nodes}></concept-tree>
    <p class="legend quiet">${low}<span class="ramp" style=${ramp}></span>${high}</p>`;
}
