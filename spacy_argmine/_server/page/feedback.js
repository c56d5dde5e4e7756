// All that the page knows of feedback: what it keeps of the server's record, and how it shows it.

import { button, h, shortened } from "./dom.js";
import { offsetsOf, recordOf } from "./records.js";
import { save, saved } from "./storage.js";

const SIGNS = { found: "✓", missing: "✗", unsure: "?" };
const CHANGES = ["added", "reworded", "lost"];
/** The lines that are open, which stay so as the feedback is refreshed. */
const unfolded = new Set();
const remember = (code, { target }) => (target.open ? unfolded.add(code) : unfolded.delete(code));

/** The task that was set, and the feedback's words as the server last gave them. */
export const settings = { prompt: saved().get("prompt") ?? "", wording: saved().get("wording") };
export const keep = (name, value) => save(name, (settings[name] = value));
const words = (key) => settings.wording?.[key] ?? key;

/** The body of a request for a review or a download. */
export const withSettings = (docs) => ({
  documents: docs.map(recordOf),
  earlier: docs.map((doc) => doc.earlier ?? null),
  prompt: settings.prompt,
});

export function keptFeedback(record, doc) {
  if (!record) return null;
  const { toShown } = offsetsOf(doc.text);
  const placed = ({ start, end, text }) => ({
    start: toShown(start),
    end: toShown(end),
    text: shortened(text, 110),
  });
  const { checklist, strengths, next_step: next, revision } = record;
  return {
    checklist: checklist.map((check) => ({ ...check, quotes: check.quotes.map(placed) })),
    strengths,
    next,
    revision: revision && {
      ...revision,
      added: revision.added.map(placed),
      reworded: revision.reworded.map(placed),
      lost: revision.lost.map(({ text }) => ({ text: shortened(text, 110) })),
    },
  };
}

export const checklistOf = (doc) => doc.review?.feedback?.checklist ?? [];

export const statusOf = ({ status }) =>
  h(`span.verdict.${status}`, {}, `${SIGNS[status]} ${words(status)}`);

/** For the overview: the lines that some essays lack, the commonest first. */
export function classPanel(docs) {
  const checks = docs.flatMap(checklistOf);
  const essays = docs.filter((doc) => checklistOf(doc).length).length;
  const lacking = Map.groupBy(
    checks.filter(({ status }) => status === "missing"),
    ({ title }) => title,
  );
  if (essays < 2 || !lacking.size) return null;
  const items = [...lacking]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([title, own]) => h("li", {}, h("b", {}, title), `: ${own.length} of ${essays}`));
  return h(
    "section.card.feedback",
    {},
    h("h2", {}, words("heading.class")),
    h("ul", {}, items),
    h("p.quiet", {}, words("caveat")),
  );
}

function changes(revision, quote) {
  const titles = (kind) => revision[kind].map((code) => words(`${code}.title`)).join("; ");
  const items = [
    ["mended", "slipped"]
      .filter(titles)
      .map((kind) => h("li", {}, `${words(`revision.${kind}`)}: ${titles(kind)}`)),
    CHANGES.filter((kind) => revision[kind].length).map((kind) =>
      h("li", {}, `${words(`revision.${kind}`)}:`, revision[kind].map(quote)),
    ),
  ].flat();
  return [
    h("h3", {}, words("heading.revision")),
    items.length ? h("ul", {}, items) : h("p", {}, words("revision.same")),
  ];
}

/** `show` takes a range of the text. */
export function feedbackPanel(doc, show) {
  if (!checklistOf(doc).length) return null;
  const { checklist, strengths, next, revision } = doc.review.feedback;
  let count = 0;
  const quote = (each) => {
    if (each.start === undefined) return h("span.quoted", { dir: "auto" }, `“${each.text}”`);
    const attributes = { dir: "auto", title: "Show it in the text", "data-focus": `q${count++}` };
    return button(`“${each.text}”`, () => show(each), attributes, "link.quoted");
  };
  const lines = checklist.map((check) =>
    h(
      "li",
      {},
      h(
        "details",
        { open: unfolded.has(check.code), ontoggle: (event) => remember(check.code, event) },
        h("summary", { "data-focus": `check ${check.code}` }, statusOf(check), check.title),
        h("p", {}, check.message),
        check.quotes.map(quote),
      ),
    ),
  );
  return h(
    "section.card.feedback",
    { "aria-label": "Feedback" },
    h("h2", {}, "Feedback"),
    strengths.length > 0 && h("p", {}, strengths.join(" ")),
    h("p.next", { dir: "auto" }, h("b", {}, `${words("heading.next")}: `), next),
    h("ul.checklist", {}, lines),
    revision && changes(revision, quote),
    h("p.quiet", {}, words("caveat")),
  );
}
