// All the texts in a table that leads to each.

import { analysis, isWaiting } from "./analysis.js";
import { button, byId, counted, fill, h, shortened } from "./dom.js";
import { downloadMenu } from "./downloads.js";
import { checklistOf, classPanel, statusOf } from "./feedback.js";
import { readFiles } from "./files.js";
import { sayAll } from "./messages.js";
import { recordOf } from "./records.js";
import { linkTo } from "./routes.js";
import * as store from "./store.js";
import { treeOf } from "./tree.js";

const PARTS = "Parts";
const corrected = () => store.all().filter((doc) => doc.corrected);

const [title, status, lacking, head, body] = [
  h("h1"),
  h("span.status", { role: "status" }),
  h("div"),
  h("thead"),
  h("tbody"),
];
/** Those of the rows, so that an answer about some texts leaves the others' links in place. */
let listed = [];
const correctedMenu = downloadMenu("Download corrected", corrected);
const drafts = h("input", { type: "file", multiple: true, hidden: true, onchange: readDrafts });
const draftsButton = button("Add second drafts", () => drafts.click(), {
  title: "Files or a table with the same names as these texts",
});
fill(
  byId("overview"),
  h(
    "div.bar",
    {},
    title,
    status,
    h(
      "div.actions",
      {},
      [drafts, draftsButton],
      [correctedMenu, downloadMenu("Download all", store.all)],
    ),
  ),
  lacking,
  h("div.card.listing", {}, h("table", {}, head, body)),
);

function readDrafts() {
  readFiles([...drafts.files], (records) => {
    const unmatched = [];
    for (const { id, text } of records) {
      const [doc, other] = store.all().filter((each) => each.name === id && !each.unread);
      if (!doc || other) unmatched.push(`${id}: no one analysed text has this name`);
      else store.change(doc, { ...store.afresh(text), text, earlier: recordOf(doc) });
    }
    sayAll("drafts", "error", unmatched);
  });
  drafts.value = "";
}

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
  const line = (label) => {
    const check = checklistOf(doc).find((each) => each.title === label);
    const shown = label === PARTS ? doc.units.length || "" : check && statusOf(check);
    return h("td.figure", { "data-label": label }, shown);
  };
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
    columns.map(line),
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
  const lines = docs.map(checklistOf).find((checklist) => checklist.length);
  const columns = lines?.map((check) => check.title) ?? [PARTS];
  fill(lacking, classPanel(docs));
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
  const figures = columns.map((label) => heading(label, "figure"));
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
