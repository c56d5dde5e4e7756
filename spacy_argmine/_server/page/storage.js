// The browser's storage, with an entry for each document, so that two tabs can work side by side.

import { say } from "./messages.js";

const PREFIX = "argmine/1/";

export function save(name, value) {
  try {
    if (value) localStorage.setItem(PREFIX + name, JSON.stringify(value));
    else localStorage.removeItem(PREFIX + name);
  } catch {
    say(
      "storage",
      "error",
      "This browser's storage is full or switched off, so some work will not outlast a reload. Download it to keep it.",
    );
  }
}

function parsed(value) {
  try {
    return JSON.parse(value);
  } catch {
    return null;
  }
}

/** Each entry's name and value. */
export function saved() {
  try {
    const own = Object.entries(localStorage).filter(([name]) => name.startsWith(PREFIX));
    return new Map(own.map(([name, value]) => [name.slice(PREFIX.length), parsed(value)]));
  } catch {
    return new Map();
  }
}

export function onSavedElsewhere(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length), parsed(newValue));
  });
}

export function clearStorage() {
  for (const name of saved().keys()) save(name, null);
}
