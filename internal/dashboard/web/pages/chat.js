import { send } from "../api.js";
import { h, redraw } from "../dom.js";
import { action, busy, deleteButton, heading, index, menu, problem, sentence, unloaded, when } from "../forms.js";
import { count, line, pill } from "../parts.js";
import { picture } from "../pictures.js";
import { drafts, stored } from "../stored.js";
import { models } from "./models.js";
import { routines } from "./routines.js";

/** @import { Conversation, Message, Overview, Page } from "../types.js" */

const tones = /** @type {const} */ ({ running: "busy", done: "good", waiting: "warn", stopped: "plain", failed: "bad" });

/** The routines whose names have what has been typed after a slash. */
function offered() {
  const typed = document.querySelector("textarea")?.value.trim().toLowerCase() ?? "";
  return typed.startsWith("/") ? routines()?.filter(({ name }) => name.includes(typed.slice(1))) ?? [] : null;
}

/** @param {Conversation} [conversation] */
function composer(conversation) {
  const name = `say ${conversation?.id}`, aliases = models()?.map(({ alias }) => alias), offers = offered();
  const say = action(name, async (form, event) => {
    const chosen = offered();
    if (chosen) {
      location.hash = `routines/${chosen[0]?.name ?? form.get("text")?.toString().trim().slice(1)}`;
      return;
    }
    const { id } = await send("POST", conversation ? `conversations/${conversation.id}/messages` : "conversations", Object.fromEntries(form));
    /** @type {HTMLFormElement} */ (event.target).reset();
    location.hash = `chat/${id}`;
  });
  /** @param {Event} event */
  const sendOnEnter = (event) => {
    if (!(event instanceof KeyboardEvent) || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (conversation?.status !== "running") /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
  };
  const placeholder = conversation ? "Answer, or say what to do next" : "Say what to do, or type / for your routines";
  return h("form.body.composer", { key: name, onsubmit: say },
    h("textarea", { name: "text", required: true, placeholder, "aria-label": placeholder, oninput: redraw, onkeydown: sendOnEnter }),
    offers && h("div.offers", {}, offers.length === 0 && h("p.muted", {}, "No routine has that name."),
      offers.map((one) => h("a", { key: one.name, href: `#routines/${one.name}` }, `/${one.name}`, line("span.muted", one.intent ?? "")))),
    problem(name),
    h("div.row", {},
      aliases?.length ? menu({ name: "model", "aria-label": "Model" }, aliases, conversation?.model) : aliases && h("a", { href: "#models" }, "Add a model first"),
      h("span.actions", {}, h("button.primary", { disabled: busy(name) || conversation?.status === "running" }, "Send"))));
}

/**
 * @param {Message} message
 * @param {number} at
 * @param {Message[]} all
 */
function entry({ role, text, calls = [], ours }, at, all) {
  if (role === "tool") return [];
  return [text && h(`p.said.${ours ? "muted" : role}`, {}, text), ...calls.map(({ name, args }, i) => {
    const result = all[at + 1 + i];
    return h("details", { key: `${at} ${i}` },
      h("summary", {}, h(`span.dot.${!result ? "busy" : result.failed ? "bad" : "good"}`), h("strong", {}, name), line("code.muted", args)),
      h("pre", {}, [args, result?.text, result?.view].filter(Boolean).join("\n")));
  })];
}

/**
 * @param {Overview} overview
 * @param {Conversation} conversation
 */
function thread(overview, conversation) {
  const { id, status, answer, usage, messages, recordings = [] } = conversation, running = status === "running";
  const session = overview.sessions.find((one) => one.id === conversation.session);
  const tab = session?.tabs.find((one) => one.id === conversation.tab) ?? session?.tabs.at(-1);
  /** @param {string} word */
  const ask = (word) => action(id, () => send("POST", `conversations/${id}/${word}`));
  const remove = () => send("DELETE", `conversations/${id}`).then(() => { location.hash = "chat"; });
  const spent = [count(usage.turns, "turn"), `${usage.estimated ? "about " : ""}${count(usage.inputTokens + usage.outputTokens, "token")}`, usage.cost > 0 && `cost ${usage.cost.toFixed(4)}`];
  return h("section", { key: id },
    heading(conversation.task, h("span.muted", {}, spent.filter(Boolean).join(" · ")), pill(tones[status], status),
      tab && h("button", { key: "take", onclick: ask("handover") }, "Take over"),
      running ? h("button", { key: "stop", onclick: ask("stop") }, "Stop") : deleteButton(id, remove)),
    h("div.beside", {},
      h("div", {},
        h("div.talk", {}, h("div.body", { role: "log" }, messages.flatMap(entry),
          running && h("p.said.muted", { key: "draft" }, drafts.get(id) || "Working…"),
          !running && status !== "done" && answer && h(`p.notice.${tones[status]}`, { key: "end" }, sentence(answer)), problem(id))),
        composer(conversation)),
      h("aside.body", {},
        session && tab ? [picture(session, tab), line("span.muted", tab.url)] : h("p.muted", {}, "It has no tab open."),
        !running && recordings.length > 0 && h("a", { href: `#recordings/${recordings.at(-1)}` }, "Make a routine of what it did"),
        h("small.muted", {}, `Its files go to ${conversation.folder}`))));
}

/** @type {Page} */
const page = {
  id: "chat",
  title: "Chat",
  forOperator: true,
  render(overview, item) {
    /** @type {Conversation[] | undefined} */
    const all = stored("conversations").value?.conversations;
    const open = item && stored(`conversations/${item}`);
    return [
      index(page, item, all?.map(({ id, task, status, started }) => ({ id, title: task, detail: `${when(started)} · ${status}` })), h("a", { href: "#chat" }, "New")),
      !open ? h("section", { key: "new" }, heading("What should the agent do?"), composer()) : open.value ? thread(overview, open.value) : unloaded(open.error),
    ];
  },
};
export default page;
