// Errors and notices, at the top of the page until they are dismissed.

import { button, byId, h } from "./dom.js";

const LISTED = 5;
const shown = new Map();

/** A later message of the same `name` takes this one's place. */
export function say(name, kind, words, ...extras) {
  unsay(name);
  const lead = h("b", {}, kind === "error" ? "Problem: " : "Note: ");
  const dismiss = button("×", () => unsay(name), { "aria-label": "Dismiss" }, "close");
  shown.set(
    name,
    h(`div.message.${kind}`, {}, h("p", { dir: "auto" }, lead, words), extras, dismiss),
  );
  byId("messages").append(shown.get(name));
}

export function sayAll(name, kind, lines) {
  if (!lines.length) return unsay(name);
  if (lines.length === 1) return say(name, kind, lines[0]);
  const items = h(
    "ul",
    {},
    lines.map((line) => h("li", { dir: "auto" }, line)),
  );
  const list =
    lines.length > LISTED ? h("details", {}, h("summary", {}, "Show them"), items) : items;
  say(
    name,
    kind,
    `${lines.length} ${kind === "error" ? "files or rows were left out" : "notes"}.`,
    list,
  );
}

export function unsay(name) {
  shown.get(name)?.remove();
  shown.delete(name);
}
