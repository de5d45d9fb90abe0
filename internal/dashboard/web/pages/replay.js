// The form that runs a routine, once or for each row of a table.
import { linesOf, request, send } from "../api.js";
import { h, redraw } from "../dom.js";
import { action, busy, field, menu, problem } from "../forms.js";
import { count, duration, line } from "../parts.js";

/** @import { Routine } from "../types.js" */

/** @typedef {{name: string, data?: unknown, error?: {message: string}}} Row */

/** @type {Map<string, {once?: {durationMs: number, data?: object}, rows?: Row[], total?: number, stop?: AbortController}>} */
const outcomes = new Map();

const shownRows = 200;

/** @param {unknown} value */
const asText = (value) => typeof value === "string" ? value : JSON.stringify(value);

/**
 * Only what has been changed is sent, so that a recorded value never stands in for a missing column.
 * @param {Routine} routine
 * @param {FormData} form
 */
function paramsIn({ parameters = [] }, form) {
  return Object.fromEntries(parameters.flatMap(({ name, default: recorded }) => {
    const typed = String(form.get(`param ${name}`));
    return typed === (asText(recorded) ?? "") ? [] : [[name, Array.isArray(recorded) ? JSON.parse(typed) : typed]];
  }));
}

/**
 * @param {Routine} routine
 * @param {FormData} form
 */
async function run(routine, form) {
  const path = `routines/${encodeURIComponent(routine.name)}`, table = form.get("rows"), params = paramsIn(routine, form);
  outcomes.delete(routine.name);
  if (!(table instanceof File && table.name)) {
    outcomes.set(routine.name, { once: await send("POST", `${path}/run`, { params, repair: form.get("repair") ?? "" }) });
    return;
  }
  const stop = new AbortController(), rows = /** @type {Row[]} */ ([]);
  const response = await request(`${path}/rows`, { method: "POST", body: JSON.stringify({ csv: (await table.bytes()).toBase64(), params }), signal: stop.signal });
  outcomes.set(routine.name, { rows, stop, total: Number(response.headers.get("X-Total-Count")) });
  try {
    for await (const text of linesOf(response)) {
      rows.push(JSON.parse(text));
      redraw();
    }
  } catch {
    throw new Error("the run was cut short. The row after the last that finished may have been sent, so check it");
  }
}

/**
 * Offers text as a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {string} name */
function outcome(name) {
  const { once, rows, total = 0 } = outcomes.get(name) ?? {};
  if (once) return h("div.notice.good", { role: "status" }, `Done in ${duration(once.durationMs)}.`, once.data && h("pre", {}, JSON.stringify(once.data, null, 2)));
  if (!rows) return null;
  const failed = rows.filter((row) => row.error), shown = [...failed, ...rows.filter((row) => !row.error).reverse()].slice(0, shownRows);
  const save = () => download(`${name}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return h(`div.notice.${failed.length > 0 ? "warn" : rows.length < total ? "busy" : "good"}`, {},
    h("div.row", { role: "status" }, `${rows.length - failed.length} of ${count(total, "row")} done, ${failed.length} failed.`,
      h("span.actions", {}, h("button", { type: "button", onclick: save }, "Save the results"))),
    h("ul.results.outcomes", {}, shown.map(({ name, data, error }) => h("li", { key: name },
      h(`span.dot.${error ? "bad" : "good"}`), h("span", {}, name), line("span.muted", error?.message ?? asText(data ?? "").replace(/^\{\}$/, "Done")), h("span")))));
}

/**
 * @param {Routine} routine
 * @param {string[]} aliases
 */
export function replayForm(routine, aliases) {
  const name = `run ${routine.name}`, { parameters = [] } = routine, stop = busy(name) && outcomes.get(routine.name)?.stop;
  return h("form.body", { key: name, onsubmit: action(name, (form) => run(routine, form)) },
    routine.intent && h("p", {}, routine.intent),
    h("div.fields", {}, parameters.map((p) => field(p.name, { key: p.name, name: `param ${p.name}`, value: asText(p.default) }))),
    h("div.fields", {},
      parameters.length > 0 && field("Or once for each row of a table", { name: "rows", type: "file", accept: ".csv,.tsv,.txt" }, "A CSV file with a column for each parameter"),
      aliases.length > 0 && h("label.field", {}, "If a step cannot be found", menu({ name: "repair" }, aliases, "", "Stop"), h("small", {}, "Or let this model repair it, in a single run"))),
    h("div.row", {}, h("button.primary", { disabled: busy(name) }, busy(name) ? "Running…" : "Run"), stop && h("button", { type: "button", onclick: () => stop.abort() }, "Stop")),
    problem(name), outcome(routine.name));
}
