// Watches what one action does to this document, from before its first input to its reply.

/**
 * @typedef {object} Watch
 * @property {AbortController} life
 * @property {MutationObserver} observer
 * @property {Set<Animation>} oldAnimations
 * @property {(Document | ShadowRoot)[]} roots
 * @property {Set<Element>} touched What the action changed, up to a bound.
 * @property {Map<Element, {text: string, since: number, until: number}>} shown Their text, sampled before each wait.
 * @property {boolean} grown Elements have been added, by whatever cause.
 * @property {boolean} changed The action changed the DOM.
 * @property {boolean} rewrote It changed text or elements, and not only attributes.
 * @property {boolean} reacted Something happened that leaves no trace in the DOM.
 * @property {boolean} downloads
 * @property {Element[]} invalid Fields that kept a form from being sent.
 * @property {() => void} wake
 */

/** @type {Watch | null} */
let actionWatch = null;
const mostTouched = 300;

/**
 * @param {CauseOrder} order
 * @returns {CauseReport | null} null where the tracker does not run
 */
function askCauses(order) {
  let report = null;
  /** @param {Event} event */
  const hear = (event) => { report = JSON.parse(/** @type {CustomEvent} */ (event).detail); };
  performance.addEventListener('openchrome:report', hear);
  performance.dispatchEvent(new CustomEvent('openchrome:ask', { detail: order }));
  performance.removeEventListener('openchrome:report', hear);
  return report;
}

const causedByAction = () => askCauses('blame')?.caused ?? true;

/**
 * @param {Watch} watch
 * @param {MutationRecord[]} records
 */
function noteCausedMutations(watch, records) {
  watch.wake();
  watch.grown ||= records.some(({ addedNodes }) => addedNodes.values().some((node) => node instanceof Element));
  if (!causedByAction()) return;
  for (const { type, target, addedNodes, attributeName, oldValue } of records) {
    if (attributeName && unclobbered(/** @type {Element} */ (target)).getAttribute(attributeName) === oldValue) continue;
    if (attributeName === 'aria-checked' && oldValue !== null) keptUpByAria.add(target);
    watch.changed = true;
    watch.rewrote ||= type !== 'attributes';
    for (const node of addedNodes.length ? addedNodes : [target]) {
      if (watch.touched.size >= mostTouched) return;
      const element = node instanceof Element ? node : node.parentElement;
      if (element && !hidesItsProperties(element)) watch.touched.add(element);
    }
  }
}

/** @returns {Watch} */
function startWatch() {
  stopWatch();
  const roots = allRoots();
  /** @type {Watch} */
  const watch = actionWatch = {
    life: new AbortController(), observer: new MutationObserver((records) => noteCausedMutations(watch, records)),
    roots, oldAnimations: new Set(animationsIn(roots)), touched: new Set(), shown: new Map(),
    grown: false, changed: false, rewrote: false, reacted: false, downloads: false, invalid: [], wake() {},
  };
  const options = { capture: true, passive: true, signal: watch.life.signal };
  for (const root of roots) {
    watch.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
    unclobbered(root).addEventListener('invalid', (event) => { watch.invalid.push(/** @type {Element} */ (event.target)); }, options);
    for (const type of ['input', 'change', 'reset', 'beforetoggle', 'play', 'pause', 'copy']) {
      unclobbered(root).addEventListener(type, () => { watch.reacted = true; }, options);
    }
  }
  navigation.addEventListener('navigate', (event) => { watch.downloads ||= event.downloadRequest !== null; }, options);
  performance.addEventListener('openchrome:done', () => watch.wake(), options);
  return watch;
}

function stopWatch() {
  actionWatch?.life.abort();
  actionWatch?.observer.disconnect();
  actionWatch?.wake();
  actionWatch = null;
}

/** @param {(Document | ShadowRoot)[]} roots */
const animationsIn = (roots) => roots.flatMap((root) => unclobbered(root).getAnimations()).filter(({ id }) => id !== CURSOR_ANIMATION);

/** Forgets what has happened so far, such as the page's answer to the pointer's arrival. */
function forgetReactions() {
  if (!actionWatch) return;
  actionWatch.changed = actionWatch.rewrote = actionWatch.reacted = false;
  actionWatch.invalid = [];
}

commands.beginAction = () => {
  startWatch();
  askCauses('begin');
};

commands.resumeAction = () => dropGuard();

commands.endAction = () => {
  wantedSpot = null;
  stopWatch();
  dropGuard();
  askCauses('end');
};
