// Geometry for screenshots.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @param {Element} element
 * @returns {Box}
 */
function plainBoxOf(element) {
  const { x, y, width, height } = unclobbered(element).getBoundingClientRect();
  return { x, y, width, height };
}

/** @param {boolean} withCursor */
commands.stage = (withCursor) => {
  if (!withCursor) hideCursor();
  const view = /** @type {VisualViewport} */ (visualViewport);
  const zoomed = view.scale !== 1;
  const scroller = page.scrollingElement ?? page.documentElement;
  const viewport = { x: view.pageLeft, y: view.pageTop, width: zoomed ? view.width : innerWidth, height: zoomed ? view.height : innerHeight };
  const content = { x: 0, y: 0, width: Math.max(scroller?.scrollWidth ?? 0, view.width), height: Math.max(scroller?.scrollHeight ?? 0, view.height) };
  // A right-to-left page scrolls to negative positions, but is captured from its left edge.
  const shift = scroller && getComputedStyle(page.body ?? scroller).direction === 'rtl' ? content.width - scroller.clientWidth : 0;
  viewport.x += shift;
  return { viewport, content, density: devicePixelRatio, zoomed, origin: { x: scrollX + shift, y: scrollY } };
};

/**
 * @param {number} id
 * @returns {Box | null} null if the element is not drawn
 */
commands.bringIntoPicture = (id) => {
  const element = elementOf(id);
  if (!element || !isVisible(element)) return null;
  const before = plainBoxOf(element);
  if (!before.width || !before.height) return null;
  // The middle of the viewport is where sticky bars are not.
  const inFrame = window !== top;
  if (inFrame || !isUncovered(element, before) || before.y < 0 || before.y + before.height > innerHeight) {
    unclobbered(element).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  }
  return plainBoxOf(element);
};

/**
 * Whether the element itself is what shows at its middle. Outside the viewport there is no telling.
 * @param {Element} element
 * @param {Box} box
 */
function isUncovered(element, box) {
  const x = box.x + box.width / 2, y = box.y + box.height / 2;
  if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) return true;
  const root = /** @type {Document | ShadowRoot} */ (unclobbered(element).getRootNode());
  const hit = unclobbered(root).elementFromPoint(x, y);
  if (!hit) return false;
  return flatContains(element, hit) || hit === flatParent(element) || labelsFor(element).some((label) => label.contains(hit)) ||
    element instanceof HTMLInputElement && unclobbered(flatParent(element) ?? element).contains(hit);
}

const MOST_MARKS = 1000;

/** @param {Box | null} area the viewport unless given */
commands.controlsIn = (area) => {
  const { x, y, width, height } = area ?? { x: 0, y: 0, width: innerWidth, height: innerHeight };
  /** @type {{id: number, box: Box, label: string}[]} */
  const controls = [];
  holdsPart(documentOutline(false).children, (part) => {
    if (!isOperable(part) || part.kind === 'frame' || part.states.includes('invisible')) return false;
    const drawn = isVisible(part.element) ? part.element : labelsFor(part.element).find(isVisible) ?? part.element;
    // A link that wraps is marked on its first line.
    const pieces = unclobbered(drawn).getClientRects();
    const box = pieces.length > 1 ? { x: pieces[0].x, y: pieces[0].y, width: pieces[0].width, height: pieces[0].height } : plainBoxOf(drawn);
    const inside = box.x < x + width && box.x + box.width > x && box.y < y + height && box.y + box.height > y;
    if (inside && isUncovered(drawn, box)) controls.push({ id: part.id, box, label: labelOf(part, false).toWellFormed() });
    return controls.length >= MOST_MARKS;
  });
  return controls;
};
