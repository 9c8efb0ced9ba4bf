// The import dialog. Files that are added while it is busy wait in a queue, and become a separate batch.

import { post, remove } from "./api.js";
import { button, byId, element, fill, focusStories, paragraph, redraw, reporting, showError, stories, written } from "./dom.js";
import { sendFiles } from "./files.js";
import { follow, watch } from "./jobs.js";
import { t, told } from "./language.js";
import { modelOptions } from "./names.js";
import { previewOf } from "./preview.js";
import { showBatch, state } from "./state.js";

const dialog = byId("import");
const [status, progress, start] = ["import-status", "import-progress", "import-start"].map(byId);
const waiting = [];
let current = null; // { upload, choices, stop, job, isHopeless }

const showWaiting = () => fill(byId("import-waiting"), waiting.length > 0 && t("Uploads that are waiting: {count}. Each will be a separate batch.", { count: waiting.length }));

function show(parts, hasStories = false) {
  redraw(byId("import-body"), parts, () => false);
  byId("import-settings").hidden = start.hidden = !hasStories;
  showWaiting();
  if (!dialog.open) dialog.showModal();
}

function setStatus(content, isBusy = false) {
  fill(status, content);
  progress.hidden = !isBusy;
  progress.removeAttribute("value");
}

function choosers() {
  const chooser = (text, kind, className) => button(text, () => byId(kind).click(), { className });
  const hint = paragraph("muted", t("Spreadsheets, Word and text files, a whole folder or a zip. You can also drop them anywhere on the page."));
  return [hint, paragraph("row", chooser(t("Choose files"), "file", "primary"), chooser(t("Choose a folder"), "folder", ""))];
}

function showChoosers(...before) {
  setStatus("");
  show([...before, ...choosers()]);
  byId("import-body").querySelector(".primary").focus();
}

function abandon() {
  current?.stop.abort();
  if (current?.job) remove(`/jobs/${current.job.id}`).catch(() => {});
  if (current?.upload) remove(`/uploads/${current.upload}`).catch(() => {});
  current = null;
}

/** `files` may be a promise, since a dropped folder takes a while to list. */
export function bringIn(files) {
  if (current?.isHopeless) abandon();
  if (!current) return load(files);
  waiting.push(files);
  showWaiting();
}

async function load(promised) {
  const mine = (current = { choices: {}, stop: new AbortController() });
  showError("");
  show([]);
  setStatus(t("Loading the files…"), true);
  status.focus();
  await guarded(mine, async () => {
    const files = await promised;
    mine.upload = (await post("/uploads")).id;
    if (mine !== current) return remove(`/uploads/${mine.upload}`);
    await sendFiles(mine.upload, files, mine.stop.signal, (share) => (progress.value = share));
    if (mine !== current) return;
    const [first, ...others] = new Set(files.map(({ path }) => path.split("/")[0].slice(0, 150)));
    byId("import-name").value = others.length ? t("{name} and {count} more", { name: first, count: others.length }) : first;
    fill(byId("import-model"), modelOptions(state.page?.model ?? state.overview.usual_model));
    await survey(mine);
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

async function survey(mine) {
  start.disabled = true;
  setStatus(t("Reading the files"), true);
  if (mine.job) remove(`/jobs/${mine.job.id}`).catch(() => {});
  const asking = (mine.asking = post(`/uploads/${mine.upload}/survey`, { layouts: mine.choices }));
  const found = await watch((mine.job = await asking), status, progress);
  if (mine !== current || asking !== mine.asking || !found) return;
  mine.job = null;
  showSurvey(mine, found);
}

function showSurvey(mine, { layouts, stories: count, notes }) {
  const onChoice = (key) => (change) => {
    mine.choices[key] = { ...mine.choices[key], ...change };
    guarded(mine, () => survey(mine));
  };
  const asked = layouts.find(({ questions }) => questions.length);
  mine.isHopeless = !count && !asked;
  const previews = layouts.map((layout) => previewOf(layout, mine.choices[layout.key] ?? {}, onChoice(layout.key)));
  show([...notes.map((note) => paragraph("note", told(note))), ...previews, ...(mine.isHopeless ? choosers() : [])], !mine.isHopeless);
  Object.assign(start, { disabled: Boolean(asked) || !count, textContent: asked ? t("Import") : t("Import {stories}", { stories: stories(count) }) });
  if (asked) setStatus(t("First answer the question about {name}.", { name: written(asked.parts[0].name) }));
  else setStatus(mine.isHopeless ? t("There is nothing to import.") : "");
  const question = dialog.querySelector(".question");
  if (question && !question.contains(document.activeElement)) question.querySelector("select, input").focus();
  else if (document.activeElement === status && !start.disabled) start.focus();
  question?.scrollIntoView({ block: "nearest" });
}

function next() {
  abandon();
  if (waiting.length) return load(waiting.shift());
  dialog.close();
  focusStories();
}

export async function followImport(job, showsIt = false) {
  const batch = await follow(job);
  // An empty desk shows its first batch as soon as it finds it, so the editor may be working in it already.
  if (batch !== null && showsIt && batch !== state.batch) await showBatch(batch);
}

byId("import-form").onsubmit = (event) => {
  event.preventDefault();
  if (start.disabled || start.hidden) return;
  const mine = current;
  start.disabled = true;
  guarded(mine, async () => {
    const body = { name: byId("import-name").value.trim() || t("Stories"), model: byId("import-model").value, layouts: mine.choices };
    reporting(followImport)(await post(`/uploads/${mine.upload}/import`, body), true);
    mine.upload = null;
    if (mine === current) next();
  });
};
byId("import-cancel").onclick = next;
dialog.oncancel = (event) => {
  event.preventDefault();
  next();
};
dialog.onclose = () => dialog.open || !current || next(); // browsers always close it on a second Esc
byId("add").onclick = () => showChoosers();
addEventListener("pagehide", abandon);
