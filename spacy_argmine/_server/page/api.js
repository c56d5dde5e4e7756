// Calls to the server. Addresses are relative, so that the page works under a proxy's prefix.

import { byId } from "./dom.js";

const KEY = "argmine-key";
let asking = null;

export class ApiError extends Error {
  constructor(message, status = 0, field = null) {
    super(message);
    Object.assign(this, { status, field });
  }

  /** The position of the document that was refused, if one was. */
  get position() {
    const match = /^documents\[(\d+)\]/.exec(this.field ?? "");
    return match ? Number(match[1]) : null;
  }
}

function askForKey(wasWrong) {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key-dialog");
    byId("key-note").textContent = wasWrong ? "That key was not accepted." : "Ask whoever runs it.";
    byId("key-form").onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(KEY, byId("key").value);
      event.target.reset();
      dialog.close("given");
    };
    dialog.onclose = () => {
      asking = null;
      resolve(dialog.returnValue === "given");
    };
    dialog.returnValue = "";
    dialog.showModal();
  });
  return asking;
}

export const forgetKey = () => sessionStorage.removeItem(KEY);

/** A GET, or else a POST of a form or of JSON. */
export async function request(path, body) {
  const key = sessionStorage.getItem(KEY);
  const options = {
    method: body ? "POST" : "GET",
    headers: key ? { Authorization: `Bearer ${key}` } : {},
    body,
  };
  if (body && !(body instanceof FormData)) {
    options.headers["Content-Type"] = "application/json";
    options.body = JSON.stringify(body);
  }
  const response = await fetch(path, options).catch(() => {
    throw new ApiError("The server cannot be reached. Your work is safe in this browser.");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey(Boolean(key)))) return request(path, body);
  const { detail = `the server answered with error ${response.status}`, field = null } =
    await response.json().catch(() => ({}));
  throw new ApiError(field ? detail.slice(field.length + 2) : detail, response.status, field);
}

export const call = async (path, body) => (await request(path, body)).json();
