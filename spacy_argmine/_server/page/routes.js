// The addresses of the views: #/text/KEY, #/all and #/sides.

import * as store from "./store.js";

export const linkTo = (doc) => `#/text/${doc.key}`;

export function go(hash) {
  history.pushState(null, "", hash);
  store.announce();
  scrollTo(0, 0);
}

/** One document opens at once, and several in the overview. */
export function openDocuments(records) {
  const docs = records.map((record) => store.add(record));
  go(docs.length === 1 ? linkTo(docs[0]) : "#/all");
}

/** The name of the view, and its document. An address that names neither is put right. */
export function currentRoute() {
  const [, view, key] = location.hash.split("/");
  if (view === "sides") return { view };
  if (view === "text" && store.get(key)) return { view, doc: store.get(key) };
  const docs = store.all();
  if (docs.length > 1 || (view === "all" && docs.length)) return { view: "all" };
  const doc = docs[0] ?? store.add({});
  history.replaceState(null, "", linkTo(doc));
  return { view: "text", doc };
}
