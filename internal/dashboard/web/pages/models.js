import { send } from "../api.js";
import { h } from "../dom.js";
import { action, deleteButton, field, heading, index, menu, problem, unloaded } from "../forms.js";
import { pill } from "../parts.js";
import { stored } from "../stored.js";

/** @import { Model, Page } from "../types.js" */

/** @returns {Model[] | undefined} */
export const models = () => stored("models").value?.models;

let saved = "";

/**
 * @param {Model | undefined} model
 * @param {Model[]} all
 */
function editor(model, all) {
  const name = `model ${model?.alias}`, price = { type: "number", min: "0", step: "any" };
  const save = action(name, async (form, event) => {
    const alias = String(form.get("alias")).trim();
    await send("PUT", `models/${encodeURIComponent(alias)}`, {
      ...Object.fromEntries(form), inputPrice: Number(form.get("inputPrice")), outputPrice: Number(form.get("outputPrice")),
    });
    const key = /** @type {Element} */ (event.target).querySelector("[type=password]");
    if (key instanceof HTMLInputElement) key.value = "";
    saved = alias;
    location.hash = `models/${alias}`;
  });
  const remove = () => send("DELETE", `models/${model?.alias}`).then(() => { location.hash = "models"; });
  return h("section", { key: name }, heading(model?.alias ?? "Add a model", model && deleteButton(name, remove)),
    h("form.body", { onsubmit: save, oninput: () => { saved = ""; } },
      h("p.muted", {}, "Any endpoint that speaks OpenAI's chat completions, with tools. The first in the list is the default."),
      h("div.fields", {},
        field("Alias", { name: "alias", required: true, value: model?.alias, readonly: Boolean(model) }, "A short name of your own"),
        field("Base URL", { name: "baseUrl", type: "url", required: true, value: model?.baseUrl }, "Usually ends in /v1"),
        field("Model", { name: "model", required: true, value: model?.model }, "As the endpoint knows it"),
        field("Key", { name: "key", type: "password", autocomplete: "new-password" }, model?.hasKey ? "One is stored. It is dropped if the base URL changes." : "Stored for you alone, and never shown again"),
        field("Input price", { name: "inputPrice", ...price, value: model?.inputPrice?.toString() }, "For a million tokens"),
        field("Output price", { name: "outputPrice", ...price, value: model?.outputPrice?.toString() }, "For a million tokens"),
        h("label.field", {}, "When stuck", menu({ name: "stronger" }, all.map(({ alias }) => alias).filter((alias) => alias !== model?.alias), model?.stronger, "Give up"),
          h("small", {}, "A stronger alias to move to"))),
      problem(name), h("div.row", {}, h("button.primary", {}, "Save"), saved === model?.alias && pill("good", "Saved"))));
}

/** @type {Page} */
const page = {
  id: "models",
  title: "Models",
  forOperator: true,
  render(_, item) {
    const all = models();
    return [
      index(page, item, all?.map(({ alias, model, baseUrl }) => ({ id: alias, title: alias, detail: `${model} · ${baseUrl}` })), h("a", { href: "#models" }, "Add")),
      all ? editor(all.find(({ alias }) => encodeURIComponent(alias) === item), all) : unloaded(stored("models").error),
    ];
  },
};
export default page;
