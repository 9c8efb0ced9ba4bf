// Starts the page: its two views, files that are dropped or chosen, and keeping up with other tabs.

import { get, token } from "./api.js";
import { byId, reporting, settings, showError } from "./dom.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { bringIn, followImport } from "./importing.js";
import { followed, jobsBeforeReload } from "./jobs.js";
import { onChange, refresh, restorePlace, state } from "./state.js";
import { followAudit } from "./shortlists.js";
import { followNewLabels } from "./teaching.js";
import "./batches.js";
import "./keys.js";
import "./paste.js";
import "./story.js";

const LOOK_EVERY = 2000;
const FOLLOWERS = { import: followImport, teach: followNewLabels, relabel: followNewLabels, audit: followAudit };
const LOCKED = settings.has_desk
  ? "To sort whole files, open the desk's address, with its token, that urdutc serve printed."
  : "This server has no desk. The terminal says why.";
const earlierJobs = jobsBeforeReload();
let atDesk = true;

function showView() {
  const isLocked = !state.overview;
  const view = atDesk && !isLocked ? (state.batch === null ? "empty" : "desk") : "paste";
  for (const id of ["paste", "empty", "desk"]) byId(id).hidden = id !== view;
  byId("show-desk").ariaCurrent = String(view !== "paste");
  byId("show-paste").ariaCurrent = String(view === "paste");
  byId("add").hidden = isLocked;
  Object.assign(byId("no-token"), { hidden: !isLocked, textContent: LOCKED });
}

function goTo(desk) {
  atDesk = desk;
  showError(desk && !state.overview ? LOCKED : "");
  showView();
}

function takeFiles(files) {
  goTo(true);
  if (state.overview) bringIn(files);
}

async function look() {
  let trouble = "";
  try {
    const { revision, jobs } = await get("");
    if (revision !== state.overview?.revision) await refresh();
    for (const job of [...earlierJobs, ...jobs]) if (!followed.has(job.id) && FOLLOWERS[job.kind]) reporting(FOLLOWERS[job.kind])(job);
  } catch (error) {
    trouble = error.status === 401 && !state.overview ? "" : error.message;
  }
  Object.assign(byId("offline"), { textContent: trouble, hidden: !trouble });
  showView();
  setTimeout(look, LOOK_EVERY);
}

byId("show-desk").onclick = () => goTo(true);
byId("show-paste").onclick = () => goTo(false);
byId("error-close").onclick = () => showError("");
for (const kind of ["file", "folder"]) {
  document.querySelector(`[data-choose="${kind}"]`).onclick = () => byId(kind).click();
  byId(kind).onchange = ({ target }) => {
    const files = chosenFiles(target);
    target.value = ""; // or choosing the same file again, once it is mended, would be no change
    if (files.length) takeFiles(files);
  };
}
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") takeFiles(droppedFiles(event.dataTransfer));
  });
}

onChange(showView);
restorePlace();
if (token && settings.has_desk) look();
else showView();
