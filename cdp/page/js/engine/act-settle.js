// Decides how long to wait for what an action, or a load, has started.

/**
 * After `typing` (and hovering) a page is expected to debounce. `idle` is a load that waits for every request.
 * @typedef {'click' | 'typing' | 'load' | 'idle'} SettleMode
 */

const busySelector = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),' +
  '[class*=spinner i],[class*=skeleton i],[class~=loading],[class~=loader],[class~=is-loading]';
const busyText = /^(loading|please wait|로딩|불러오는 중|처리 중).{0,30}$|^(saving|sending|submitting|processing|searching|working|checking)$|^.{0,30}(ing\b|중|wait).{0,30}(…|\.\.\.)$/im;
/** Only these change what can be read or clicked; a colour that fades does not. */
const movingProperty = /^(opacity|visibility|display|transform|translate|scale|rotate|(max|min)?(height|width)|top|left|right|bottom|inset|margin|clip|gridTemplate|flex|offset(Path|Distance))/i;
const longestAnimation = 1000;
/** How long a page that looks finished may go on loading. */
const finishedLoadBudget = 1500;

const nextTask = () => scheduler.postTask(() => {});

/** A frame that is out of sight is never rendered, so this gives up. @returns {Promise<void>} */
const nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => resolve(nextTask()));
  setTimeout(resolve, 100);
});

/** @param {Element} element */
const isRendered = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** An idle progress bar is often kept in the page with no height. @param {Element} element */
function isFoldedAway(element) {
  const { width, height } = element.getBoundingClientRect();
  return width * height === 0 && getComputedStyle(element).overflow !== 'visible';
}

/** The text of an element that holds little, and otherwise nothing. @param {Element} element */
function shortTextOf(element) {
  if (!(element instanceof HTMLElement) || element.childElementCount > 8 || element.textContent.length > 400) return '';
  return element.isConnected && isRendered(element) ? element.innerText.trim() : '';
}

/**
 * Whether the page says that more is to come.
 * @param {Watch} watch
 * @param {boolean} loading
 */
function looksBusy(watch, loading) {
  /** @param {Element} element */
  const holdsSign = (element) => [element, ...element.querySelectorAll(busySelector)].some((e) => e.matches(busySelector) && isRendered(e) && !isFoldedAway(e));
  if (!loading) {
    return [...watch.touched].some((element) => element.isConnected &&
      (busyText.test(shortTextOf(element)) || holdsSign(element) || !watch.rewrote && element.matches('button:disabled')));
  }
  const { body } = page;
  if (!body) return false;
  if (body.getElementsByTagName('*').length > 2000) return false;
  const text = body.innerText.trim();
  if (text) return busyText.test(text) || holdsSign(body);
  return watch.roots.length === 1 && !body.querySelector('input,button,select,textarea,canvas,img,svg,video,iframe,frame,embed,object') &&
    body.querySelector(':not(script):empty') !== null;
}

/**
 * How much longer the work is worth waiting for, in ms.
 * @param {PendingWork} work
 * @param {{mode: SettleMode, busy: boolean, answered: boolean, left: number}} state
 */
function patienceFor({ kind, delay, age, repeats, endless }, { mode, busy, answered, left }) {
  const settled = mode === 'load' && !busy;
  if (endless || settled && (repeats && kind !== 'task' || kind === 'interval')) return 0;
  /** A timer that is overdue is about to run. @param {number} longest */
  const timer = (longest) => delay <= longest && delay - age < left ? delay - age + 250 : 0;
  switch (kind) {
    case 'timer':
      if (busy) return timer(Infinity);
      if (mode === 'load') return timer(300);
      if (mode === 'click') return timer(answered ? 999 : Infinity);
      return timer(answered ? 1000 : 1500);
    case 'interval': return timer(mode === 'click' && answered && !busy ? 350 : 1000);
    case 'frame': return (window === top ? 1000 : 100) - age;
    case 'task': return 500 - age;
    case 'request': return settled ? 1000 - age : left;
    case 'stream': return (busy ? 1000 : 300) - age;
    case 'reply': return busy ? left : (answered || settled ? 300 : 1000) - age;
  }
}

/**
 * The time until an animation that moves or reveals its target ends; 0 for any other.
 * @param {Animation} animation
 */
function timeToRest(animation) {
  const { effect } = animation;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || animation.timeline !== page.timeline) return 0;
  const left = (Number(effect.getComputedTiming().endTime) - Number(animation.currentTime)) / Math.abs(animation.playbackRate);
  const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => movingProperty.test(name)));
  return moves && Number.isFinite(left) ? Math.max(left, 1) : 0;
}

/** @param {Watch} watch */
function newAnimations(watch) {
  return animationsIn(watch.roots).filter((animation) => {
    const left = watch.oldAnimations.has(animation) ? 0 : timeToRest(animation);
    if (!left || left > longestAnimation) return false;
    const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
    if (!target || pseudoElement) return pseudoElement?.startsWith('::view-transition');
    // Ripples, floating labels, ticks and the like only decorate a control.
    return !target.closest('button,a[href],label,legend,svg,[role=button],[role=switch],[role=checkbox]') &&
      (target.textContent !== '' || target.querySelector('slot') || getComputedStyle(target).pointerEvents !== 'none');
  });
}

/** Keeps the text that is up now, since it may be gone by the reply. @param {Watch} watch */
function sampleShown(watch) {
  const now = performance.now();
  for (const element of watch.touched) {
    // A list that was open on the way is no notice.
    if (element.closest(optionSelector) ?? element.querySelector(optionSelector)) continue;
    const text = shortTextOf(element), known = watch.shown.get(element);
    if (known?.until === Infinity && known.text !== text) known.until = now;
    const keepsOld = known && (known.text === text || known.until - known.since >= shortestNotice);
    if (text && !keepsOld && !busyText.test(text) && watch.rewrote) watch.shown.set(element, { text, since: now, until: Infinity });
  }
}
const shortestNotice = 200;

