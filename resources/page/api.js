// Requests to the server, and the token that the desk's need.

const NO_ANSWER = "No answer. Is urdutc serve still running?";

function takeToken() {
  const given = new URLSearchParams(location.search).get("token");
  try {
    if (!given) return localStorage.getItem("token");
    localStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname);
  } catch {
    // With storage switched off, the token stays in the address.
  }
  return given;
}

export const token = takeToken()?.replace(/\W/g, "");

function refusal(status, text) {
  let detail;
  try {
    ({ detail } = JSON.parse(text));
  } catch {
    // Not one of our replies: a proxy's, perhaps.
  }
  return Object.assign(new Error(typeof detail === "string" ? detail : `The server failed (error ${status}).`), { status });
}

async function request(method, path, body, options) {
  const isRaw = body instanceof Blob;
  const headers = { "Content-Type": isRaw ? "application/octet-stream" : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  let response;
  try {
    response = await fetch(path, { method, headers, body: isRaw ? body : JSON.stringify(body), ...options });
  } catch {
    throw new Error(NO_ANSWER);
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

/** Not `fetch`, which can't tell how much has been sent. */
export function send(path, body, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `api/desk${path}`);
    sending.setRequestHeader("Authorization", `Bearer ${token}`);
    sending.upload.onprogress = ({ loaded }) => onProgress(loaded);
    sending.onload = () => (sending.status === 200 ? resolve() : reject(refusal(sending.status, sending.responseText)));
    sending.onerror = sending.onabort = () =>
      reject(new Error("The files didn't arrive. One may have been moved or changed, or urdutc serve has stopped."));
    signal.addEventListener("abort", () => sending.abort());
    sending.send(body);
  });
}
