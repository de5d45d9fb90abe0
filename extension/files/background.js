// Keeps one connection to OpenChrome on this machine, and tells the popup how it stands.
import { identity, proof, randomText, renew } from "./pairing.js";
import { begin, end, relay } from "./relay.js";

/**
 * @typedef {object} State
 * @property {"absent" | "unpaired" | "connected"} link
 * @property {boolean} chosen Agents use this browser, and not another that is paired.
 * @property {{id: string, text: string, choices: string[]}[]} questions
 */

const retryMs = 1000;
// The close code of a bridge that does not know our secret.
const unpaired = 4001;

/** @type {WebSocket | null} */
let socket = null;

/** @param {Partial<State>} state */
function show({ link = "connected", chosen = false, questions = [] }) {
  chrome.storage.session.set({ state: { link, chosen, questions } });
  chrome.action.setBadgeText({ text: questions.length ? String(questions.length) : "" });
}

/**
 * Relays nothing until the other end has proved that it has the secret. The port is part of each
 * proof, so that a program which listens here cannot pass them on to an OpenChrome elsewhere.
 * @param {number} port
 * @returns {Promise<number>} the close code
 */
async function attend(port) {
  const { secret } = await identity();
  const key = await proof(secret, "key"), ours = randomText(24);
  const wire = new WebSocket(`ws://127.0.0.1:${port}/bridge`);
  /** @param {unknown} message */
  const send = (message) => wire.readyState === WebSocket.OPEN && wire.send(JSON.stringify(message));
  wire.onopen = () => send({ version: 1, key, nonce: ours });
  wire.onmessage = async ({ data }) => {
    wire.onmessage = null;
    const theirs = JSON.parse(data);
    if (theirs.proof !== await proof(secret, "bridge", port, ours, theirs.nonce)) return wire.close(unpaired);
    wire.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (message.method === "OpenChrome.state") show(message.params);
      else relay(message);
    };
    socket = wire;
    begin(send);
    send({ proof: await proof(secret, "extension", port, ours, theirs.nonce) });
  };
  return new Promise((resolve) => { wire.onclose = ({ code }) => resolve(code); });
}

// Each round calls the browser, which keeps this worker awake.
async function stayConnected() {
  const { port } = await (await fetch("bridge.json")).json();
  await end();
  for (;;) {
    // Chrome slows a WebSocket that keeps failing, and not a request.
    const listening = await fetch(`http://127.0.0.1:${port}/bridge`, { method: "HEAD" }).then(() => true, () => false);
    const code = listening ? await attend(port) : 0, served = socket !== null;
    socket = null;
    show({ link: code === unpaired ? "unpaired" : "absent" });
    await (served ? end() : new Promise((resolve) => setTimeout(resolve, retryMs)));
  }
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (sender.url !== chrome.runtime.getURL("popup.html")) return false;
  if (message.method) socket?.send(JSON.stringify(message));
  if (!message.renew) return false;
  identity().then(({ name }) => renew(name)).then(() => socket?.close()).then(respond);
  return true;
});

// These two only wake a worker that the browser has stopped, or not yet started.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.alarms.create("wake", { periodInMinutes: 0.5 });
chrome.action.setBadgeBackgroundColor({ color: "#7c3aed" });
identity().then(stayConnected);
