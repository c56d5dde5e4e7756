// All the texts in a table that leads to each.

import { analysis, isWaiting } from "./analysis.js";
import { button, byId, counted, fill, h, shortened } from "./dom.js";
import { downloadMenu } from "./downloads.js";
import { feedbackSummary } from "./feedback.js";
import { linkTo } from "./routes.js";
import * as store from "./store.js";
import { treeOf } from "./tree.js";

const ESSAY_COLUMNS = ["Point", "Reason", "Objection"];
const corrected = () => store.all().filter((doc) => doc.corrected);

const [title, status, head, body] = [
  h("h1"),
  h("span.status", { role: "status" }),
  h("thead"),
  h("tbody"),
];
/** Those of the rows, so that an answer about some texts leaves the others' links in place. */
let listed = [];
const correctedMenu = downloadMenu("Download corrected", corrected);
fill(
  byId("overview"),
  h(
    "div.bar",
    {},
    title,
    status,
    h("div.actions", {}, correctedMenu, downloadMenu("Download all", store.all)),
  ),
  h("div.card.listing", {}, h("table", {}, head, body)),
);

function gist(doc) {
  if (doc.error) return h("span.fault", {}, `Could not be analysed: ${doc.error}`);
  if (doc.unread && !doc.units.length) return h("span.quiet", {}, "Waiting…");
  const { main, roots, thesis, labels } = treeOf(doc);
  if (!roots.length) return h("span.quiet", {}, "No argument found");
  return [
    labels.isEssay && !thesis && h("span.quiet", {}, "No thesis. "),
    shortened((main ?? roots[0]).text, 140),
  ];
}

function cells(doc, columns) {
  const words = [...treeOf(doc).nodes.values()].map((node) => node.word);
  const figure = (label, value) =>
    h("td.figure", { "data-label": label }, doc.units.length ? value : "");
  const discard = () => confirm(`Remove “${doc.name}” from this browser?`) && store.remove(doc.key);
  return [
    h(
      "th",
      { scope: "row" },
      h("a", { href: linkTo(doc), dir: "auto", "data-focus": doc.key }, doc.name),
      doc.isSample && h("span.badge", {}, "Written sample"),
      doc.corrected && h("span.badge", {}, "Corrected"),
    ),
    h("td.gist", { dir: "auto" }, gist(doc)),
    columns.map(([label, word]) =>
      figure(label, words.filter((each) => !word || each === word).length),
    ),
    figure("Suggestions", feedbackSummary(doc)),
    h(
      "td.remove",
      {},
      button(
        "×",
        discard,
        { "aria-label": `Remove ${doc.name}`, "data-focus": `remove ${doc.key}` },
        "close",
      ),
    ),
  ];
}

export function drawOverview() {
  const docs = store.all();
  const waiting = docs.filter(isWaiting).length;
  const areEssays = docs.every((doc) => treeOf(doc).labels.isEssay);
  const columns = areEssays ? ESSAY_COLUMNS.map((word) => [`${word}s`, word]) : [["Parts"]];
  title.textContent = counted(docs.length, "text");
  const isBusy = waiting > 0 && !analysis.isStopped;
  status.textContent = isBusy
    ? `Analysing: ${waiting} to go…`
    : waiting
      ? "Not up to date"
      : "Up to date";
  status.classList.toggle("busy", isBusy);
  correctedMenu.hidden = !corrected().length;
  const heading = (words, kind = "") => h(`th.${kind}`, { scope: "col" }, words);
  const figures = [...columns.map(([label]) => label), "Suggestions"].map((label) =>
    heading(label, "figure"),
  );
  const headings = h("tr", {}, heading("Text"), heading("Main point"), figures, h("td"));
  if (docs.length === listed.length && headings.textContent === head.textContent) {
    docs.forEach((doc, n) => doc !== listed[n] && fill(body.rows[n], cells(doc, columns)));
  } else {
    fill(head, headings);
    fill(
      body,
      docs.map((doc) => h("tr", {}, cells(doc, columns))),
    );
  }
  listed = docs;
}
