// The tabs that agents open: in one group, behind whatever the person is looking at.

const groupTitle = "OpenChrome";

/** @type {Set<number>} */
const own = new Set();
// The list outlives this worker, so that its successor can close what it left.
const remember = () => chrome.storage.session.set({ ownTabs: [...own] });

/** @type {Promise<unknown>} One at a time, or two tabs would each start a group. */
let grouping = Promise.resolve();

const findGroup = async () => (await chrome.tabGroups.query({ title: groupTitle })).at(0);

/** @param {number} tabId */
export function keep(tabId) {
  own.add(tabId);
  remember();
  // A pop-up window cannot have a group, and a tab may be gone by its turn.
  grouping = grouping.then(async () => {
    const { windowId } = await chrome.tabs.update(tabId, { autoDiscardable: false }) ?? {};
    if (windowId === undefined || (await chrome.windows.get(windowId)).type !== "normal") return;
    const group = await findGroup();
    const id = await chrome.tabs.group(group ? { tabIds: tabId, groupId: group.id } : { tabIds: tabId, createProperties: { windowId } });
    if (!group) await chrome.tabGroups.update(id, { title: groupTitle, color: "purple" });
  }).catch(() => {});
}

/** @param {string} url */
export async function open(url) {
  const windowId = (await findGroup())?.windowId ?? (await chrome.windows.getAll({ windowTypes: ["normal"] })).find((w) => !w.incognito)?.id;
  const tab = windowId === undefined ? (await chrome.windows.create({ url, focused: false }))?.tabs?.[0] : await chrome.tabs.create({ url, windowId, active: false });
  if (tab?.id === undefined) throw new Error("the browser opened no tab");
  keep(tab.id);
  return tab.id;
}

/** @param {number} tabId */
export const isOwn = (tabId) => own.has(tabId);

/** @param {number} tabId */
export function forget(tabId) {
  if (own.delete(tabId)) remember();
}

/** Closes our tabs, those of an earlier worker too. */
export async function closeAll() {
  const { ownTabs = [] } = /** @type {{ownTabs?: number[]}} */ (await chrome.storage.session.get("ownTabs"));
  await Promise.allSettled([...new Set([...ownTabs, ...own])].map((tabId) => chrome.tabs.remove(tabId)));
  own.clear();
  await remember();
}
