import { identity } from "./pairing.js";

/** @import { State } from "./background.js" */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const linkWords = { absent: "No agent is connected", unpaired: "Not paired", connected: "Connected" };

/**
 * @param {string} method
 * @param {object} params
 */
const tell = (method, params = {}) => chrome.runtime.sendMessage({ method: `OpenChrome.${method}`, params });

/** @param {State["questions"][number]} question */
function card({ id, text, choices }) {
  const copy = /** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ (byId("question")).content.cloneNode(true));
  const [words, deny] = /** @type {NodeListOf<HTMLElement>} */ (copy.querySelectorAll("p, button"));
  words.textContent = text;
  deny.onclick = () => tell("answer", { id, choice: -1 });
  deny.before(...choices.map((label, choice) =>
    Object.assign(document.createElement("button"), { className: "primary", textContent: label, onclick: () => tell("answer", { id, choice }) })));
  return copy;
}

/** @param {{tabId: number} | undefined} offer */
async function drawOffer(offer) {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  const origin = tab?.url?.startsWith("http") ? new URL(tab.url).origin : "";
  const offered = offer !== undefined && offer.tabId === tab?.id;
  byId("offering").hidden = !origin;
  byId("offer-text").textContent = offered ? "The next agent that asks for your tab gets this one." : `Let an agent use this tab, and ${origin}.`;
  byId("offer").textContent = offered ? "Take it back" : "Hand over this tab";
  byId("offer").onclick = () => offered ? chrome.storage.session.remove("offer") : chrome.storage.session.set({ offer: { tabId: tab.id, origin } });
}

let shownLink = "";

async function draw() {
  const { state = { link: "absent", chosen: false, questions: [] }, offer } =
    /** @type {{state?: State, offer?: {tabId: number}}} */ (await chrome.storage.session.get(["state", "offer"]));
  const { name, secret } = await identity();
  Object.assign(byId("link"), { textContent: linkWords[state.link], className: state.link });
  byId("questions").replaceChildren(...state.questions.map(card));
  byId("choice").hidden = state.link !== "connected" || state.chosen;
  byId("command").textContent = `openchrome extension pair ${secret.replace(/.{4}(?!$)/g, "$&-")} --name ${name}`;
  if (state.link !== shownLink) byId("pairing").toggleAttribute("open", (shownLink = state.link) !== "connected");
  await drawOffer(offer);
}

byId("choose").onclick = () => tell("choose");
byId("copy").onclick = () => navigator.clipboard.writeText(byId("command").textContent ?? "");
byId("renew").onclick = () => chrome.runtime.sendMessage({ renew: true });
chrome.storage.onChanged.addListener(draw);
draw();
