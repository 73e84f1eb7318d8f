// The public API is all that the page uses.

import { queryOf, refresh } from "./address.js";

export class ApiError extends Error {
  constructor(status, { code, message }) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export function setKey(key) {
  sessionStorage.setItem("whytree-key", key);
}

export async function call(method, path, query = {}, body = undefined) {
  const key = sessionStorage.getItem("whytree-key");
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  let response, answer;
  try {
    response = await fetch(`v1/${path}?${queryOf(query)}`, { method, headers, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new ApiError(0, { code: "unavailable", message: "The server does not answer. Is whytree serve running?" });
  }
  if (!response.ok) throw new ApiError(response.status, answer.error);
  return answer;
}

export const get = (path, query) => call("GET", path, query);

// Changes something, then shows the view as it now is, or why nothing changed.
export async function store(method, path, query, body) {
  try {
    await call(method, path, query, body);
    refresh();
  } catch (error) {
    dispatchEvent(new CustomEvent("storeerror", { detail: error }));
  }
}
