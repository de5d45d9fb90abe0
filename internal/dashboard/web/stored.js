// What the server has stored, kept fresh by its stream of events.
import { api, linesOf, request } from "./api.js";
import { redraw } from "./dom.js";

/** @type {Map<string, {value?: any, error?: Error, stale: boolean, loading: boolean}>} */
const cache = new Map();

/** @type {Map<string, string>} What each conversation's model is writing. */
export const drafts = new Map();

/** @type {AbortController | null} */
let stream = null;

const settleMs = 150, retryMs = 2000;

/**
 * A route's last answer. The page is drawn again when there is a newer one.
 * @param {string} path
 */
export function stored(path) {
  const entry = cache.get(path) ?? { stale: true, loading: false };
  cache.set(path, entry);
  if (entry.stale && !entry.loading) {
    Object.assign(entry, { stale: false, loading: true });
    api(path).then((value) => ({ value, error: undefined }), (error) => ({ error })).then((answer) => {
      Object.assign(entry, answer);
      redraw();
      setTimeout(() => {
        entry.loading = false;
        if (entry.stale) redraw();
      }, settleMs);
    });
  }
  return entry;
}

/** @param {string} topic the start of the paths that have changed */
export function outdate(topic) {
  for (const [path, entry] of cache) entry.stale ||= path.startsWith(topic) && !path.includes("/keyframes/");
  redraw();
}

export function forget() {
  cache.clear();
  stream?.abort();
}

/** Opens the stream, unless it is open. */
export async function follow() {
  if (stream || document.hidden) return;
  stream = new AbortController();
  try {
    const response = await request("events", { signal: stream.signal });
    outdate("");
    for await (const line of linesOf(response)) {
      if (!line.startsWith("data: ")) continue;
      const { topic, id, data } = JSON.parse(line.slice("data: ".length));
      drafts.set(id, data?.draft ?? "");
      if (data?.draft) redraw();
      else outdate(topic);
    }
  } catch {
    // The overview says when the server has gone.
  }
  setTimeout(() => { stream = null; }, retryMs);
}

// A browser has few connections for each server, and a hidden page must not hold one.
document.addEventListener("visibilitychange", () => document.hidden && stream?.abort());
