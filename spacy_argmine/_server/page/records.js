// Between the server's records and the page's documents.
//
// The server counts code points of the text as it was given. The page counts as a text area does:
// an emoji is two characters, and a Windows line end is one.

export const asShown = (text) => text.replace(/\r\n?/g, "\n");

export const newKey = () => Math.random().toString(36).slice(2, 10);

export function offsetsOf(text) {
  const shown = [0];
  let previous = "";
  for (const character of text) {
    shown.push(shown.at(-1) + (previous === "\r" && character === "\n" ? 0 : character.length));
    previous = character;
  }
  function toStored(position) {
    let [low, high] = [0, shown.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (shown[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }
  return { toShown: (offset) => shown[offset], toStored };
}

export function mapped(unit, convert) {
  const fragments = unit.fragments?.map((ends) => ends.map((end) => convert(end)));
  return { ...unit, start: convert(unit.start), end: convert(unit.end), fragments };
}

/** Units get keys, which outlast a change of their order. */
export function graphOf({ text, units, relations, argues, checks }) {
  const { toShown } = offsetsOf(text);
  const keyed = units.map(({ id, text: _, ...unit }) => ({
    ...mapped(unit, toShown),
    key: newKey(),
  }));
  const links = relations.map((link) => ({
    ...link,
    source: keyed[link.source].key,
    target: keyed[link.target].key,
  }));
  return { units: keyed, links, argues, checks };
}

export function recordOf(doc) {
  const { toStored } = offsetsOf(doc.text);
  const ids = new Map(doc.units.map((unit, id) => [unit.key, id]));
  return {
    version: 1,
    id: doc.name,
    text: doc.text,
    units: doc.units.map(({ key, ...unit }, id) => ({ id, ...mapped(unit, toStored) })),
    relations: doc.links.map((link) => ({
      ...link,
      source: ids.get(link.source),
      target: ids.get(link.target),
    })),
    // A model's doubt says nothing about a text that a person has annotated.
    argues: doc.corrected ? null : doc.argues,
    checks: doc.units.some((unit) => unit.score < 1) ? doc.checks : null,
    metadata: doc.metadata,
  };
}
