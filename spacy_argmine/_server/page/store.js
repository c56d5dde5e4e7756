// The user's documents and their history. A document is never changed, only replaced.
//
// Its fields: key, name, text, units, links, argues, checks, metadata; `added`, its place in the
// list; `earlier`, the record of an earlier draft;
// `unread`, the range that the model has yet to read; `corrected`; `review` and `reviewed`;
// `notices`, `error`, `model` and `isSample`.

import { asShown, graphOf, newKey } from "./records.js";
import { onSavedElsewhere, save, saved } from "./storage.js";

const ENTRY = "text/";
const STEPS = 200;
const docs = new Map();
const histories = new Map();
const listeners = [];

/** What the server offers, and the model that the user has chosen. */
export const server = { models: [], limits: {}, file_types: [], chosen: null };
/** The keys of documents that another tab is working on. */
export const elsewhere = new Set();

export const isBlank = (doc) => !doc.text.trim();
export const get = (key) => docs.get(key);
export const all = () =>
  [...docs.values()].filter((doc) => !isBlank(doc)).sort((a, b) => a.added - b.added);
export const subscribe = (listener) => listeners.push(listener);
export const announce = (how = {}) => listeners.forEach((listener) => listener(how));
export const wholeOf = (text) => ({ start: 0, end: asShown(text).length });

/** The changes with which a text is analysed anew. */
export const afresh = (text) => ({ units: [], links: [], corrected: false, unread: wholeOf(text) });

/** Without a word to the listeners. */
export function put(doc) {
  docs.set(doc.key, doc);
  elsewhere.delete(doc.key);
  save(ENTRY + doc.key, isBlank(doc) ? null : doc);
  return doc;
}

function freeName() {
  const taken = new Set(all().map((doc) => doc.name));
  for (let n = 1; ; n++) if (!taken.has(`Text ${n}`)) return `Text ${n}`;
}

const isAnnotated = ({ units, argues }) =>
  units.length ? units.some((unit) => unit.score === 1) : argues == null;

let lastAdded = 0;

/** From one of the server's records. One that has units keeps them. */
export function add({ id, text = "", metadata, isSample, ...record }) {
  const graph = record.units
    ? { ...graphOf({ text, ...record }), corrected: isAnnotated(record) }
    : { units: [], links: [], unread: wholeOf(text) };
  lastAdded = Math.max(Date.now(), lastAdded + 1);
  return put({
    key: newKey(),
    name: id || freeName(),
    text,
    metadata,
    isSample,
    added: lastAdded,
    ...graph,
  });
}

export function remove(key) {
  docs.delete(key);
  save(ENTRY + key, null);
  announce();
}

export function historyOf(key) {
  if (!histories.has(key)) histories.set(key, { undo: [], redo: [] });
  return histories.get(key);
}

/** A user's change. One that `continues` the last is undone together with it. */
export function change(doc, changes, { continues = false, ...how } = {}) {
  const history = historyOf(doc.key);
  if (!continues) history.undo = [...history.undo.slice(1 - STEPS), doc];
  history.redo = [];
  put({ ...doc, ...changes, reviewed: false, error: null });
  announce(how);
}

/** `way` is "undo" or "redo". */
export function step(key, way) {
  const history = historyOf(key);
  const doc = history[way].pop();
  if (!doc) return;
  history[way === "undo" ? "redo" : "undo"].push(docs.get(key));
  put({ ...doc, name: docs.get(key).name });
  announce();
}

export function restore() {
  for (const [name, doc] of saved())
    if (name.startsWith(ENTRY) && doc) docs.set(doc.key, { ...doc, error: null });
  onSavedElsewhere((name, doc) => {
    if (!name.startsWith(ENTRY)) return;
    const key = name.slice(ENTRY.length);
    histories.delete(key);
    elsewhere.add(key);
    if (doc) docs.set(key, doc);
    else docs.delete(key);
    announce();
  });
}
