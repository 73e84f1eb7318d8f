// The public API is all that the page uses.

import { queryOf, refresh } from "./address.js";

export class ApiError extends Error {
  constructor(status, { code, message }) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export const setKey = (key) => sessionStorage.setItem("whytree-key", key);
export const hasKey = () => sessionStorage.getItem("whytree-key") !== null;

// An answer that is not whytree's comes from a proxy.
function unanswered(status) {
  if (status === 413) return "A proxy before whytree refuses so large a request. Raise its limit on a body's size.";
  return `${status ? `A proxy answers with status ${status}, and whytree does not` : "The server does not answer"}. Is \`whytree serve\` running?`;
}

export async function call(method, path, query = {}, body = undefined) {
  const key = sessionStorage.getItem("whytree-key");
  const isFile = body instanceof File;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const sent = fetch(`v1/${path}?${queryOf(query)}`, { method, headers, body: isFile ? body : JSON.stringify(body) });
  const response = await sent.catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (answer && response.ok) return answer;
  throw answer?.error?.message ? new ApiError(response.status, answer.error) : new ApiError(0, { code: "unavailable", message: unanswered(response?.status) });
}

export const get = (path, query) => call("GET", path, query);

let changes = Promise.resolve();
const waiting = new Set();

// Changes something, then shows the view as it now is, or why nothing changed. Changes go one at a time, and a double click makes one.
// `work` is a request, or a function that makes its own. `said` tells what was done, and `undo` takes it back. Each may be a function of the answer.
export function store(work, said, { undo = null, next = refresh } = {}) {
  const key = JSON.stringify([work, said]);
  if (waiting.has(key)) return changes;
  waiting.add(key);
  return (changes = changes.then(async () => {
    try {
      const answer = await (work.call ? work() : call(...work));
      if (said) dispatchEvent(new CustomEvent("stored", { detail: { said: said.call?.(null, answer) ?? said, undo: undo && (() => undo(answer)) } }));
      next(answer);
    } catch (error) {
      dispatchEvent(new CustomEvent("storeerror", { detail: error }));
    } finally {
      waiting.delete(key);
    }
  }));
}
