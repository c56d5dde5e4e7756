// A topic and its sources, and their claims and evidence for and against.

import { call } from "./api.js";
import { button, byId, capitalised, counted, fill, h } from "./dom.js";
import { SIDES_EXAMPLE } from "./examples.js";
import { chooseFiles } from "./files.js";
import { say, unsay } from "./messages.js";
import { save, saved } from "./storage.js";
import * as store from "./store.js";

const ENTRY = "sides";
/** In characters, on either side of a sentence. */
const CONTEXT = 200;
const KINDS = { claim: "Claims", evidence: "Evidence" };
const TYPES = { expert: "An expert", study: "A study" };
const SIDES = [
  ["For", "+ For", "for"],
  ["Against", "− Against", "against"],
  [null, "Side unknown", "unknown"],
];

/** `found` holds the findings, with the topic that they are for. */
let state = { topic: "", draft: "", sources: [], found: null, ...saved().get(ENTRY) };
let isBusy = false;

function update(changes) {
  state = { ...state, ...changes };
  save(ENTRY, state);
  drawSides();
}

export function addSources(documents) {
  const isNew = ({ text }) => !state.sources.some((source) => source.text === text);
  update({
    sources: [...state.sources, ...documents.filter(isNew).map(({ id, text }) => ({ id, text }))],
  });
}

function addDraft() {
  if (state.draft.trim())
    addSources([{ id: `Source ${state.sources.length + 1}`, text: state.draft.toWellFormed() }]);
  update({ draft: "" });
}

/** With its source's name, and the words around it. */
function placed(finding, sources) {
  const { id, text } = sources[finding.source];
  const characters = [...text];
  const from = Math.max(finding.start - CONTEXT, 0);
  const before = (from ? "…" : "") + characters.slice(from, finding.start).join("");
  const after =
    characters.slice(finding.end, finding.end + CONTEXT).join("") +
    (finding.end + CONTEXT < characters.length ? "…" : "");
  return { ...finding, source: id, before, after };
}

/** A sentence may rank as both kinds. It is shown as the one in which fewer others beat it. */
function onceEach(findings) {
  const groups = Map.groupBy(findings, ({ source, start }) => `${source} ${start}`);
  const place = ({ kind, score }) =>
    findings.filter((other) => other.kind === kind && other.score > score).length;
  const best = [...groups.values()].map(
    (group) => group.toSorted((a, b) => place(a) - place(b))[0],
  );
  return findings.filter((finding) => best.includes(finding));
}

async function find() {
  addDraft();
  unsay("sides");
  const { topic, sources } = state;
  if (!topic.trim() || !sources.length)
    return say("sides", "error", "Give a topic and at least one source.");
  isBusy = true;
  drawSides();
  try {
    const { findings } = await call("v1/rank", {
      topic,
      balance: true,
      documents: sources.map(({ text }) => ({ text })),
    });
    update({
      found: { topic, findings: onceEach(findings).map((finding) => placed(finding, sources)) },
    });
  } catch (error) {
    const about = sources[error.position]?.id ?? error.field;
    say("sides", "error", about ? `${capitalised(about)}: ${error.message}` : error.message);
  }
  isBusy = false;
  drawSides();
}

function item({ text, source, before, after, evidence_type: type, duplicates }) {
  const about = [TYPES[type], source, duplicates > 0 && `${duplicates} more like it`]
    .filter(Boolean)
    .join(" · ");
  const context = h("blockquote", { dir: "auto" }, before, h("b", {}, text), after);
  return h(
    "li",
    {},
    h("p", { dir: "auto" }, text),
    h("details", {}, h("summary", {}, about), context),
  );
}

function side([stance, title, name], findings) {
  const own = findings.filter((finding) => finding.stance === stance);
  if (!own.length && (stance === null || findings.every((finding) => finding.stance === null)))
    return null;
  const groups = [...Map.groupBy(own, (finding) => finding.kind)];
  return h(
    `section.card.side.${name}`,
    { "aria-label": stance ?? title },
    h("h2", {}, title),
    own.length
      ? groups.map(([kind, group]) => [
          h("h3", {}, KINDS[kind] ?? capitalised(kind)),
          h("ol", {}, group.map(item)),
        ])
      : h("p", {}, "Nothing found for this side."),
  );
}

function outcome() {
  const empty = (title, words) =>
    h("section.card.empty", {}, h("h2", {}, title), h("p", { dir: "auto" }, words));
  if (!state.found) return empty("For and against", "The two sides will appear here.");
  const { topic, findings } = state.found;
  if (!findings.length)
    return empty("Nothing found", `No sentence of these sources seems to bear on “${topic}”.`);
  return [
    h("h2.topic", { dir: "auto" }, topic),
    h(
      "div.sides",
      {},
      SIDES.map((each) => side(each, findings)),
    ),
    h(
      "p.quiet",
      {},
      "The model sorts sentences and may mistake a side. It does not check whether they are true.",
    ),
  ];
}

export function drawSides() {
  for (const [id, value] of [
    ["topic", state.topic],
    ["source", state.draft],
  ])
    if (byId(id).value !== value) byId(id).value = value;
  const items = state.sources.map((source) => {
    const discard = () => update({ sources: state.sources.filter((other) => other !== source) });
    const size = h("span.quiet", {}, counted(source.text.trim().split(/\s+/).length, "word"));
    return h(
      "li",
      {},
      h("span", { dir: "auto" }, source.id),
      size,
      button("×", discard, { "aria-label": `Remove ${source.id}` }, "close"),
    );
  });
  fill(byId("sources"), items);
  fill(byId("sides"), outcome());
  byId("own-sources").hidden = !store.all().length;
  byId("sides-status").textContent = isBusy
    ? "Reading the sources… The first time takes longer."
    : "";
  byId("sides-status").classList.toggle("busy", isBusy);
}

for (const [id, name] of [
  ["topic", "topic"],
  ["source", "draft"],
]) {
  byId(id).addEventListener("input", ({ target }) =>
    save(ENTRY, (state = { ...state, [name]: target.value })),
  );
}
byId("add-source").addEventListener("click", addDraft);
byId("source-files").addEventListener("click", chooseFiles);
byId("own-sources").addEventListener("click", () =>
  addSources(store.all().map(({ name, text }) => ({ id: name, text }))),
);
byId("sides-example").addEventListener("click", () => {
  const isOwn = state.draft.trim() || state.sources.some((source) => !source.isSample);
  if (isBusy || (isOwn && !confirm("Replace your topic and sources with the sample?"))) return;
  update({ ...SIDES_EXAMPLE, draft: "" });
  find();
});
byId("sides-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!isBusy) find();
});
