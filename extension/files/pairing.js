// The secret that this browser shares with one OpenChrome. Each side proves that it has it, and neither sends it.

/** @typedef {{version: 1, name: string, secret: string}} Identity */

// No two of these look alike.
const alphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

/** @param {number} length */
export const randomText = (length) => Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => alphabet[byte % alphabet.length]).join("");

/** @returns {Promise<Identity>} */
export async function identity() {
  const { kept } = await chrome.storage.local.get("kept");
  return /** @type {Identity | undefined} */ (kept) ?? renew(`browser-${randomText(4).toLowerCase()}`);
}

/**
 * Makes a new secret, which ends the pairing.
 * @param {string} name
 */
export async function renew(name) {
  /** @type {Identity} */
  const kept = { version: 1, name, secret: randomText(24) };
  await chrome.storage.local.set({ kept });
  return kept;
}

/**
 * @param {string} secret
 * @param {(string | number)[]} words
 */
export async function proof(secret, ...words) {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(words.join(" ")));
  return Array.from(new Uint8Array(signature), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
