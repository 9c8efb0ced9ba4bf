// Text from the user or the server reaches the page only as text nodes, never as markup.
"use strict";

const REASONS = {
  empty: "there is no text",
  not_urdu: "this is not Urdu",
  no_known_words: "the model knows none of these words",
};
const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const percent = (probability) => `${(100 * probability).toFixed(1)}%`;
let latest = 0;

async function post(path, body) {
  const isFile = body instanceof File;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail);
  return reply;
}

async function attempt(work) {
  byId("error").hidden = true;
  try {
    await work();
  } catch (error) {
    const message = error instanceof TypeError ? "No answer. Is urdutc serve still running?" : error.message;
    Object.assign(byId("error"), { textContent: message, hidden: false });
    byId("result").hidden = true;
  }
}

function highlighted(pieces) {
  const strongest = pieces.reduce((most, [, contribution]) => Math.max(most, Math.abs(contribution)), 0);
  const fragment = document.createDocumentFragment();
  for (const [text, contribution] of pieces) {
    const className = contribution > 0 ? "for" : "against";
    const mark = contribution && element("mark", { textContent: text, className, title: contribution.toFixed(3) });
    if (mark) mark.style.setProperty("--strength", (0.65 * Math.abs(contribution)) / strongest);
    fragment.append(mark || text);
  }
  return fragment;
}

async function explain(text) {
  const turn = ++latest;
  const { prediction, rival, pieces } = await post("api/explain", { text });
  if (turn !== latest) return;
  byId("label").textContent = prediction.label
    ? `${prediction.label}, ${percent(prediction.confidence)}`
    : `No label: ${REASONS[prediction.reason]}`;
  const scores = Object.entries(prediction.scores).sort((a, b) => b[1] - a[1]);
  byId("scores").replaceChildren(
    ...scores.flatMap(([label, value]) => [
      element("bdi", { textContent: label }),
      element("progress", { value, ariaLabel: label }),
      percent(value),
    ]),
  );
  byId("rival").textContent = rival;
  byId("legend").hidden = !rival;
  byId("article").hidden = !text.trim();
  byId("article").replaceChildren(highlighted(pieces));
  byId("result").hidden = false;
}

function open({ text, error }) {
  if (error) throw new Error(error);
  byId("text").value = text;
  return explain(text);
}

async function readFile(file) {
  byId("documents").replaceChildren();
  const { limits } = await (await fetch("health")).json();
  if (file.size > limits.body_bytes) {
    throw new Error(`The file is over ${limits.body_bytes >> 20} MB. Use the command line for it.`);
  }
  const { documents, warnings } = await post(`api/read?name=${encodeURIComponent(file.name)}`, file);
  if (!documents.length) throw new Error("The file holds no documents.");
  if (documents.length > 1) {
    const { predictions } = await post("api/classify", { texts: documents.map(({ text }) => text) });
    const { lang, dir } = byId("text");
    documents.forEach((entry, place) => {
      const { label, reason } = predictions[place];
      const row = element("button", { type: "button", onclick: () => attempt(() => open(entry)) });
      row.append(
        element("b", { textContent: entry.error ? "unreadable" : label || reason }),
        element("span", { textContent: (entry.text || "").slice(0, 150), lang, dir }),
      );
      byId("documents").append(row);
    });
  }
  await open(documents[0]);
  if (warnings.length) Object.assign(byId("error"), { textContent: warnings.join(" "), hidden: false });
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => explain(byId("text").value));
});
byId("file").addEventListener("change", ({ target }) => target.files[0] && attempt(() => readFile(target.files[0])));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const [file] = event.dataTransfer.files;
    if (type === "drop" && file) attempt(() => readFile(file));
  });
}
