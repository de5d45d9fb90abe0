// The parts that the pages share.
import { h, redraw } from "./dom.js";
import { empty, line } from "./parts.js";
import { outdate } from "./stored.js";

/** @import { Child } from "./dom.js" */

/** @type {Map<string, {busy?: boolean, problem?: string, sure?: boolean}>} How each action went, by a name of its own. */
const actions = new Map();

/**
 * An event handler that runs work once at a time, and keeps its error for problem to show.
 * @param {string} name
 * @param {(form: FormData, event: Event) => unknown} work
 */
export const action = (name, work) => async (/** @type {Event} */ event) => {
  event.preventDefault();
  if (busy(name)) return;
  const form = new FormData(event.target instanceof Element ? event.target.closest("form") ?? undefined : undefined);
  actions.set(name, { busy: true });
  redraw();
  try {
    await work(form, event);
    actions.delete(name);
  } catch (error) {
    actions.set(name, { problem: error instanceof Error ? error.message : String(error) });
  }
  outdate("");
};

/** @param {string} name */
export const busy = (name) => actions.get(name)?.busy ?? false;

/** @param {string} text */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** @param {string} name */
export function problem(name) {
  const text = actions.get(name)?.problem;
  return text ? h("p.notice.bad", { role: "alert" }, sentence(text)) : null;
}

/**
 * Asks once more, with Cancel where the first click was.
 * @param {string} name
 * @param {() => unknown} remove
 */
export function deleteButton(name, remove) {
  const ask = (/** @type {boolean} */ sure) => () => {
    actions.set(name, { sure });
    redraw();
  };
  if (!actions.get(name)?.sure) return [h("button", { type: "button", onclick: ask(true) }, "Delete")];
  return [h("button.danger", { type: "button", key: "confirm", onclick: action(name, remove) }, "Delete it"), h("button", { type: "button", onclick: ask(false) }, "Cancel")];
}

/**
 * @param {string} label
 * @param {Parameters<typeof h>[1]} attributes of the input
 * @param {string} [help]
 */
export const field = (label, attributes, help) => h("label.field", {}, label, h("input", { autocomplete: "off", ...attributes }), help && h("small", {}, help));

/**
 * @param {Parameters<typeof h>[1]} attributes
 * @param {string[]} options
 * @param {string} [chosen]
 * @param {string} [none] the label of an option whose value is empty
 */
export const menu = (attributes, options, chosen, none) => h("select", attributes,
  none && h("option", { value: "" }, none), options.map((option) => h("option", { key: option, selected: option === chosen }, option)));

/**
 * @param {string} title
 * @param {...(Child | Child[])} buttons
 */
export const heading = (title, ...buttons) => h("div.row.heading", {}, line("h2", title), h("span.actions", {}, ...buttons));

/**
 * The list at a page's side.
 * @param {{id: string, title: string}} page
 * @param {string} open the item that is open
 * @param {{id: string, title: string, detail: string}[] | undefined} items
 * @param {Child} add
 */
export const index = (page, open, items, add) => h("section", { key: "index", "aria-label": page.title }, heading(page.title, add),
  h("ul.index", {}, items?.length === 0 && h("li", {}, empty("None yet", "")), items?.map(({ id, title, detail }) => h("li", { key: id },
    h("a", { href: `#${page.id}/${encodeURIComponent(id)}`, "aria-current": encodeURIComponent(id) === open && "true" }, line("strong", title), line("span.muted", detail))))));

/** @param {Error | undefined} error */
export const unloaded = (error) => h("section", { key: "unloaded" }, empty(error ? sentence(error.message) : "Loading…", ""));

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
