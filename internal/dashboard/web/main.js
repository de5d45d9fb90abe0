import { api, hasToken, Refusal, signIn, signInFromAddress, signOut } from "./api.js";
import { h, patch } from "./dom.js";
import { figures } from "./figures.js";
import chat from "./pages/chat.js";
import models from "./pages/models.js";
import recordings from "./pages/recordings.js";
import routines from "./pages/routines.js";
import calls from "./panels/calls.js";
import clients from "./panels/clients.js";
import questions from "./panels/questions.js";
import runs from "./panels/runs.js";
import sessions from "./panels/sessions.js";
import tree from "./panels/tree.js";
import { duration, pill } from "./parts.js";
import { follow, forget } from "./stored.js";

/** @import { Overview, Page, Panel } from "./types.js" */

/** @type {Panel[]} */
const panels = [questions, clients, runs, sessions, tree, calls];

/** @type {Page[]} */
const pages = [chat, routines, recordings, models];

/** @param {Overview} shown */
const pagesFor = (shown) => pages.filter((page) => shown.viewer.operator || !page.forOperator);

/**
 * The address is #page/item, or has no fragment for the overview.
 * @param {Overview} shown
 */
function route(shown) {
  const [id, item = ""] = location.hash.slice(1).split("/");
  return { page: pagesFor(shown).find((page) => page.id === id), item };
}

const refreshMs = 1000;
const chromeTones = /** @type {const} */ ({ running: "good", starting: "busy", stopped: "plain", failed: "bad" });

/** @type {Overview | null} */
let overview = null;
let signedOut = false;
let problem = "";
let turn = 0;

const brand = () => h("h1", {}, h("img", { src: "logo.svg", alt: "" }), "OpenChrome");

/** @param {() => void} change */
function changeCredential(change) {
  change();
  forget();
  overview = null;
  refresh();
}

function signInForm() {
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    changeCredential(() => signIn(document.querySelector("input")?.value ?? ""));
  };
  return h("form.sign-in", { onsubmit: submit },
    brand(),
    h("label", {}, "Token or API key", h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" })),
    problem && h("p.problem", { role: "alert" }, `Not signed in: ${problem}.`),
    h("button.primary", {}, "Sign in"),
    h("p.muted", {}, "Use the one that your MCP client sends. It is kept until you close this tab."));
}

/** @param {Overview} shown */
function header(shown) {
  const { chrome, version, uptimeMs, viewer } = shown, current = route(shown).page?.id ?? "";
  return h("header", {},
    brand(),
    h("nav", {}, [{ id: "", title: "Overview" }, ...pagesFor(shown)].map(({ id, title }) => h("a", { href: `#${id}`, "aria-current": id === current && "page" }, title))),
    problem ? pill("plain", "Not connected") : pill(chromeTones[chrome], `Chrome ${chrome}`),
    h("span.muted", { title: `Version ${version}` }, `up ${duration(uptimeMs)}`),
    h("span.actions", {},
      h("span.muted", {}, viewer.operator ? "Operator" : `${viewer.tenant} · ${viewer.scope}`),
      hasToken() && !viewer.desktop && h("button", { onclick: () => changeCredential(signOut) }, "Sign out")));
}

/**
 * @param {Overview} shown
 * @param {Panel["place"]} place
 */
function column(shown, place) {
  return h(`div.column.${place}`, {}, panels.filter((panel) => panel.place === place).map(({ id, title, render }) => {
    const content = render(shown);
    return content && h("section", { key: id, id, "aria-label": title }, h("h2", {}, title), content);
  }));
}

function draw() {
  if (signedOut) return patch(document.body, [signInForm()]);
  const banner = problem ? [h("p.banner", { role: "alert" }, `Trying again, as ${problem}.`)] : [];
  if (!overview) return patch(document.body, banner);
  const { page, item } = route(overview);
  if (page) follow();
  const content = page?.render(overview, item) ?? [figures(overview), column(overview, "main"), column(overview, "side"), column(overview, "bottom")];
  patch(document.body, [header(overview), ...banner, h(`main.${page ? "page" : ""}.${problem && "stale"}`, { key: page?.id }, column(overview, "top"), content)]);
}

// A hidden page asks nothing, so a forgotten tab costs nothing and does not keep an idle server up.
async function refresh() {
  const mine = ++turn;
  const answer = await api("overview").catch((error) => error);
  if (mine !== turn) return;
  signedOut = answer instanceof Refusal && [401, 403].includes(answer.status);
  if (signedOut) {
    [overview, problem] = [null, hasToken() || answer.status === 403 ? answer.message : ""];
    signOut();
  } else if (answer instanceof Error) {
    problem = answer instanceof Refusal ? answer.message : "the server does not answer";
  } else {
    [overview, problem] = [answer, ""];
  }
  if (!signedOut) setTimeout(() => mine === turn && !document.hidden && refresh(), refreshMs);
  draw();
}

addEventListener("redraw", draw);
addEventListener("hashchange", () => location.hash.startsWith("#token=") ? changeCredential(signInFromAddress) : draw());
document.addEventListener("visibilitychange", () => !document.hidden && !signedOut && refresh());
changeCredential(signInFromAddress);
