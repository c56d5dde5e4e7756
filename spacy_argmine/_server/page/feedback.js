// All that the page knows of feedback: what it keeps of the server's record, and how it shows it.

import { button, h, shortened } from "./dom.js";
import { asShown, offsetsOf } from "./records.js";

const SOUGHT = {
  "no-thesis": "a missing thesis",
  "unsupported-claim": "a point without a reason",
  "no-argument": "a paragraph that makes no point",
  "no-counter-argument": "a missing objection",
  "unanswered-attack": "an objection without an answer",
};
const ABOUT_ALL = ["no-thesis", "no-counter-argument"];
const CAVEAT = "This describes structure, not quality, and is no basis for a grade.";
const LISTED = 4;

export function keptFeedback(record, checked, doc) {
  if (!record) return null;
  const [text, { toShown }] = [asShown(doc.text), offsetsOf(doc.text)];
  const remarks = record.findings.map(({ code, message, ...range }) => {
    const [start, end] = [toShown(range.start), toShown(range.end)];
    return {
      message,
      start,
      end,
      quote: ABOUT_ALL.includes(code) ? null : shortened(text.slice(start, end), 80),
    };
  });
  return { remarks, checked };
}

/** For the overview. */
export const feedbackSummary = (doc) => doc.review?.feedback?.remarks.length ?? "";

/** `show` takes a range of the text. */
export function feedbackPanel(doc, show) {
  if (!doc.review?.feedback) return null;
  const { remarks, checked } = doc.review.feedback;
  const items = remarks.map((remark, n) => {
    const attributes = { dir: "auto", title: "Show it in the text", "data-focus": `remark ${n}` };
    return h(
      "li",
      {},
      remark.message,
      remark.quote && button(`“${remark.quote}”`, () => show(remark), attributes, "link"),
    );
  });
  const rest = items.splice(LISTED);
  const sought = new Intl.ListFormat("en-GB").format(checked.map((code) => SOUGHT[code] ?? code));
  return h(
    "section.card.feedback",
    { "aria-label": "Feedback" },
    h("h2", {}, "Feedback"),
    items.length ? h("ul", {}, items) : h("p", {}, "Nothing to suggest."),
    rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), h("ul", {}, rest)),
    h("p.quiet", {}, `Checked for ${sought}. ${CAVEAT}`),
  );
}
