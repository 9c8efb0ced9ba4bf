// The dialog that brings stories in. Files that come while it is busy wait, and become a batch of their own.

import { post, remove } from "./api.js";
import { button, byId, element, number, redraw, reporting, showError } from "./dom.js";
import { sendFiles } from "./files.js";
import { follow } from "./jobs.js";
import { modelOptions } from "./names.js";
import { previewOf } from "./preview.js";
import { refresh, state } from "./state.js";

const dialog = byId("import");
const waiting = [];
let current = null; // { upload, choices, stop, turn }

function show(parts, canStart = false) {
  redraw(byId("import-body"), parts, () => false);
  byId("import-settings").hidden = byId("import-start").hidden = !canStart;
  byId("import-waiting").textContent = waiting.length ? `${waiting.length} more to come, each as a batch of its own.` : "";
  if (!dialog.open) dialog.showModal();
}

function showChoosers(...before) {
  const chooser = (text, kind, className) => button(text, () => byId(kind).click(), { className });
  const hint = element("p", { className: "muted" }, "Spreadsheets, Word and text files, a whole folder or a zip. You can also drop them anywhere on the page.");
  show([...before, hint, element("p", { className: "row" }, chooser("Choose files", "file", "primary"), chooser("Choose a folder", "folder", ""))]);
}

function abandon() {
  current?.stop.abort();
  if (current?.upload) remove(`/uploads/${current.upload}`).catch(() => {});
  current = null;
}

/** `files` is a promise of them, since a dropped folder takes a while to list. */
export function bringIn(files) {
  if (!current) return load(files);
  waiting.push(files);
  byId("import-waiting").textContent = `${waiting.length} more to come, each as a batch of its own.`;
}

async function load(promised) {
  const mine = (current = { choices: [], stop: new AbortController(), turn: 0 });
  const text = element("p", { role: "status" }, "Finding the files…");
  const progress = element("progress", { ariaLabel: "Loading" });
  showError("");
  show([text, progress]);
  await guarded(mine, async () => {
    const files = await promised;
    text.textContent = `Loading ${number(files.length)} ${files.length === 1 ? "file" : "files"}…`;
    mine.upload = (await post("/uploads")).id;
    if (mine !== current) return remove(`/uploads/${mine.upload}`);
    await sendFiles(mine.upload, files, mine.stop.signal, (share) => (progress.value = share));
    if (mine !== current) return;
    const tops = new Set(files.map(({ path }) => path.split("/")[0]));
    byId("import-name").value = [...tops][0].slice(0, 150) + (tops.size > 1 ? ` and ${number(tops.size - 1)} more` : "");
    const { usual_model } = state.overview;
    byId("import-model").replaceChildren(...modelOptions(state.page?.model ?? usual_model));
    text.textContent = "Looking at the first rows…";
    await preview(mine);
  });
}

async function guarded(mine, work) {
  try {
    await work();
  } catch (error) {
    if (mine !== current) return;
    abandon();
    showChoosers(element("p", { className: "problem", role: "alert" }, error.message));
  }
}

async function preview(mine) {
  const turn = ++mine.turn;
  byId("import-start").disabled = true;
  const previews = await post(`/uploads/${mine.upload}/preview`, { choices: mine.choices });
  if (mine !== current || turn !== mine.turn) return;
  if (!previews.length) throw new Error("There is no file to read among those: hidden and README files are passed over.");
  mine.choices = previews.map((_, place) => mine.choices[place] ?? {});
  const onChoice = (place) => (change) => {
    Object.assign(mine.choices[place], change);
    guarded(mine, () => preview(mine));
  };
  show(previews.map((found, place) => previewOf(found, mine.choices[place], onChoice(place))), true);
  byId("import-start").disabled = false;
}

function next() {
  abandon();
  if (waiting.length) load(waiting.shift());
  else dialog.close();
}

export async function followImport(job) {
  const batch = await follow(job);
  if (batch !== null) await refresh(batch);
}

byId("import-start").onclick = () => {
  const mine = current;
  byId("import-start").disabled = true;
  guarded(mine, async () => {
    const body = { name: byId("import-name").value.trim() || "Stories", model: byId("import-model").value, choices: mine.choices };
    reporting(followImport)(await post(`/uploads/${mine.upload}/import`, body));
    mine.upload = null;
    if (mine === current) next();
  });
};
byId("import-cancel").onclick = next;
dialog.oncancel = (event) => {
  event.preventDefault();
  next();
};
dialog.onclose = () => dialog.open || next(); // a browser lets a second Esc close it regardless
byId("add").onclick = () => showChoosers();
addEventListener("pagehide", abandon);
