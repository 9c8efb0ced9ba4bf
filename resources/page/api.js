// Requests to the server, and the token that the desk's requests need.

import { t, told } from "./language.js";
import { ofBrowser, ofTab } from "./memory.js";

let token = ofBrowser.get("token");
let offered = new URLSearchParams(location.search).get("token")?.replace(/\W/g, "");
addEventListener("storage", () => (token = ofBrowser.get("token") ?? token));

// A tab keeps its id after a reload, so it also keeps its undo history. The id is stored only while the page
// reloads, so that "Duplicate tab" doesn't copy it.
const tab = ofTab.get("tab") ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
addEventListener("pageshow", () => ofTab.remove("tab"));
addEventListener("pagehide", () => ofTab.set("tab", tab));

export const hasToken = () => Boolean(token || offered);

/** Stores the token from the URL, but only if the server accepts it. Returns false if the server refuses it. */
export async function tryOfferedToken() {
  if (!offered) return true;
  const status = await request("GET", "api/desk", undefined, {}, offered).then(
    (response) => response.status,
    (error) => error.status ?? Promise.reject(error),
  );
  if (status !== 401) token = offered;
  offered = null;
  if (status === 401 || ofBrowser.set("token", token)) {
    const address = new URL(location);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  return status !== 401;
}

function refusal(status, text) {
  let detail;
  try {
    ({ detail } = JSON.parse(text));
  } catch {
    // The reply is not from urdutc. It may be from a proxy.
  }
  const message = typeof detail === "string" ? told(detail) : t("The server failed (error {status}).", { status });
  return Object.assign(new Error(message), { status });
}

async function request(method, path, body, options, bearer = token) {
  const isRaw = body instanceof Blob;
  const headers = { "Content-Type": isRaw ? "application/octet-stream" : "application/json", "X-Urdutc-Tab": tab };
  if (bearer) headers.Authorization = `Bearer ${bearer}`;
  let response;
  try {
    response = await fetch(path, { method, headers, body: isRaw ? body : JSON.stringify(body), ...options });
  } catch {
    throw new Error(t("No answer. Is urdutc serve still running?"));
  }
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export const call = async (method, path, body, options) => (await request(method, path, body, options)).json();
export const get = (path) => call("GET", `api/desk${path}`);
export const post = (path, body = {}, options = {}) => call("POST", `api/desk${path}`, body, options);
export const remove = (path) => call("DELETE", `api/desk${path}`, undefined, { keepalive: true });

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request("GET", `api/desk${path}`)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Uploads `body`. It uses XMLHttpRequest, because `fetch` can't report the progress of an upload. */
export function send(path, body, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `api/desk${path}`);
    sending.setRequestHeader("Authorization", `Bearer ${token}`);
    sending.upload.onprogress = ({ loaded }) => onProgress(loaded);
    sending.onload = () => (sending.status === 200 ? resolve() : reject(refusal(sending.status, sending.responseText)));
    sending.onerror = sending.onabort = () =>
      reject(new Error(t("The upload failed. A file may have been moved or changed, or urdutc serve may have stopped.")));
    signal.addEventListener("abort", () => sending.abort());
    sending.send(body);
  });
}
