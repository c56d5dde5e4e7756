// The menu of downloads. The server writes each file, as the command does.

import { request } from "./api.js";
import { counted, h, menu } from "./dom.js";
import { withSettings } from "./feedback.js";
import { say, unsay } from "./messages.js";

const FORMATS = [
  ["html", "html", "Report", "A page to print or pass on"],
  ["handout", "html", "Handouts", "The feedback, to print on a page for each writer"],
  ["overview", "html", "Class overview", "Each position and checklist, and what is lacking"],
  ["csv", "csv", "Checklists as CSV", "For a spreadsheet"],
  ["svg", "svg", "Map", "A picture (SVG)"],
  ["jsonl", "jsonl", "Annotations as JSONL", "To open here again, or to train a model"],
  ["brat", "zip", "Annotations as BRAT", "A zip archive, for the same uses"],
];

async function download(docs, name, format, suffix) {
  unsay("download");
  // An unread text would be written as one without any argument.
  const ready = docs.filter((doc) => !doc.unread || doc.corrected);
  if (!ready.length) return say("download", "error", "There is no analysed text to download yet.");
  try {
    const response = await request("v1/export", { format, ...withSettings(ready) });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${name}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (ready.length < docs.length)
      say(
        "download",
        "note",
        `Left out ${counted(docs.length - ready.length, "text")} that the model has not read.`,
      );
  } catch (error) {
    say("download", "error", `The download failed: ${error.message}`);
  }
}

/** `chosen` gives the documents at the time of the click. */
export function downloadMenu(label, chosen) {
  const start = (format, suffix) => {
    const docs = chosen();
    download(docs, docs.length === 1 ? docs[0].name : "arguments", format, suffix);
  };
  return menu(
    label,
    FORMATS.map(([format, suffix, words, note]) => [words, note, () => start(format, suffix)]),
  );
}
