// Choosing and dropping files, which the server reads.

import { call } from "./api.js";
import { byId, h } from "./dom.js";
import { say, sayAll, unsay } from "./messages.js";
import { server } from "./store.js";

/** The options that the server may ask for, in backquotes. */
const OPTIONS = {
  text_column: "Column of the texts",
  id_column: "Column of the names",
  encoding: "Encoding",
};

function plain(message) {
  return message.replace(/`(\w+)`/g, (whole, name) =>
    name in OPTIONS ? `“${OPTIONS[name]}”` : name,
  );
}

function askForOptions(file, message, names, options, take) {
  const name = `options ${file.name}`;
  const onsubmit = (event) => {
    event.preventDefault();
    unsay(name);
    readFiles([file], take, { ...options, ...Object.fromEntries(new FormData(event.target)) });
  };
  const inputs = names.map((each) => h("label", {}, OPTIONS[each], h("input", { name: each })));
  say(
    name,
    "error",
    plain(message),
    h("form", { onsubmit }, inputs, h("button", {}, "Read it again")),
  );
}

async function read(file, options) {
  const most = server.limits.max_megabytes;
  if (file.size > most * 1e6) throw new Error(`is larger than the limit of ${most} MB`);
  const form = new FormData();
  form.append("files", file);
  for (const [name, value] of Object.entries(options)) form.append(name, value);
  return call("v1/read", form);
}

/** `take` gets the documents of all the files that could be read. */
export async function readFiles(files, take, options = {}) {
  let [documents, errors, notices] = [[], [], []];
  for (const file of files) {
    say("reading", "note", `Reading ${file.name}…`);
    try {
      const answer = await read(file, options);
      const blank = answer.documents.filter(({ text }) => !text.trim());
      documents = documents.concat(answer.documents.filter(({ text }) => text.trim()));
      errors = errors.concat(
        answer.errors ?? [],
        blank.map(({ id }) => `${id}: holds no text`),
      );
      notices = notices.concat(answer.notices ?? []);
    } catch ({ message }) {
      const located = message.startsWith(file.name) ? message : `${file.name}: ${message}`;
      const wanted = Object.keys(OPTIONS).filter(
        (name) => message.includes(`\`${name}\``) || name in options,
      );
      if (wanted.length) askForOptions(file, located, wanted, options, take);
      else errors.push(located);
    }
  }
  unsay("reading");
  sayAll("file errors", "error", errors.map(plain));
  sayAll("file notices", "note", notices.map(plain));
  if (documents.length) take(documents);
}

export function watchFiles(take) {
  const input = byId("files");
  input.addEventListener("change", () => {
    readFiles([...input.files], take);
    input.value = "";
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  byId("drop").addEventListener("dragleave", () => (byId("drop").hidden = true));
  addEventListener("drop", (event) => {
    byId("drop").hidden = true;
    if (!hasFiles(event)) return;
    event.preventDefault();
    readFiles([...event.dataTransfer.files], take);
  });
}

export const chooseFiles = () => byId("files").click();
