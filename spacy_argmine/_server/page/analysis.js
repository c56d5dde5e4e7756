// Sends what is unread to the model, and what has changed for review, one request at a time.

import { call } from "./api.js";
import { button } from "./dom.js";
import { keep, keptFeedback, withSettings } from "./feedback.js";
import { say, unsay } from "./messages.js";
import { graphOf } from "./records.js";
import { merge } from "./revising.js";
import * as store from "./store.js";

/** In milliseconds: how long typing must rest. */
const PAUSE = 500;
const BATCH_DOCUMENTS = 16;
const BATCH_CHARACTERS = 30_000;

/** `first` is the key of the document on show. */
export const analysis = { first: null, isStopped: false };
let isRunning = false;
let timer = null;

function batchOf(wanted) {
  const docs = store
    .all()
    .filter((doc) => wanted(doc) && !doc.error && !store.elsewhere.has(doc.key));
  const shown = docs.find((doc) => doc.key === analysis.first);
  if (shown) return [shown];
  let characters = 0;
  const most = Math.min(BATCH_DOCUMENTS, store.server.limits.max_documents);
  return docs
    .slice(0, most)
    .filter((doc, n) => (characters += doc.text.length) <= BATCH_CHARACTERS || n === 0);
}

/** Null if the server refuses one of the documents, which then shows why. */
async function ask(path, docs, body) {
  try {
    return await call(path, body);
  } catch (error) {
    const refused = docs[error.position ?? (error.status === 413 && docs.length === 1 ? 0 : -1)];
    if (!refused) throw error;
    if (store.get(refused.key) === refused) store.put({ ...refused, error: error.message });
    return null;
  }
}

async function mine(docs) {
  const model = store.server.chosen;
  const documents = docs.map(({ name, text }) => ({ id: `“${name}”`, text }));
  const answer = await ask("v1/mine", docs, { model, documents });
  answer?.documents.forEach((record, n) => {
    const doc = store.get(docs[n].key);
    if (!doc?.unread || doc.text !== record.text || model !== store.server.chosen) return;
    const found = graphOf(record);
    const notices = answer.notices?.filter((notice) => notice.includes(record.id));
    store.put({
      ...doc,
      ...merge(doc, found),
      argues: found.argues,
      checks: found.checks,
      notices,
      model,
      unread: null,
      reviewed: false,
    });
  });
}

async function review(docs) {
  const answer = await ask("v1/review", docs, withSettings(docs));
  if (answer) keep("wording", answer.wording);
  answer?.documents.forEach(({ outline, feedback }, n) => {
    const doc = docs[n];
    if (store.get(doc.key) !== doc) return;
    const keys = outline.map((point) => doc.units[point.unit].key);
    store.put({
      ...doc,
      review: { outline: keys, feedback: keptFeedback(feedback, doc) },
      reviewed: true,
    });
  });
}

async function run() {
  timer = null;
  if (isRunning || !store.server.chosen) return;
  isRunning = true;
  try {
    while (timer === null) {
      const changed = batchOf((doc) => !doc.unread && !doc.reviewed);
      const unread = batchOf((doc) => doc.unread);
      if (!changed.length && !unread.length) break;
      analysis.isStopped = false;
      await (changed.length ? review(changed) : mine(unread));
      unsay("analysis");
      store.announce({ isAnswer: true });
    }
  } catch (error) {
    analysis.isStopped = true;
    say("analysis", "error", error.message, button("Try again", run));
    store.announce({ isAnswer: true });
  } finally {
    isRunning = false;
  }
}

store.subscribe(({ isTyping, isAnswer }) => {
  if (isAnswer) return;
  clearTimeout(timer);
  timer = setTimeout(run, isTyping ? PAUSE : 0);
});

export const isWaiting = (doc) =>
  !store.isBlank(doc) && !doc.error && Boolean(doc.unread || !doc.reviewed);
