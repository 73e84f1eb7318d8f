// Addresses, and paths in the tree, hold ids, and people read names. A rating is stars or thumbs.

import { get } from "./api.js";

let known = null;
let scale = null;

// What is wrong with a failed request shows when the view itself is loaded.
export async function readNames() {
  if (known) return;
  const [concepts, overview] = await Promise.all(["tree", "overview"].map((path) => get(path).catch(() => null)));
  known = concepts && d3.index(concepts, ({ id }) => id);
  scale = overview?.scale;
}

export const hasThumbs = () => scale?.[0] === 0 && scale[1] === 1;
export const nameOf = (id) => known?.get(id)?.name ?? id?.replace(/^says:(.*)/, "“$1”");

// As in “a part of battery”.
export function placeOf(id) {
  const { relation, parent } = known?.get(id) ?? {};
  return relation && known.get(parent).parent !== null ? `a ${relation} of ${nameOf(parent)}` : null;
}

// Items of one name are told apart by their ids.
export const distinctName = ({ id, name }, all) => (all.filter((each) => each.name === name).length > 1 ? `${name} (${id})` : name);

export async function itemName(id) {
  const found = await get("search", { q: id, kind: "item" }).catch(() => []);
  return found.find((each) => each.id === id)?.name ?? id;
}

export const forgetNames = () => (known = null);
