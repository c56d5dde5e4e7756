// One text beside its map: typing, choosing a unit, and undoing.

import { analysis, isWaiting } from "./analysis.js";
import { wordsAt } from "./corrections.js";
import { byId, capitalised, fill, focusable, h, menu } from "./dom.js";
import { downloadMenu } from "./downloads.js";
import { feedbackPanel } from "./feedback.js";
import { rangeControls, unitControls } from "./inspector.js";
import { mapPanel, unfoldTo } from "./map.js";
import { drawMarks, scrollToText } from "./marks.js";
import { asShown, recordOf } from "./records.js";
import { revise } from "./revising.js";
import { go, linkTo, openDocuments } from "./routes.js";
import * as store from "./store.js";
import { welcomePanel } from "./welcome.js";

/** In milliseconds. Typing without such a pause is undone in one step. */
const BURST = 1000;
const [area, inspector] = [byId("text"), byId("inspector")];

let key = null;
let drawn = null;
/** The key of a unit, a range of the text, or neither; and whether it was chosen in the map. */
let chosen = {};
/** The text area's selection as last seen, so that typing and redrawing choose nothing. */
let selection = "";
let typedAt = 0;

const current = () => store.get(key);
const selectionNow = () => `${area.selectionStart}-${area.selectionEnd}`;

function choose(what) {
  chosen = what;
  drawInspector();
}

function close() {
  const origin = chosen.inMap && focusable(`unit ${chosen.unit}`);
  choose({});
  (origin || area).focus({ preventScroll: true });
}

function apply(changes, unit) {
  const { inMap } = chosen;
  typedAt = 0;
  chosen = unit ? { unit, inMap } : {};
  area.selectionStart = area.selectionEnd;
  selection = selectionNow();
  store.change(current(), changes);
  if (!unit) (inMap ? byId("undo") : area).focus({ preventScroll: true });
}

function drawInspector() {
  const doc = current();
  if (!doc.units.some((unit) => unit.key === chosen.unit)) delete chosen.unit;
  const controls = chosen.unit
    ? unitControls(doc, chosen.unit, apply, close)
    : chosen.range && rangeControls(doc, chosen.range, apply, close);
  inspector.hidden = !controls;
  fill(inspector, controls);
  for (const element of document.querySelectorAll("[data-unit]"))
    element.classList.toggle("chosen", element.dataset.unit === chosen.unit);
}

function chooseInMap(unit) {
  choose({ unit, inMap: true });
  inspector.focus({ preventScroll: true });
  const isBeside = getComputedStyle(byId("results")).position === "sticky";
  if (isBeside) scrollToText(current().units.find((each) => each.key === unit).start);
  else focusable(`unit ${unit}`).scrollIntoView({ block: "nearest" });
}

function chooseInText() {
  if (document.activeElement !== area || selection === selectionNow()) return;
  selection = selectionNow();
  const [doc, start, end] = [current(), area.selectionStart, area.selectionEnd];
  if (start < end) return choose({ range: wordsAt(doc, start, end) });
  const unit = doc.units.findLast((each) => each.start <= start && start < each.end)?.key;
  if (unit && !focusable(`unit ${unit}`)) {
    unfoldTo(doc, unit);
    drawResults();
  }
  choose({ unit });
  const [card, pane] = [focusable(`unit ${unit}`), byId("results")];
  if (!card) return;
  // Only the map's own pane may move, or the text would slide from under the pointer.
  const { top, bottom } = card.getBoundingClientRect();
  if (top < 0 || bottom > inspector.getBoundingClientRect().top)
    pane.scrollBy({ top: top - innerHeight / 3 });
}

function showRange({ start, end }) {
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, end);
  scrollToText(start);
}

const notice = (title, words, kind = "") =>
  h(`section.card.empty.${kind}`, {}, h("h2", {}, title), h("p", { dir: "auto" }, words));

function results(doc) {
  if (store.isBlank(doc)) return welcomePanel(openDocuments);
  const notices = [
    doc.error && notice("This text could not be analysed", doc.error, "error"),
    doc.notices?.map((words) => h("p.message.note", {}, capitalised(words))),
  ];
  const redraw = () => {
    drawResults();
    drawInspector();
  };
  if (doc.units.length)
    return [notices, feedbackPanel(doc, showRange), mapPanel(doc, chooseInMap, redraw)];
  if (doc.error) return notices;
  if (doc.unread)
    return notice(
      analysis.isStopped ? "Not analysed yet" : "Reading the text…",
      "Its map will appear here.",
    );
  const why =
    doc.argues < 0.5 && !doc.corrected ? "This text does not seem to argue for anything. " : "";
  return [
    notices,
    notice("No argument found", `${why}If it does make a point, select those words to mark them.`),
  ];
}

