// The controls that correct the chosen unit, or mark the selected words.

import * as correct from "./corrections.js";
import { button, counted, h, select, shortened } from "./dom.js";
import { CLAIM, PREMISE, wordFor } from "./labels.js";
import { asShown, newKey } from "./records.js";
import { nameOf, treeOf } from "./tree.js";

const STANCES = { For: "For the thesis", Against: "An objection to it" };

const field = (label, ...controls) =>
  h(
    "div.field",
    { role: "group", "aria-label": label },
    h("span", {}, label),
    h("div", {}, controls),
  );

/** `options` are pairs of a value and its words. */
function choice(options, chosen, pick, focus = "") {
  const buttons = options.map(([value, words]) =>
    button(words, () => value !== chosen && pick(value), {
      "aria-pressed": chosen !== undefined && String(value === chosen),
      "data-focus": focus + words,
    }),
  );
  return h("div.choice", {}, buttons);
}

function linkField(doc, node, link, position, apply) {
  const { nodes, labels } = treeOf(doc);
  const source = node.unit.key;
  const barred = correct.behind(doc.links, source);
  const targets = [...nodes.values()]
    .filter(({ unit }) => !barred.has(unit.key) || unit.key === link?.target)
    .map((other) => [other.unit.key, `${nameOf(other)}: ${shortened(other.text, 45)}`]);
  const set = (target, label) => apply(correct.setLink(doc, source, link, target, label));
  const relations = labels.relations.map((label) => [label, label]);
  const redirect = (target) => set(target, link?.label ?? labels.relations[0]);
  return field(
    link ? "Its link" : "Link it to",
    link && choice(relations, link.label, (label) => set(link.target, label), position),
    select(
      "Linked to",
      [["", "Nothing"], ...targets],
      link?.target ?? "",
      redirect,
      `target ${position}`,
    ),
  );
}

function layout(title, quote, fields, close) {
  return [
    h("header", {}, title, h("q", { dir: "auto" }, shortened(quote, 140))),
    h("div.fields", {}, fields),
    button("×", close, { "aria-label": "Close" }, "close"),
  ];
}

/** `apply` takes a correction's changes, and the key of the unit to choose next. */
export function unitControls(doc, key, apply, close) {
  const { nodes, labels } = treeOf(doc);
  const node = nodes.get(key);
  const { label, stance, score } = node.unit;
  const keep = (changes) => apply(changes, key);
  const roles = labels.units.map((each) => [each, wordFor(each, labels)]);
  const stances = (labels.stances[label] ?? []).map((each) => [
    each,
    labels.isEssay ? STANCES[each] : each,
  ]);
  const mayAddLink = !labels.isEssay || (label === PREMISE && !node.links.length);
  const isChecked = [node.unit, ...node.links].every((item) => item.score === correct.CERTAIN);
  const fields = [
    field(
      "This is a",
      choice(roles, label, (each) => keep(correct.relabel(doc, key, each))),
    ),
    stances.length > 0 &&
      field(
        "Its side",
        choice(stances, stance, (each) => keep(correct.setStance(doc, key, each))),
      ),
    [...node.links, ...(mayAddLink ? [null] : [])].map((link, n) =>
      linkField(doc, node, link, n, keep),
    ),
    h(
      "div.actions",
      {},
      !isChecked && button("Looks right", () => keep(correct.confirm(doc, key))),
      button("Remove mark", () => apply(correct.removeUnits(doc, [key]), null)),
    ),
  ];
  const certainty = score === correct.CERTAIN ? "checked" : `${Math.floor(100 * score)}% sure`;
  return layout(
    [h(`b.${node.kind}`, {}, nameOf(node)), h("span.quiet", {}, certainty)],
    node.text,
    fields,
    close,
  );
}

export function rangeControls(doc, range, apply, close) {
  const { nodes, labels } = treeOf(doc);
  const touched = [...nodes.values()].filter((node) => correct.overlap(node.unit, range));
  const keys = touched.map((node) => node.unit.key);
  const roles = labels.units.map((label) => [{ label }, wordFor(label, labels)]);
  if (labels.isEssay) roles.push([{ label: CLAIM, stance: "Against" }, "Objection"]);
  const mark = (role, key = newKey()) =>
    apply(correct.addUnit(doc, { ...range, ...role, key }), key);
  const name =
    touched.length === 1 ? nameOf(touched[0]).toLowerCase() : counted(keys.length, "mark");
  const fields = touched.length
    ? h(
        "div.actions",
        {},
        keys.length === 1 &&
          button(`Fit ${name} to these words`, () =>
            apply(correct.fit(doc, keys[0], range), keys[0]),
          ),
        button(`Remove ${name}`, () => apply(correct.removeUnits(doc, keys), null)),
      )
    : field("Mark as", choice(roles, undefined, mark));
  return layout(
    h("b", {}, "Selected"),
    asShown(doc.text).slice(range.start, range.end),
    fields,
    close,
  );
}
