// Keeping units in place while the text is revised, and corrections when the model reads it again.

import { CERTAIN, behind, inOrder, linksAmong, overlap } from "./corrections.js";
import { labelsFor } from "./labels.js";
import { asShown, mapped } from "./records.js";

const isSecondHalf = (text, at) => /[\uDC00-\uDFFF]/.test(text.charAt(at));

/** The one replacement that turns `old` into `text`. What was typed ends at the caret. */
function editBetween(old, text, caret) {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (tail < Math.min(shorter, text.length - caret) && old.at(-1 - tail) === text.at(-1 - tail))
    tail++;
  while (head < shorter - tail && old[head] === text[head]) head++;
  if (head && isSecondHalf(text, head)) head--;
  if (tail && isSecondHalf(text, text.length - tail)) tail--;
  return { start: head, end: old.length - tail, shift: text.length - old.length };
}

/** Null if nothing is left of the unit. */
function moved(unit, { start, end, shift }, text) {
  if (unit.end <= start) return unit;
  if (unit.start >= end) return mapped(unit, (offset) => offset + shift);
  const from = unit.start <= start ? unit.start : end + shift;
  const left = text.slice(from, unit.end >= end ? unit.end + shift : start);
  if (!left.trim()) return null;
  return {
    ...unit,
    start: from + left.length - left.trimStart().length,
    end: from + left.trimEnd().length,
    fragments: undefined,
  };
}

/** The changes to a document whose text has become `text`. */
export function revise(doc, text, caret) {
  const edit = editBetween(asShown(doc.text), text, caret);
  const units = inOrder(doc.units.map((unit) => moved(unit, edit, text)).filter(Boolean));
  const { start, end } = doc.unread ?? edit;
  const unread = { start: Math.min(start, edit.start), end: Math.max(end, edit.end) + edit.shift };
  const isAllNew = edit.start === 0 && unread.end === text.length && !units.length;
  const kept = isAllNew ? { corrected: false, isSample: false, review: null } : {};
  return { text, units, links: linksAmong(units, doc.links), unread, ...kept };
}

/** Units that start where an old one did take its key, so that they stay selected and unfolded. */
function withOldKeys(doc, { units, links }) {
  const old = new Map(doc.units.map((unit) => [unit.start, unit.key]));
  const take = ({ start, key }) => {
    const found = old.get(start) ?? key;
    old.delete(start);
    return found;
  };
  const keys = new Map(units.map((unit) => [unit.key, take(unit)]));
  return {
    units: units.map((unit) => ({ ...unit, key: keys.get(unit.key) })),
    links: links.map((link) => ({
      ...link,
      source: keys.get(link.source),
      target: keys.get(link.target),
    })),
  };
}

/** In a corrected text, the model's graph replaces only its own units where the text has changed. */
export function merge(doc, found) {
  if (!doc.corrected) return withOldKeys(doc, found);
  const changed = { start: doc.unread.start - 1, end: doc.unread.end + 1 };
  const chosen = new Set(
    doc.links.filter((link) => link.score === CERTAIN).map((link) => link.target),
  );
  const kept = doc.units.filter(
    (unit) => unit.score === CERTAIN || chosen.has(unit.key) || !overlap(unit, changed),
  );
  const known = labelsFor(doc).units;
  const fresh = found.units.filter(
    (unit) =>
      overlap(unit, changed) &&
      known.includes(unit.label) &&
      !kept.some((other) => overlap(unit, other)),
  );
  const units = inOrder([...kept, ...fresh]);
  const keys = new Set(units.map((unit) => unit.key));
  const byKey = new Map([...doc.units, ...found.units].map((unit) => [unit.key, unit]));
  const links = linksAmong(kept, doc.links);
  const broken = doc.links.filter((link) => !keys.has(link.target));
  for (const link of [...broken, ...found.links].filter(({ source }) => keys.has(source))) {
    const target = units.find((unit) => overlap(unit, byKey.get(link.target)));
    if (target && !behind(links, link.source).has(target.key))
      links.push({ ...link, target: target.key });
  }
  return { units, links };
}