const drawResults = () => fill(byId("results"), results(current()));

function drawBar(doc) {
  const docs = store.all();
  const at = docs.indexOf(doc);
  const arrow = (sign, label, other) =>
    other
      ? h("a.arrow", { href: linkTo(other), "aria-label": label, "data-focus": label }, sign)
      : h("span.arrow", { "aria-hidden": "true" }, sign);
  const hasOthers = docs.some((other) => other !== doc);
  fill(
    byId("pager"),
    hasOthers && h("a", { href: "#/all", "data-focus": "all" }, `All texts (${docs.length})`),
    hasOthers &&
      at >= 0 && [arrow("‹", "Previous text", docs[at - 1]), arrow("›", "Next text", docs[at + 1])],
  );
  if (document.activeElement !== byId("name")) byId("name").value = doc.name;
  fill(
    byId("badges"),
    doc.isSample && h("span.badge", {}, "Written sample"),
    doc.corrected && h("span.badge", {}, "Corrected"),
  );
  const isBusy = isWaiting(doc) && !analysis.isStopped;
  const status = isBusy
    ? "Analysing…"
    : isWaiting(doc) || doc.error
      ? "Not up to date"
      : store.isBlank(doc)
        ? ""
        : "Up to date";
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("status").classList.toggle("busy", isBusy);
  for (const way of ["undo", "redo"]) byId(way).disabled = !store.historyOf(key)[way].length;
  byId("text-menus").hidden = store.isBlank(doc);
}

export function drawText(doc, { isTyping, isAnswer }) {
  // An answer about other texts must not take a control from under the pointer.
  if (isAnswer && doc === drawn && !isWaiting(doc)) return;
  drawn = doc;
  if (doc.key !== key) [key, chosen, typedAt] = [doc.key, {}, 0];
  if (area.value !== asShown(doc.text)) {
    const caret = area.selectionStart;
    area.value = doc.text;
    area.setSelectionRange(caret, caret);
    [chosen, selection] = [{}, selectionNow()];
  }
  drawBar(doc);
  drawMarks(doc);
  if (!isTyping || !doc.units.length) drawResults();
  drawInspector();
}

function step(way) {
  typedAt = 0;
  store.step(key, way);
}

function startAfresh() {
  store.change(current(), store.afresh(current().text));
}

function keepDraft() {
  if (!current().unread) store.change(current(), { earlier: recordOf(current()) });
}

function discard() {
  if (!confirm(`Remove “${current().name}” from this browser?`)) return;
  store.remove(key);
  go("#/");
}

area.addEventListener("input", () => {
  const continues = Date.now() - typedAt < BURST;
  [chosen, selection, typedAt] = [{}, selectionNow(), Date.now()];
  store.change(current(), revise(current(), area.value.toWellFormed(), area.selectionEnd), {
    continues,
    isTyping: true,
  });
});
area.addEventListener("pointerdown", () => (selection = ""));
area.addEventListener("click", chooseInText);
document.addEventListener("selectionchange", chooseInText, true);

byId("name").addEventListener("input", ({ target }) => {
  store.put({ ...current(), name: target.value.trim().toWellFormed() || current().name });
  store.announce({ isTyping: true });
});
byId("name").addEventListener("blur", ({ target }) => (target.value = current().name));
for (const way of ["undo", "redo"]) byId(way).addEventListener("click", () => step(way));
addEventListener("keydown", (event) => {
  if (byId("text-view").hidden || event.target.matches?.("input")) return;
  if (event.key === "Escape" && !inspector.hidden) close();
  const letter = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !event.altKey && (letter === "z" || letter === "y")) {
    event.preventDefault();
    step(letter === "y" || event.shiftKey ? "redo" : "undo");
  }
});

fill(
  byId("text-menus"),
  downloadMenu("Download", () => [current()]),
  menu("More", [
    ["Start a second draft", "The feedback then says what you change from here on", keepDraft],
    ["Analyse afresh", "Sets your corrections aside; Undo brings them back", startAfresh],
    ["Remove this text", "From this browser", discard],
  ]),
);
