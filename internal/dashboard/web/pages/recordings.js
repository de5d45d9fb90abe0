import { send } from "../api.js";
import { h } from "../dom.js";
import { action, busy, deleteButton, field, heading, index, menu, problem, unloaded, when } from "../forms.js";
import { count, empty, pill } from "../parts.js";
import { stored } from "../stored.js";
import { models } from "./models.js";

/** @import { Ambiguity, Overview, Page, Recording } from "../types.js" */

/** @type {Map<string, Ambiguity[]>} What the compiler has asked about each recording. */
const asked = new Map();

function starter() {
  const start = action("record", async (form) => {
    const { id } = await send("POST", "recordings", { url: form.get("url") });
    location.hash = `recordings/${id}`;
  });
  return h("section", { key: "start" }, heading("Show it once"),
    h("form.body", { onsubmit: start },
      h("p", {}, "A window opens at this address. Do the task in it, then come back here and stop. To have the routine return some text or a table, Alt+click it."),
      field("Where the task starts", { name: "url", required: true, placeholder: "shop.example/orders" }, "Passwords and card numbers are not stored."),
      problem("record"), h("div.row", {}, h("button.primary", { disabled: busy("record") }, "Record"))));
}

/**
 * @param {Recording} recording
 * @param {Recording["acts"][0]} step
 */
function row({ id, live }, { act, text, folded, keyframe }) {
  const picture = keyframe === undefined ? undefined : stored(`recordings/${id}/keyframes/${keyframe}`).value?.base64;
  const question = asked.get(id)?.find((one) => one.act === act);
  return h("li", { key: String(act) },
    keyframe === undefined ? h("span") : h("span.picture", {}, h("img", { alt: "", src: picture && `data:image/jpeg;base64,${picture}` })),
    h("div.act", {},
      h("label", {}, !live && h("input", { type: "checkbox", name: "keep", value: String(act), checked: true }), text),
      folded ? h("small.muted", {}, `${count(folded, "other event")} folded into it`) : null,
      question && h("div.notice.warn", { role: "radiogroup", "aria-label": question.text }, h("strong", {}, question.text),
        question.options.map((option) => h("label", {}, h("input", { type: "radio", name: `answer ${act}`, value: option.id }), option.text)))));
}

/**
 * @param {Recording} recording
 * @param {FormData} form
 */
async function compile({ id, acts }, form) {
  const answers = Object.fromEntries(acts.filter(({ act }) => form.has(`answer ${act}`)).map(({ act }) => [act, form.get(`answer ${act}`)]));
  const skip = acts.map(({ act }) => act).filter((act) => !form.getAll("keep").includes(String(act)));
  const result = await send("POST", `recordings/${id}/compile`, { name: form.get("name"), intent: form.get("intent"), model: form.get("model") ?? "", answers, skip });
  if (result.saved) location.hash = `routines/${result.name}`;
  else if (!result.questions?.length) throw new Error("give the routine a name");
  else {
    asked.set(id, result.questions);
    throw new Error(`answer the ${result.questions.length === 1 ? "question" : "questions"} above, then make the routine`);
  }
}

/**
 * @param {Overview} overview
 * @param {Recording} recording
 */
function review(overview, recording) {
  const { id, live, acts, intent } = recording, aliases = overview.viewer.operator && models()?.map(({ alias }) => alias) || [];
  const remove = () => send("DELETE", `recordings/${id}`).then(() => { location.hash = "recordings"; });
  const buttons = live ? [pill("bad", "Recording"), h("button.primary", { onclick: action(id, () => send("POST", `recordings/${id}/stop`)) }, "Stop")] : deleteButton(id, remove);
  return h("section", { key: id }, heading(intent || recording.url || "Recording", buttons),
    h("form.body", { onsubmit: action(id, (form) => compile(recording, form)) },
      acts.length > 0 ? h("ul.acts", {}, acts.map((act) => row(recording, act))) : empty("Nothing was done", ""),
      !live && h("div.fields", {},
        field("Name", { name: "name", required: true }, "To replay it by"), field("What it is for", { name: "intent", value: intent }),
        aliases.length > 0 && h("label.field", {}, "Improve the wording with", menu({ name: "model" }, aliases, "", "No model"))),
      problem(id), !live && h("div.row", {}, h("button.primary", { disabled: busy(id) }, "Make the routine"), h("span.muted", {}, "Untick a step to leave it out."))));
}

/** @type {Page} */
const page = {
  id: "recordings",
  title: "Recordings",
  render(overview, item) {
    /** @type {Recording[] | undefined} */
    const all = stored("recordings").value?.recordings;
    const open = item && stored(`recordings/${item}`);
    return [
      index(page, item, all?.map(({ id, intent, url, started, live }) => ({ id, title: intent || url || "Empty", detail: live ? "Recording now" : when(started) })), h("a", { href: "#recordings" }, "New")),
      !open ? starter() : open.value ? review(overview, open.value) : unloaded(open.error),
    ];
  },
};
export default page;
