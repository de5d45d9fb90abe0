import { api } from "../api.js";
import { h } from "../dom.js";

/** @import { Overview, Panel, Question } from "../types.js" */

/**
 * @param {Overview} overview
 * @param {Question} question
 */
function entry(overview, { id, text, choices, session }) {
  // One that has lapsed meanwhile leaves with the next refresh.
  /** @param {number} choice */
  const answer = (choice) => () => api(`questions/${id}`, { method: "POST", body: JSON.stringify({ choice }) }).catch(() => {});
  return h("article.run", { key: id },
    h("div.row", {},
      h("strong", {}, text), h("span.muted", {}, overview.sessions.find((one) => one.id === session)?.name),
      h("span.actions", {}, choices.map((label, choice) => h("button.primary", { onclick: answer(choice) }, label)), h("button", { onclick: answer(-1) }, "Deny"))));
}

/** @type {Panel} */
export default {
  id: "questions",
  title: "Waiting for you",
  place: "top",
  render: (overview) => overview.questions.length > 0 ? h("div.runs", { role: "alert" }, overview.questions.map((question) => entry(overview, question))) : null,
};
