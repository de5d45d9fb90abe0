// The credential is kept for this tab and sent as a header. A cookie would go to every other port of the host too.
const storageKey = "openchrome.token.v1";

export const keptToken = () => sessionStorage.getItem(storageKey);

export const hasToken = () => keptToken() !== null;

/** @param {string} token */
export const signIn = (token) => sessionStorage.setItem(storageKey, token.trim().replace(/^Bearer\s+/i, ""));

export const signOut = () => sessionStorage.removeItem(storageKey);

/** Signs in with #token=…, which no server is sent, and takes that out of the address. */
export function signInFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  // A plus is part of many tokens, and not a space.
  signIn(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  history.replaceState(null, "", location.pathname);
}

/** An answer of the server that is an error. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Calls a route under /api, and returns its JSON.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options) {
  const response = await request(path, { signal: AbortSignal.timeout(10_000), ...options });
  return response.status === 204 ? null : response.json();
}

/**
 * Sends JSON, and waits as long as the work takes.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export const send = (method, path, body = {}) => api(path, { method, body: JSON.stringify(body), signal: null });

/**
 * The lines of an answer that is streamed.
 * @param {Response} response
 */
export async function* linesOf(response) {
  let rest = "";
  for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
export async function request(path, options) {
  const token = keptToken();
  if (token && /[^ -~]/.test(token)) throw new Refusal(401, "the token has a character that no token has");
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const response = await fetch(`../api/${path}`, { ...options, headers });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error ?? `the server answered ${response.status}`);
}
