// The marks on the text. They lie behind the text area, in a copy of its text that wraps alike.

import { byId, fill, h } from "./dom.js";
import { asShown } from "./records.js";
import { nameOf, treeOf } from "./tree.js";

/** Where units overlap, a piece of text is drawn as the last of them. */
export function drawMarks(doc) {
  const text = asShown(doc.text);
  const pieces = [...treeOf(doc).nodes.values()].flatMap((node) =>
    (node.unit.fragments ?? [[node.unit.start, node.unit.end]]).map(([start, end]) => ({ node, start, end })),
  );
  const starting = Map.groupBy(pieces, (piece) => piece.start);
  const cuts = [...new Set([0, text.length, ...pieces.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  let open = [];
  const parts = cuts.slice(0, -1).map((start, n) => {
    open = [...open.filter((piece) => piece.end > start), ...(starting.get(start) ?? [])];
    const [words, node] = [text.slice(start, cuts[n + 1]), open.at(-1)?.node];
    if (!node) return words;
    return h(`mark.${node.kind}`, { "data-unit": node.unit.key, "data-tag": node.unit.start === start && nameOf(node) }, words);
  });
  // A last line that is empty still takes room in the text area.
  fill(byId("marks"), parts, "\n");
}

/** Bring a place in the text into view, clear of the panel for corrections. */
export function scrollToText(position) {
  const walker = document.createTreeWalker(byId("marks"), NodeFilter.SHOW_TEXT);
  let left = position;
  while (walker.nextNode() && left >= walker.currentNode.length) left -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, Math.min(left, walker.currentNode.length - 1));
  range.setEnd(walker.currentNode, range.startOffset + 1);
  const { top } = range.getBoundingClientRect();
  if (top < 80 || top > innerHeight * 0.65) scrollBy({ top: top - innerHeight / 3 });
}
