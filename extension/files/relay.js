// Passes the protocol between OpenChrome and chrome.debugger. That reaches tabs and not the browser,
// so the few commands to the browser itself are answered here, for our own tabs and the one on show.
import * as tabs from "./tabs.js";

/** @typedef {{id?: number, sessionId?: string, method?: string, params?: any, result?: unknown, error?: {code: number, message: string}}} Message */

// cdp/bidi has the same code.
const unsupported = -32901;

/** @type {(message: Message) => void} */
let send = () => {};
/** @type {Map<string, number>} The targets that OpenChrome has been told of, with their tabs. */
const known = new Map();
/** @type {Map<number, string>} The session of each attached tab. */
const attached = new Map();
/** @type {Map<string, chrome.debugger.DebuggerSession>} */
const sessions = new Map();
let lastSession = 0;

/** @param {string} what */
const lacking = (what) => new Error(JSON.stringify({ code: unsupported, message: `an extension cannot ${what}` }));

/** @param {number} tabId */
async function introduce(tabId) {
  const target = (await chrome.debugger.getTargets()).find((one) => one.tabId === tabId && one.type === "page");
  if (!target) throw new Error("No target with given id found");
  known.set(target.id, tabId);
  return { targetId: target.id, type: "page", title: target.title, url: target.url };
}

/** @param {string} targetId */
function tabOf(targetId) {
  const tabId = known.get(targetId);
  if (tabId === undefined) throw new Error("No target with given id found");
  return tabId;
}

/** @param {number} tabId */
function detached(tabId) {
  const sessionId = attached.get(tabId);
  attached.delete(tabId);
  for (const [id, session] of sessions) if (session.tabId === tabId) sessions.delete(id);
  if (sessionId) send({ method: "Target.detachedFromTarget", params: { sessionId } });
}

/** The tab on show or else, once, the one that was handed over in the popup, while it stays on that site. */
async function frontTabs() {
  const { offer } = /** @type {{offer?: {tabId: number, origin: string}}} */ (await chrome.storage.session.get("offer"));
  await chrome.storage.session.remove("offer");
  const offered = offer && await introduce(offer.tabId).catch(() => null);
  if (offered && new URL(offered.url).origin === offer.origin) return [{ ...offered, embedderData: { offered: true } }];
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  return tab?.id === undefined ? [] : [{ ...await introduce(tab.id), embedderData: { tabActive: true } }];
}

/** @type {Record<string, (params: any) => unknown>} */
const browserCommands = {
  "Browser.getVersion": () => ({ product: navigator.userAgent.match(/Chrome\/[\d.]+/)?.[0], userAgent: navigator.userAgent }),
  "Browser.setDownloadBehavior"() {},
  "Browser.setPermission"() { throw lacking("grant a site's permissions, such as that to see a location"); },
  "Target.createBrowserContext"() { throw lacking("give a worker cookies of its own"); },
  "Target.setDiscoverTargets"() {},
  "Target.createTarget": async ({ url }) => ({ targetId: (await introduce(await tabs.open(url))).targetId }),
  "Target.getTargetInfo": async ({ targetId }) => ({ targetInfo: await introduce(tabOf(targetId)) }),
  "Target.getTargets": async ({ filter }) => ({
    targetInfos: filter[0].type === "tab" ? await frontTabs() : [...known].filter(([, tabId]) => attached.has(tabId)).map(([targetId]) => ({ targetId, type: "page" })),
  }),
  async "Target.attachToTarget"({ targetId }) {
    const tabId = tabOf(targetId), sessionId = `tab-${++lastSession}`;
    await chrome.debugger.attach({ tabId }, "1.3");
    attached.set(tabId, sessionId);
    sessions.set(sessionId, { tabId });
    if (popups.delete(tabId)) tabs.keep(tabId);
    return { sessionId };
  },
  async "Target.detachFromTarget"({ sessionId }) {
    const tabId = sessions.get(sessionId)?.tabId;
    if (tabId === undefined) return;
    detached(tabId);
    await chrome.debugger.detach({ tabId });
  },
  async "Target.closeTarget"({ targetId }) {
    if (tabs.isOwn(tabOf(targetId))) await chrome.tabs.remove(tabOf(targetId));
  },
  "Storage.getCookies"() {
    const [tabId] = attached.keys();
    if (tabId === undefined) throw lacking("list cookies without a tab");
    return chrome.debugger.sendCommand({ tabId }, "Storage.getCookies");
  },
};

/** @param {Message} command */
function run({ sessionId, method = "", params }) {
  if (!sessionId) {
    if (!Object.hasOwn(browserCommands, method)) throw lacking(`use ${method}`);
    return browserCommands[method](params);
  }
  const session = sessions.get(sessionId);
  if (!session) throw new Error("Session with given id not found.");
  return chrome.debugger.sendCommand(session, method, params);
}

/**
 * Chrome gives the protocol's own errors as JSON, and the rest as words.
 * @param {string} text
 * @param {string | undefined} method
 */
function errorOf(text, method) {
  const error = text.startsWith("{") ? JSON.parse(text) : { code: -32000, message: text };
  if (error.message === "Not allowed" && method === "DOM.setFileInputFiles") {
    return { code: unsupported, message: "the extension can upload only once 'Allow access to file URLs' is on in its details at chrome://extensions" };
  }
  return error.code === -32601 || error.message === "Not allowed" ? { code: unsupported, message: `an extension cannot use ${method}` } : error;
}

/**
 * Commands start in the order in which they come.
 * @param {Message} command
 */
export async function relay(command) {
  const answer = send; // a later connection has its own ids
  try {
    answer({ id: command.id, result: await run(command) ?? {} });
  } catch (error) {
    answer({ id: command.id, error: errorOf(/** @type {Error} */ (error).message, command.method) });
  }
}

/** @param {(message: Message) => void} to */
export function begin(to) {
  send = to;
}

/** Leaves the browser as it was before us, whatever an earlier worker left. */
export async function end() {
  send = () => {};
  for (const map of [known, attached, sessions, popups]) map.clear();
  await tabs.closeAll();
  const held = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId !== undefined);
  await Promise.allSettled(held.map(({ tabId }) => chrome.debugger.detach({ tabId })));
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, /** @type {any} */ params) => {
  if (tabId === undefined || !attached.has(tabId)) return;
  if (method === "Target.attachedToTarget") sessions.set(params.sessionId, { tabId, sessionId: params.sessionId });
  if (method === "Target.detachedFromTarget") sessions.delete(params.sessionId);
  if (method.startsWith("Page.download")) send({ method: method.replace("Page", "Browser"), params });
  else send({ sessionId: sessionId ?? attached.get(tabId), method, params });
});

chrome.debugger.onDetach.addListener(({ tabId }) => tabId !== undefined && detached(tabId));

chrome.tabs.onRemoved.addListener((tabId) => {
  detached(tabId);
  tabs.forget(tabId);
  popups.delete(tabId);
  for (const [targetId, id] of known) if (id === tabId) known.delete(targetId);
});

/** @type {Set<number>} These become ours if OpenChrome takes them. */
const popups = new Set();

chrome.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, sourceFrameId, tabId, url }) => {
  const opener = [...known].find(([, id]) => id === sourceTabId);
  // A blank pop-up has the origin of the frame that opened it, which we cannot name.
  if (!opener || !attached.has(sourceTabId) || sourceFrameId !== 0 && !url.startsWith("http")) return;
  popups.add(tabId);
  const info = await introduce(tabId).catch(() => null);
  if (info) send({ method: "Target.targetCreated", params: { targetInfo: { ...info, openerId: opener[0] } } });
});
