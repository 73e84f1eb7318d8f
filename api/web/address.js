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

export function change(values) {
  const { view, params } = current();
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  const next = to(view, { ...kept, ...values });
  if (next === location.hash) refresh();
  else location.hash = next;
}

export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// Weights and interests travel as repeated `name=value` parameters. A null value takes one out.
export function withSetting(settings, name, value) {
  const others = settings.filter((each) => each.slice(0, each.lastIndexOf("=")) !== name);
  return value === null ? others : [...others, `${name}=${value}`];
}
