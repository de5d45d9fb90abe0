/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Makes an element. A string is only ever text. `key` tells an element from its siblings between one drawing and the next.
 * @param {string} selector a tag and its classes, such as "span.pill.good"
 * @param {Record<string, string | boolean | undefined | ((event: Event) => unknown)>} attributes
 * @param {...(Child | Child[])} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value || value === "") setAttribute(element, name, value === true ? "" : value);
  }
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  // The content security policy refuses the style attribute, and allows this.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("key") : ""}`;

/**
 * Gives parent these children by changing those it has, so that focus, selection, scrolling and pictures stay.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  const spare = Map.groupBy([...parent.childNodes], identity);
  const nodes = wanted.map((node) => {
    const shown = spare.get(identity(node))?.shift();
    if (shown) update(shown, node);
    return shown ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function update(shown, wanted) {
  if (!(shown instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  // The viewer decides what is open.
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()].filter((name) => name !== "open"))) {
    const value = wanted.getAttribute(name);
    if (value === null) shown.removeAttribute(name);
    else if (value !== shown.getAttribute(name)) setAttribute(shown, name, value);
  }
  for (const handler of ["onclick", "onsubmit", "onclose", "oninput", "onkeydown"]) Reflect.set(shown, handler, Reflect.get(wanted, handler));
  patch(shown, [...wanted.childNodes]);
}

/** Has the page drawn again from the last overview. */
export const redraw = () => dispatchEvent(new Event("redraw"));
