// A view's whole state is in its address, so every view can be shared.

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "overview", params: new URLSearchParams(query) };
}

export function queryOf(values) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) {
      if (each !== null && each !== undefined && each !== "") query.append(name, each);
    }
  }
  return query;
}

export function to(view, values = {}) {
  return `#/${view}?${queryOf(values)}`;
}

export const picked = (params, names = [...params.keys()]) => Object.fromEntries(names.map((name) => [name, params.getAll(name)]));

export const WHAT_IF = ["interest", "wishes"];

// All that decides a list of products. Recommend and Why not send the same, so that their places agree.
export const LIST_REQUEST = ["user", ...WHAT_IF, "category", "preset", "weight", "normalisation", "diversity"];

// What a view is about, and for each the settings that mean nothing for the next one.
export const SUBJECTS = { user: [...WHAT_IF, "weight", "normalisation", "diversity", "new"], text: ["must"], item: [], concept: [], page: [], q: [] };

// The answer on the screen may be older than the address. So a value can be a function of those that the address has now.
export function change(values) {
  const { view, params } = current();
  const changed = Object.entries(values).map(([name, value]) => [name, value?.call?.(null, params.getAll(name)) ?? value]);
  const next = to(view, { ...picked(params), ...Object.fromEntries(changed) });
  if (next === location.hash) refresh();
  else location.hash = next;
}

export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// Weights and interests travel as repeated `name=value` parameters. A null value takes one out.
export const settingsOf = (settings) => new Map(settings.map((each) => [each.slice(0, each.lastIndexOf("=")), each.split("=").at(-1)]));

export const withSetting = (name, value) => (settings) => {
  const others = settings.filter((each) => !settingsOf([each]).has(name));
  return value === null ? others : [...others, `${name}=${value}`];
};
