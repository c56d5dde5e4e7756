// A person's corrections. Each gives the changes to a document, and scores what it touches 1.

import { CLAIM, PREMISE, THESIS, labelsFor, opposes } from "./labels.js";
import { asShown } from "./records.js";

export const CERTAIN = 1;

export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const inOrder = (units) => [...units].sort((a, b) => a.start - b.start || a.end - b.end);

export function linksAmong(units, links) {
  const keys = new Set(units.map((unit) => unit.key));
  return links.filter((link) => keys.has(link.source) && keys.has(link.target));
}

/** The unit and all that bear on it. A link from it to one of them would close a circle. */
export function behind(links, key) {
  const sources = Map.groupBy(links, (link) => link.target);
  const reached = new Set([key]);
  for (const target of reached)
    for (const link of sources.get(target) ?? []) reached.add(link.source);
  return reached;
}

/** A selection, widened to whole words and without the space around it. Null if it is blank. */
export function wordsAt(doc, start, end) {
  const text = asShown(doc.text);
  const chosen = text.slice(start, end);
  if (!chosen.trim()) return null;
  const words = new Intl.Segmenter("en", { granularity: "word" }).segment(text);
  const first = words.containing(end - chosen.trimStart().length);
  const last = words.containing(start + chosen.trimEnd().length - 1);
  return { start: first.index, end: last.index + last.segment.length };
}

function withUnit(doc, key, changes, links = doc.links) {
  const units = doc.units.map((unit) =>
    unit.key === key ? { ...unit, ...changes, score: CERTAIN } : unit,
  );
  return { units: inOrder(units), links, corrected: true };
}

/** The nearest claim in the unit's paragraph, else the last one before it, else a thesis. */
function likelyTarget(doc, unit) {
  const [text, barred] = [asShown(doc.text), behind(doc.links, unit.key)];
  const free = doc.units.filter((other) => !barred.has(other.key));
  const gap = (other) =>
    text.slice(Math.min(unit.end, other.end), Math.max(unit.start, other.start));
  const claims = free
    .filter((other) => other.label === CLAIM)
    .sort((a, b) => gap(a).length - gap(b).length);
  return (
    claims.find((claim) => !gap(claim).includes("\n")) ??
    claims.find((claim) => claim.start < unit.start) ??
    claims[0] ??
    free.find((other) => other.label === THESIS)
  );
}

/** In an essay, a point has a stance and a reason has a link. Either keeps the unit's side. */
export function relabel(doc, key, label) {
  const labels = labelsFor(doc);
  const unit = doc.units.find((each) => each.key === key);
  const own = doc.links.filter((link) => link.source === key);
  const isAgainst = opposes(own[0]?.label ?? unit.stance);
  const stances = labels.stances[label] ?? [];
  const stance = stances.find((each) => opposes(each) === isAgainst) ?? stances[0] ?? null;
  let links = doc.links;
  if (labels.isEssay && label !== PREMISE) links = links.filter((link) => link.source !== key);
  const target = labels.isEssay && label === PREMISE && !own.length && likelyTarget(doc, unit);
  if (target)
    links = [
      ...links,
      {
        source: key,
        target: target.key,
        label: isAgainst ? "attacks" : "supports",
        score: CERTAIN,
      },
    ];
  return withUnit(doc, key, { label, stance }, links);
}

export const setStance = (doc, key, stance) => withUnit(doc, key, { stance });

export const fit = (doc, key, range) => withUnit(doc, key, { ...range, fragments: undefined });

export function confirm(doc, key) {
  return withUnit(
    doc,
    key,
    {},
    doc.links.map((link) => (link.source === key ? { ...link, score: CERTAIN } : link)),
  );
}

/** Put a link in the place of `old`, which may be null. Without a target, only `old` goes. */
export function setLink(doc, source, old, target, label) {
  const isReplaced = (link) => link === old || (link.source === source && link.target === target);
  const added = target ? [{ ...old, source, target, label, score: CERTAIN }] : [];
  return withUnit(doc, source, {}, [...doc.links.filter((link) => !isReplaced(link)), ...added]);
}

export const addUnit = (doc, unit) =>
  relabel({ ...doc, units: [...doc.units, unit] }, unit.key, unit.label);

export function removeUnits(doc, keys) {
  const units = doc.units.filter((unit) => !keys.includes(unit.key));
  return { units, links: linksAmong(units, doc.links), corrected: true };
}
