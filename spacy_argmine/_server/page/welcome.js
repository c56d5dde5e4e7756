// What stands beside an empty text.

import { button, h } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { chooseFiles } from "./files.js";
import { server } from "./store.js";

const PARTS = [
  ["thesis", "Thesis", "the position that the writer takes"],
  ["point", "Point", "a claim that backs the thesis"],
  ["reason", "Reason", "why a point holds, or an example"],
  ["objection", "Objection", "what speaks against it"],
];

/** `open` takes a list of documents. */
export function welcomePanel(open) {
  const examples = EXAMPLES.map(({ about, ...example }) =>
    h(
      "button.example",
      { type: "button", onclick: () => open([example]) },
      h("b", {}, example.id),
      h("small", {}, about),
    ),
  );
  return h(
    "section.card.welcome",
    {},
    h("h1", {}, "See how a text argues"),
    h("p", {}, "Paste or type a text, and its parts are marked and mapped as you write."),
    h(
      "dl.legend",
      {},
      PARTS.map(([kind, word, meaning]) => [
        h("dt", {}, h(`mark.${kind}`, {}, word)),
        h("dd", {}, meaning),
      ]),
    ),
    h("h2", {}, "Try a written sample"),
    h("div.examples", {}, examples),
    h("h2", {}, "Or bring a whole class"),
    h(
      "p",
      {},
      "Drop files anywhere on this page, or ",
      button("choose files", chooseFiles, {}, "link"),
      ". A table gives one text a row.",
    ),
    h("p.quiet", {}, server.file_types.join(" ")),
  );
}
