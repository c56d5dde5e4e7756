// Starts the page, and draws the view that the address names.

import { analysis } from "./analysis.js";
import { call, forgetKey } from "./api.js";
import { button, byId, fill, h, select } from "./dom.js";
import { keep, settings } from "./feedback.js";
import { chooseFiles, watchFiles } from "./files.js";
import { mappingModels } from "./labels.js";
import { say, unsay } from "./messages.js";
import { drawOverview } from "./overview.js";
import { currentRoute, openDocuments } from "./routes.js";
import { addSources, drawSides } from "./sides.js";
import { clearStorage, save, saved } from "./storage.js";
import * as store from "./store.js";
import { drawText } from "./text-view.js";

const VIEWS = { text: "text-view", all: "overview", sides: "sides-view" };
const rankingModel = () => store.server.models.find((model) => model.tasks.includes("rank"));

function chooseModel(name) {
  save("model", (store.server.chosen = name));
  for (const doc of store.all().filter((each) => !each.corrected)) {
    store.put({ ...doc, units: [], links: [], error: null, unread: store.wholeOf(doc.text) });
  }
  store.announce();
}

function drawModel(isSides) {
  const models = isSides ? [rankingModel()] : mappingModels();
  const model = models.find((each) => each?.name === store.server.chosen) ?? models[0];
  const options = models.map((each) => [each?.name, each?.name]);
  const name =
    model &&
    (models.length > 1
      ? select("Model", options, model.name, chooseModel)
      : h("b", {}, model.name));
  fill(
    byId("model"),
    model && ["Model: ", name, model.license && ` · Licence: ${model.license}`, " · "],
  );
}

function draw(how) {
  const { view, doc } = currentRoute();
  const isSides = view === "sides";
  for (const [name, id] of Object.entries(VIEWS)) byId(id).hidden = name !== view;
  byId("to-texts").ariaCurrent = isSides ? null : "page";
  byId("to-sides").ariaCurrent = isSides ? "page" : null;
  byId("new-text").hidden = byId("open-files").hidden = isSides;
  byId("task").hidden = isSides;
  analysis.first = doc?.key;
  if (!how.isAnswer) drawModel(isSides);
  if (doc) drawText(doc, how);
  else if (!isSides) drawOverview();
  else if (!how.isAnswer) drawSides();
}

async function connect() {
  try {
    Object.assign(store.server, await call("v1/models"));
    unsay("server");
    const names = mappingModels().map((model) => model.name);
    store.server.chosen = names.find((name) => name === saved().get("model")) ?? names[0];
    byId("to-sides").hidden = !rankingModel();
    byId("to-texts").hidden = !names.length;
    if (!names.length) history.replaceState(null, "", "#/sides");
  } catch (error) {
    say("server", "error", error.message, button("Try again", connect));
  }
  analysis.isStopped = !store.server.chosen;
  store.announce();
}

byId("new-text").addEventListener("click", () => {
  openDocuments([{}]);
  byId("text").focus();
});
byId("prompt").value = settings.prompt;
byId("prompt").addEventListener("change", ({ target }) => {
  keep("prompt", target.value.trim().toWellFormed());
  for (const doc of store.all()) store.put({ ...doc, reviewed: false });
  store.announce();
});
byId("open-files").addEventListener("click", chooseFiles);
byId("clear").addEventListener("click", () => {
  if (!confirm("Remove all texts, corrections and sources from this browser?")) return;
  clearStorage();
  forgetKey();
  location.replace(location.pathname);
});
watchFiles((documents) =>
  currentRoute().view === "sides" ? addSources(documents) : openDocuments(documents),
);
addEventListener("hashchange", () => {
  store.announce();
  scrollTo(0, 0);
});
addEventListener("focus", () => {
  if (!store.elsewhere.size) return;
  store.elsewhere.clear();
  store.announce();
});
addEventListener("click", ({ target }) => {
  for (const open of document.querySelectorAll(".menu[open]"))
    if (!open.contains(target)) open.open = false;
});

store.restore();
store.subscribe(draw);
connect();