/** @param {Watch} watch */
function vanishedNotices(watch) {
  if (!watch.shown.size) return [];
  sampleShown(watch);
  const texts = [...watch.shown].filter(([element, { since, until }]) =>
    until !== Infinity && until - since >= shortestNotice && !shortTextOf(element)).map(([, { text }]) => clipText(text, 200));
  return [...new Set(texts)].slice(0, 3);
}

/**
 * @param {PendingWork} work
 * @param {boolean} expected Whether the page seems to be waiting for it.
 */
function describeWork({ kind, label, delay, age, endless }, expected) {
  if (kind === 'request' && label) return `${endless ? 'polling' : 'request'} ${label}`;
  if (!expected) return '';
  if (endless || kind === 'interval') return 'a repeating update';
  return kind === 'timer' && delay < 60000 ? `a timer due in ${Math.max(1, Math.ceil((delay - age) / 1000))} s` : '';
}

/**
 * @param {Watch} watch
 * @param {number} patience
 * @returns {Promise<void>}
 */
function untilWoken(watch, patience) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, patience);
    watch.wake = () => { clearTimeout(timer); resolve(); };
  });
}

/**
 * @param {SettleMode} mode
 * @param {number} limit in ms
 */
commands.settle = async (mode, limit) => {
  const began = performance.now(), loading = mode === 'load' || mode === 'idle';
  const watch = actionWatch ?? startWatch();
  if (page.readyState === 'loading') {
    await new Promise((resolve) => {
      page.addEventListener('readystatechange', resolve, { once: true });
      setTimeout(resolve, limit);
    });
  }
  watch.shown.clear();
  let report, busy, lastWork = began, waited = false;
  for (;;) {
    // Work that has just called back has yet to run its promises and what it queued.
    await nextTask();
    const now = performance.now();
    report = askCauses('report');
    busy = looksBusy(watch, loading);
    const left = began + (mode === 'load' && !busy ? Math.min(limit, finishedLoadBudget) : limit) - now;
    const state = { mode, busy, left, answered: mode === 'click' ? watch.changed || watch.reacted : watch.rewrote };
    const pending = report?.pending ?? [];
    let patience = pending.reduce((most, work) => Math.max(most, patienceFor(work, state)), 0);
    if (patience > 0) lastWork = now;
    // After input Chrome runs no idle callback until it has drawn a frame, which an unchanged page does not ask for.
    if (pending.some(({ kind }) => kind === 'frame')) requestAnimationFrame(() => {});
    // With no tracker, or a sign of work that it cannot see, all that is left is to give the page some time.
    if (!report) patience = began + 100 - now;
    else if (busy && !pending.length && page.scripts.length) patience = lastWork + 1000 - now;
    for (const animation of loading || now - lastWork > longestAnimation ? [] : newAnimations(watch)) {
      patience = Math.max(patience, timeToRest(animation) + 50);
      animation.finished.then(() => watch.wake(), () => watch.wake());
    }
    if (patience <= 0 || left <= 0 || watch !== actionWatch) break;
    if (!loading) sampleShown(watch);
    waited = true;
    await untilWoken(watch, Math.min(patience, left));
  }
  const reacted = watch.changed || watch.reacted || Boolean(report?.requests);
  const pending = (report?.pending ?? []).map((work) => describeWork(work, busy || !loading && !watch.rewrote && mode === 'click'));
  return {
    pending: [...new Set(pending)].filter(Boolean).slice(0, 5), reacted, waited, downloads: watch.downloads,
    briefly: vanishedNotices(watch),
    invalid: [...new Set(watch.invalid)].slice(0, 5).map((field) =>
      ({ ...describeElement(field), problem: /** @type {HTMLInputElement} */ (field).validationMessage })),
  };
};

/**
 * Waits for the page to change, and reports false at once if nothing is left that could change it.
 * @param {number} limit in ms
 * @param {boolean} always
 */
commands.awaitChange = async (limit, always) => {
  const watch = actionWatch ?? startWatch();
  // What is wanted may be in a frame that would not load by itself.
  const lazyFrames = selectAll('iframe[loading]').filter((frame) => awaitsScrolling(frame) && isRendered(frame));
  for (const frame of lazyFrames) frame.setAttribute('loading', 'eager');
  const alive = always || lazyFrames.length > 0 || page.readyState !== 'complete' || (askCauses('report')?.alive ?? true) ||
    animationsIn(watch.roots).some((animation) => animation.playState === 'running');
  // An element may get its shadow root with no mutation.
  watch.grown = true;
  if (alive) await untilWoken(watch, limit);
  await nextFrame();
  return alive;
};

commands.nextFrame = nextFrame;

/**
 * @param {boolean} isText
 * @param {string} value Text that can be read on the page, or a selector.
 * @param {boolean} onShow
 * @returns {boolean | null} null for a bad selector
 */
commands.isPresent = (isText, value, onShow) => {
  const says = (/** @type {string} */ text) => squeeze(text).toLowerCase().includes(squeeze(value).toLowerCase());
  // A page's text leaves out the labels that name its fields.
  if (isText) return says(textOf(page.documentElement)) || selectAll('label').some((label) => says(label.textContent) && isVisible(label) && says(visibleTextOf(label)));
  return selectEverywhere(value)?.some((element) => !onShow || isRendered(element) && faceOf(element)) ?? null;
};
