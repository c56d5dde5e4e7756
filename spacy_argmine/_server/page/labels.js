// A model's labels, and the plain words for those of essays.

import { capitalised } from "./dom.js";
import { server } from "./store.js";

export const THESIS = "MajorClaim";
export const CLAIM = "Claim";
export const PREMISE = "Premise";
const WORDS = { [THESIS]: "Thesis", [CLAIM]: "Point", [PREMISE]: "Reason" };
const ESSAYS = {
  units: [THESIS, CLAIM, PREMISE],
  stances: { [CLAIM]: ["For", "Against"] },
  relations: ["supports", "attacks"],
  roles: { [THESIS]: "thesis", [CLAIM]: "claim", [PREMISE]: "premise" },
  isEssay: true,
};
const OPPOSING = /^(attacks?|against|con|partial-attack|reb|und|rebut|undercut)$/i;

export const opposes = (label) => OPPOSING.test(label ?? "");
export const partOf = (unit, { roles }) => unit.attributes?.argument_role ?? roles[unit.label];
export const wordFor = (label, { isEssay }) =>
  isEssay ? WORDS[label] : capitalised(label || "part");
export const mappingModels = () => server.models.filter((model) => !model.needs_topic);

const distinct = (...lists) => [...new Set(lists.flat().filter(Boolean))];

/** What a document's units and links may be called: its model's labels, or else its own. */
export function labelsFor(doc) {
  const own = distinct(doc.units.map((unit) => unit.label));
  const models = mappingModels();
  const model = [models.find((each) => each.name === (doc.model ?? server.chosen)), ...models].find(
    (each) => each && own.every((label) => each.labels.units.includes(label)),
  );
  const units = distinct(model?.labels.units ?? [], own);
  const relations = distinct(
    model?.labels.relations ?? [],
    doc.links.map((link) => link.label),
  );
  const isLike = (labels, known) => labels.every((label) => known.includes(label));
  if (isLike(units, ESSAYS.units) && isLike(relations, ESSAYS.relations)) return ESSAYS;
  const stancesOf = (label) =>
    distinct(
      model?.labels.stances[label] ?? [],
      doc.units.filter((unit) => unit.label === label).map((unit) => unit.stance),
    );
  const stances = Object.fromEntries(units.map((label) => [label, stancesOf(label)]));
  return {
    units,
    stances,
    relations: relations.length ? relations : ESSAYS.relations,
    roles: { ...ESSAYS.roles, ...model?.labels.roles },
    isEssay: false,
  };
}
