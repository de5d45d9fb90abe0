import { api, send } from "../api.js";
import { h } from "../dom.js";
import { action, deleteButton, heading, index, problem, sentence, unloaded } from "../forms.js";
import { empty } from "../parts.js";
import { stored } from "../stored.js";
import { models } from "./models.js";
import { download, replayForm } from "./replay.js";

/** @import { Overview, Page, Routine } from "../types.js" */

/** @returns {Routine[] | undefined} */
export const routines = () => stored("routines").value?.routines;

/**
 * @param {Routine} routine
 * @param {string} path
 */
function offer({ name, repairs }, path) {
  /** @param {string} word */
  const answer = (word) => action(name, () => send("POST", `${path}/${word}`));
  return repairs && h("div.body", { key: "offer" }, h("div.notice.warn", {},
    h("strong", {}, "A model repaired this routine, and it then ran to its end."),
    repairs.map(({ step, was, now }) => h("pre", {}, `Step ${step}\nwas ${JSON.stringify(was.args.like)}\nnow ${JSON.stringify(now.args.like)}`)),
    h("div.row", {}, h("button.primary", { onclick: answer("accept") }, "Keep the change"), h("button", { onclick: answer("decline") }, "Drop it"))));
}

/**
 * @param {Overview} overview
 * @param {Routine} routine
 */
function detail(overview, routine) {
  const { name } = routine, path = `routines/${encodeURIComponent(name)}`, text = stored(path).value?.text;
  const save = action(`save ${name}`, async (form) => {
    await send("PUT", path, { text: form.get("text"), overwrite: true });
    if (form.get("to") !== name) location.hash = `routines/${(await send("POST", `${path}/rename`, { to: form.get("to") })).name}`;
  });
  const exported = action(name, async () => download(`${name}.spec.js`, (await api(`${path}/playwright`)).text));
  const remove = () => send("DELETE", path).then(() => { location.hash = "routines"; });
  const secrets = new Set([...text?.matchAll(/\$\{SECRET:([^}]+)\}/g) ?? []].map((found) => found[1]));
  return h("section", { key: name }, heading(name, h("button", { onclick: exported }, "Export for Playwright"), deleteButton(name, remove)),
    problem(name) && h("div.body", { key: "problem" }, problem(name)), offer(routine, path),
    routine.problem ? h("div.body", {}, h("p.notice.bad", {}, sentence(routine.problem))) : replayForm(routine, overview.viewer.operator && models()?.map(({ alias }) => alias) || []),
    text !== undefined && h("form.body", { key: text, onsubmit: save },
      secrets.size > 0 && h("p.muted", {}, `It takes ${[...secrets].join(" and ")} from secrets.toml, in the data folder.`),
      h("textarea.source", { name: "text", spellcheck: "false", "aria-label": "The routine's file" }, text), problem(`save ${name}`),
      h("div.row", {}, h("input", { name: "to", value: name, required: true, "aria-label": "Name" }), h("button", {}, "Save"))));
}

/** @type {Page} */
const page = {
  id: "routines",
  title: "Routines",
  render(overview, item) {
    const all = routines(), open = item ? all?.find(({ name }) => encodeURIComponent(name) === item) : all?.[0];
    const none = item ? empty("There is no such routine", "") : empty("No routines yet", "Record a task once, and it can be replayed with no model.");
    return [
      index(page, encodeURIComponent(open?.name ?? ""), all?.map(({ name, intent, problem }) => ({ id: name, title: name, detail: problem ?? intent ?? "" })), h("a", { href: "#recordings" }, "Record")),
      open ? detail(overview, open) : all ? h("section", {}, none) : unloaded(stored("routines").error),
    ];
  },
};
export default page;
