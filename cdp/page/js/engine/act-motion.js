// Dragging and scrolling.

/** @type {{start: Event | null, landed: boolean}} */
let dragSeen = { start: null, landed: false };

commands.watchDrag = () => {
  const seen = dragSeen = /** @type {typeof dragSeen} */ ({ start: null, landed: false });
  const options = { capture: true, signal: actionWatch?.life.signal };
  addEventListener('dragstart', (event) => { seen.start = event; }, options);
  addEventListener('drop', () => { seen.landed = true; }, options);
  // A sortable list moves its items while they are dragged over, and may take no drop at all.
  addEventListener('dragover', () => {
    const parent = seen.start?.target instanceof Element ? seen.start.target : null, place = parent?.previousSibling, holder = parent?.parentNode;
    setTimeout(() => { seen.landed ||= parent?.previousSibling !== place || parent?.parentNode !== holder; });
  }, options);
  askCauses('step');
};

/** @type {Event | null} */
let lastFileDrag = null;

commands.watchFileDrop = () => {
  commands.watchDrag();
  lastFileDrag = null;
  const options = { capture: true, signal: actionWatch?.life.signal };
  addEventListener('dragover', (event) => { lastFileDrag = event; }, options);
  // The browser would open a file whose drop nobody has cancelled.
  addEventListener('drop', (event) => event.preventDefault(), options);
};

commands.wantsFiles = async () => {
  await nextFrame();
  return lastFileDrag?.defaultPrevented ?? false;
};

commands.dragStarted = () => dragSeen.start !== null && !dragSeen.start.defaultPrevented;

commands.dragLanded = async () => {
  // The browser acknowledges a drop before the page has had it.
  if (!dragSeen.landed) await nextFrame();
  if (!dragSeen.landed) await nextFrame();
  return dragSeen.landed;
};

/** @param {number} milliseconds */
commands.pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {(element: Element, across: boolean) => boolean} */
function canScroll(element, across) {
  const room = across ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room < 2) return false;
  return element === page.scrollingElement || element !== page.documentElement && /auto|scroll/.test(getComputedStyle(element)[across ? 'overflowX' : 'overflowY']);
}

/**
 * The element, or the nearest around it, that scrolls. With none it is the page, or in an application whose page is fixed, its largest pane.
 * @param {Element | null} element
 * @param {boolean} across
 */
function scrollerFor(element, across) {
  const root = page.scrollingElement ?? page.documentElement;
  if (element) return lineageOf(element).find((e) => canScroll(e, across)) ?? root;
  const modal = openModal();
  if (!modal && canScroll(root, across)) return root;
  const panes = [modal ?? root, ...elementsUnder(modal ?? root)].filter((e) => canScroll(e, across) && hasBox(e));
  return panes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? root;
}

/** @type {{scroller: Element, from: Spot, way: Spot, wheel: boolean} | null} */
let scrolling = null;

/**
 * @param {number} id 0 for the page, or what is at the spot
 * @param {Spot} way How far to go.
 * @param {Spot | null} spot Where the wheel will turn; null to scroll by script now.
 * @param {boolean} smooth
 */
commands.beginScroll = async (id, way, spot, smooth) => {
  const scroller = scrollerFor(elementOf(id) ?? (spot && elementAtSpot(spot)), way.x !== 0);
  scrolling = { scroller, way, wheel: spot !== null, from: { x: scroller.scrollLeft, y: scroller.scrollTop } };
  askCauses('step');
  if (!spot) scroller.scrollBy({ left: way.x, top: way.y, behavior: smooth ? 'smooth' : 'instant' });
};

/** Waits until the scrolling has stopped and observers have been told of it. */
commands.scrollStopped = async () => {
  for (let frames = 0, still = 0, last = ''; scrolling && frames < 120 && still < 2; frames++) {
    askCauses('step');
    await nextFrame();
    const place = `${scrolling.scroller.scrollLeft},${scrolling.scroller.scrollTop}`;
    // A wheel may take some frames to start a tab that is not on show.
    const { scroller, from, wheel } = scrolling;
    const unstarted = wheel && frames < 12 && scroller.scrollLeft === from.x && scroller.scrollTop === from.y;
    still = place === last && !unstarted ? still + 1 : 0;
    last = place;
  }
};

commands.scrollPosition = () => {
  if (!scrolling) return {};
  const { scroller: { scrollLeft: x, scrollTop: y, scrollWidth, scrollHeight, clientWidth, clientHeight }, from, way } = scrolling;
  const room = way.x > 0 ? scrollWidth - clientWidth - x : way.y > 0 ? scrollHeight - clientHeight - y : way.x < 0 ? x : y;
  return {
    scrolled: x !== from.x || y !== from.y, position: { x: Math.round(x), y: Math.round(y) }, atEnd: Math.abs(room) < 1,
    dimensions: { scrollWidth, scrollHeight, clientWidth, clientHeight },
  };
};
