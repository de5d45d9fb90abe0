// The shadow cursor. It is drawn by the root's pseudo-elements, so no view, selector, observer or click can meet it.

const CURSOR_ANIMATION = 'openchrome-cursor';
const CURSOR_LIFE = 2500;
const CURSOR_RULES = `:root:root::before,:root:root::after{all:initial;content:'';position:fixed;left:0;top:0;z-index:2147483647;pointer-events:none;opacity:0}
  :root:root::before{width:44px;height:44px;margin:-22px;border-radius:50%;background:#7c3aed55;outline:2px solid #7c3aed}
  :root:root::after{width:18px;height:24px;background:#7c3aed;clip-path:polygon(0 0,100% 58%,58% 62%,76% 94%,58% 100%,42% 68%,0 88%)}`;

/** @type {{sheet: CSSStyleSheet, at: Spot, playing: Animation[]} | null} */
let shadowCursor = null;

function hideCursor() {
  if (!shadowCursor?.playing.length) return;
  const { sheet, playing } = shadowCursor;
  for (const animation of playing.splice(0)) animation.cancel();
  document.adoptedStyleSheets = page.adoptedStyleSheets.filter((other) => other !== sheet);
}

/**
 * @param {Spot} to
 * @param {boolean} presses
 */
commands.showCursor = (to, presses) => {
  hideCursor();
  const root = page.documentElement;
  if (['::before', '::after'].some((part) => getComputedStyle(root, part).content !== 'none')) return; // the page has its own use for them
  if (!shadowCursor) {
    shadowCursor = { sheet: new CSSStyleSheet(), at: to, playing: [] };
    shadowCursor.sheet.replaceSync(CURSOR_RULES);
  }
  const { sheet, at: from, playing } = shadowCursor;
  shadowCursor.at = to;
  document.adoptedStyleSheets = [...page.adoptedStyleSheets, sheet];
  const [start, end] = [from, to].map(({ x, y }) => `${x}px ${y}px`);
  playing.push(root.animate(
    [{ translate: start, opacity: 1, easing: 'ease-out' }, { translate: end, opacity: 1, offset: 0.05 }, { translate: end, opacity: 1, offset: 0.85 }, { translate: end, opacity: 0 }],
    { id: CURSOR_ANIMATION, pseudoElement: '::after', duration: CURSOR_LIFE }));
  playing[0].onfinish = hideCursor;
  if (presses) {
    playing.push(root.animate([{ translate: end, scale: 0.3, opacity: 1 }, { translate: end, scale: 1.2, opacity: 0 }],
      { id: CURSOR_ANIMATION, pseudoElement: '::before', duration: 600, easing: 'ease-out' }));
  }
};
