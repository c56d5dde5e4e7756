// The marks on the text. They lie behind the text area, in a copy of its text that wraps alike.

import { byId, h } from "./dom.js";
import { asShown } from "./records.js";
import { nameOf, treeOf } from "./tree.js";

/** In pixels: about the width of a letter of a tag. */
const LETTER = 7.2;
const marks = byId("marks");
/** The lines as they are drawn, so that typing in a long text redraws only its own paragraph. */
let drawn = [];

/** Each line as pieces of text. Where units overlap, a piece is drawn as the last of them. */
function linesOf(doc) {
  // A last line that is empty still takes room in the text area.
  const text = `${asShown(doc.text)}\n`;
  const extents = [...treeOf(doc).nodes.values()].flatMap((node) =>
    (node.unit.fragments ?? [[node.unit.start, node.unit.end]]).map(([start, end]) => ({
      node,
      start,
      end,
    })),
  );
  const starting = Map.groupBy(extents, (extent) => extent.start);
  const breaks = [...text.matchAll(/\n/g)].map((match) => match.index + 1);
  const cuts = [
    ...new Set([0, ...breaks, ...extents.flatMap(({ start, end }) => [start, end])]),
  ].sort((a, b) => a - b);
  const lines = [[]];
  let open = [];
  cuts.slice(0, -1).forEach((start, n) => {
    open = [...open.filter((extent) => extent.end > start), ...(starting.get(start) ?? [])];
    const [words, node] = [text.slice(start, cuts[n + 1]), open.at(-1)?.node];
    lines
      .at(-1)
      .push(
        node
          ? [words, node.kind, node.unit.key, node.unit.start === start && nameOf(node)]
          : [words],
      );
    if (words.endsWith("\n")) lines.push([]);
  });
  return lines.slice(0, -1);
}

/** The tag of a unit that starts at the end of a line is moved back inside the sheet. */
function keepTagsInside(elements) {
  const edge = marks.getBoundingClientRect().right - 4;
  const tagged = elements.flatMap((element) => [...element.querySelectorAll("[data-tag]")]);
  const overhangs = tagged.map(
    (mark) => (mark.getClientRects()[0]?.left ?? 0) + LETTER * mark.dataset.tag.length - edge,
  );
  tagged.forEach((mark, n) =>
    mark.style.setProperty("--overhang", `${Math.max(overhangs[n], 0)}px`),
  );
}

export function drawMarks(doc) {
  const lines = linesOf(doc);
  const wanted = lines.map((line) => JSON.stringify(line));
  const shorter = Math.min(wanted.length, drawn.length);
  let [head, tail] = [0, 0];
  while (head < shorter && wanted[head] === drawn[head]) head++;
  while (tail < shorter - head && wanted.at(-1 - tail) === drawn.at(-1 - tail)) tail++;
  const piece = ([words, kind, key, tag]) =>
    kind ? h(`mark.${kind}`, { "data-unit": key, "data-tag": tag }, words) : words;
  const fresh = lines.slice(head, lines.length - tail).map((line) => h("div", {}, line.map(piece)));
  const old = [...marks.children];
  for (const element of old.slice(head, old.length - tail)) element.remove();
  for (const element of fresh) marks.insertBefore(element, old[old.length - tail] ?? null);
  drawn = wanted;
  keepTagsInside(fresh);
}

addEventListener("resize", () => keepTagsInside([marks]));

/** Bring a place in the text into view, clear of the panel for corrections. */
export function scrollToText(position) {
  const walker = document.createTreeWalker(marks, NodeFilter.SHOW_TEXT);
  let left = position;
  while (walker.nextNode() && left >= walker.currentNode.length) left -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, Math.min(left, walker.currentNode.length - 1));
  range.setEnd(walker.currentNode, range.startOffset + 1);
  const { top } = range.getBoundingClientRect();
  if (top < 80 || top > innerHeight * 0.65) scrollBy({ top: top - innerHeight / 3 });
}
