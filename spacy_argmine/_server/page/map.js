// The argument map. That of a long text opens as an outline, which unfolds.

import { CERTAIN } from "./corrections.js";
import { button, counted, h } from "./dom.js";
import { nameOf, treeOf } from "./tree.js";

/** In units. */
const LONG = 24;
const UNSURE = 0.5;
/** For each document, whether all is unfolded, and the units that differ from that. */
const foldings = new Map();

function foldingOf(doc) {
  if (!foldings.has(doc.key)) foldings.set(doc.key, { all: null, own: new Map() });
  return foldings.get(doc.key);
}

/** So that a unit is in view. */
export function unfoldTo(doc, key) {
  for (let node = treeOf(doc).nodes.get(key)?.parent; node; node = node.parent)
    foldingOf(doc).own.set(node.unit.key, true);
}

function bearing(node, tree) {
  if (node.isRestated) return "said again";
  if (node.isLoose) return "not linked to anything";
  const { stance } = node.unit;
  // Other schemes name their links by nouns.
  const joint = tree.labels.isEssay ? " " : " → ";
  const links = node.links.map(
    (link) => link.label + joint + nameOf(tree.nodes.get(link.target)).toLowerCase(),
  );
  if (links.length) return links.join(", ");
  return stance && `${stance.toLowerCase()}${tree.thesis ? " the thesis" : ""}`;
}

function card(node, tree, choose) {
  const { key, score } = node.unit;
  const certainty = score === CERTAIN ? "✓ checked" : score < UNSURE && "? unsure";
  return h(
    `button.unit.${node.kind}`,
    { type: "button", "data-unit": key, "data-focus": `unit ${key}`, onclick: () => choose(key) },
    h(
      "span.caption",
      {},
      h("b", {}, nameOf(node)),
      " ",
      h("span", {}, bearing(node, tree)),
      " ",
      certainty && h("span.certainty", {}, certainty),
    ),
    h("span.words", { dir: "auto" }, node.text),
  );
}

/** `choose` takes a unit's key, and `redraw` draws the map again. */
export function mapPanel(doc, choose, redraw) {
  const [tree, folding] = [treeOf(doc), foldingOf(doc)];
  const isLong = doc.units.length > LONG;
  const isWhole = folding.all ?? !isLong;
  const ranks = new Map(tree.outline.map((node, rank) => [node, rank]));
  const byWeight = (nodes) =>
    nodes.toSorted((a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size));

  function branches(nodes, depth) {
    const items = (isLong ? byWeight(nodes) : nodes).map((node) => {
      const { key } = node.unit;
      const isOpen = folding.own.get(key) ?? (isWhole || node === tree.thesis);
      const toggle = () => {
        folding.own.set(key, !isOpen);
        redraw();
      };
      const label = `${counted(node.below, "part")} under ${nameOf(node).toLowerCase()}`;
      const attributes = {
        "aria-expanded": String(isOpen),
        "aria-label": label,
        title: label,
        "data-focus": `fold ${key}`,
      };
      const fold =
        node.below > 0 && button(isOpen ? "−" : `+${node.below}`, toggle, attributes, "fold");
      const below = isOpen && node.below > 0 && branches(node.children, depth + 1);
      return h(
        `li.${node.isAgainst ? "against" : ""}`,
        {},
        h("div.node", {}, card(node, tree, choose), fold),
        below,
      );
    });
    return h(`ul.${depth > 5 ? "deep" : ""}`, {}, items);
  }

  const foldAll = () => {
    foldings.set(doc.key, { all: !isWhole, own: new Map() });
    redraw();
  };
  const canFold = [...tree.nodes.values()].some((node) => node.below && node !== tree.thesis);
  return h(
    "section.card.map",
    { "aria-label": "Argument map" },
    h(
      "header",
      {},
      h("h2", {}, isWhole ? "Argument map" : "Outline"),
      canFold &&
        button(
          isWhole ? "Show the outline" : "Unfold all",
          foldAll,
          { "data-focus": "fold all" },
          "link",
        ),
    ),
    isLong && h("p.quiet", {}, "The points with the most behind them come first."),
    branches(tree.roots, 0),
  );
}
