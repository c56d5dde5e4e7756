// A document's units as a tree, each with its number and the words for its role.

import { PREMISE, labelsFor, opposes, partOf, wordFor } from "./labels.js";
import { asShown } from "./records.js";

const KINDS = ["point", "reason", "thesis", "other", "answer"];
const KIND_OF_PART = {
  thesis: "thesis",
  claim: "point",
  premise: "reason",
  counterclaim: "objection",
  rebuttal: "answer",
};
const trees = new WeakMap();

function roleOf({ unit, links, parent }, labels) {
  const word = wordFor(unit.label, labels);
  const part = partOf(unit, labels);
  if (!labels.isEssay && part) return [word, KIND_OF_PART[part] ?? "other"];
  if (!labels.isEssay)
    return [word, KINDS[Math.max(labels.units.indexOf(unit.label), 0) % KINDS.length]];
  if (!opposes(links[0]?.label ?? unit.stance)) return [word, word.toLowerCase()];
  return parent?.side < 0 ? ["Answer", "answer"] : ["Objection", "objection"];
}

function build(doc) {
  const [labels, text] = [labelsFor(doc), asShown(doc.text)];
  const nodes = new Map(
    doc.units.map((unit, n) => [
      unit.key,
      { unit, number: n + 1, text: text.slice(unit.start, unit.end), links: [], children: [] },
    ]),
  );
  for (const link of doc.links) nodes.get(link.source).links.push(link);
  const outline = (doc.review?.outline ?? []).map((key) => nodes.get(key)).filter(Boolean);
  const isThesis = (node) => partOf(node.unit, labels) === "thesis";
  const thesis = outline.find(isThesis) ?? [...nodes.values()].find(isThesis);
  for (const node of nodes.values()) {
    const target =
      nodes.get(node.links[0]?.target) ?? (node.unit.stance && !isThesis(node) ? thesis : null);
    // All theses restate one position, so what bears on any of them stands under the first.
    node.parent = target && isThesis(target) ? thesis : target;
    node.parent?.children.push(node);
  }
  const tops = [...nodes.values()].filter((node) => !node.parent);
  const roots = [];
  // After the tops, a unit is left only if it lies on a cycle, which is cut there.
  for (const root of [thesis, ...tops, ...nodes.values()].filter(Boolean)) {
    if (root.word) continue;
    if (root.parent) root.parent.children = root.parent.children.filter((child) => child !== root);
    root.parent = null;
    roots.push(root);
    const reached = [root];
    for (const node of reached) {
      node.isAgainst = opposes(node.links[0]?.label ?? node.unit.stance);
      node.side = (node.parent?.side ?? 1) * (node.isAgainst ? -1 : 1);
      [node.word, node.kind] = roleOf(node, labels);
      node.isRestated = isThesis(node) && node !== thesis;
      node.isLoose = labels.isEssay && node.unit.label === PREMISE && !node.parent;
      for (const child of node.children) reached.push(child);
    }
    for (const node of reached.reverse())
      node.below = node.children.reduce((sum, child) => sum + 1 + child.below, 0);
  }
  const isClaim = (node) => partOf(node.unit, labels) === "claim";
  const main = thesis ?? outline[0] ?? roots.find(isClaim);
  return { nodes, roots, thesis, main, outline, labels };
}

export function treeOf(doc) {
  if (!trees.has(doc)) trees.set(doc, build(doc));
  return trees.get(doc);
}

export const nameOf = (node) => `${node.word} ${node.number}`;
