// Starts the page: its two views, its language, files that are dropped or chosen, and changes from other tabs.

import { placeInAddress } from "./address.js";
import { get, hasToken, tryOfferedToken } from "./api.js";
import { byId, reporting, showError } from "./dom.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { bringIn, followImport } from "./importing.js";
import { followed, jobsBeforeReload } from "./jobs.js";
import { inUrdu, setLanguage, settings, t, told } from "./language.js";
import { ofBrowser } from "./memory.js";
import { followNewLabels } from "./models.js";
import { forgetResult } from "./paste.js";
import { followAudit } from "./shortlists.js";
import { changed, go, onChange, refresh, state } from "./state.js";
import "./batches.js";
import "./keys.js";
import "./sidebar.js";
import "./story.js";
import "./teaching.js";

const LOOK_EVERY = 2000;
const FOLLOWERS = { import: followImport, teach: followNewLabels, relabel: followNewLabels, audit: followAudit };
const earlierJobs = jobsBeforeReload();

const whyLocked = () => (settings.has_desk ? t("To sort whole files, open the address that urdutc serve printed. It includes the token for the desk.") : t("This server has no desk. The terminal says why."));

function showView() {
  const isLocked = !state.overview;
  const view = state.atDesk && !isLocked ? (state.batch === null ? "empty" : "desk") : "paste";
  for (const id of ["paste", "empty", "desk"]) byId(id).hidden = id !== view;
  byId("show-desk").ariaCurrent = String(view !== "paste");
  byId("show-paste").ariaCurrent = String(view === "paste");
  byId("add").hidden = isLocked;
  Object.assign(byId("no-token"), { hidden: !isLocked, textContent: whyLocked() });
  byId("limit").textContent = t("Up to {count} stories at a time. They stay on this computer.", { count: settings.limits.stories });
}

function goTo(atDesk) {
  state.atDesk = atDesk;
  showError(atDesk && !state.overview ? whyLocked() : "");
  showView();
  changed(true);
}

function takeFiles(files) {
  goTo(true);
  if (state.overview) bringIn(files);
}

/** Loads any changes from the server. Returns a message if the workspace is damaged, or else an empty string. */
async function catchUp() {
  if (!(await tryOfferedToken())) showError(t("The token in that link is wrong or out of date, so it was not used. Use the address that urdutc serve printed last."));
  if (!hasToken()) return "";
  const { revision, jobs, damage, batches } = await get("");
  for (const job of [...earlierJobs, ...jobs]) {
    const isOwn = earlierJobs.includes(job) && job.kind === "import";
    if (!followed.has(job.id) && FOLLOWERS[job.kind]) reporting(FOLLOWERS[job.kind])(job, isOwn || undefined);
  }
  if (revision !== state.revision && !state.wanted) await (state.overview ? refresh() : firstLoad(batches));
  return damage ? told(damage) : "";
}

/** If the address is wrong or its batch is damaged, the desk opens at the first batch that can be read. */
async function firstLoad(batches) {
  try {
    await refresh();
  } catch (error) {
    if (error.status !== 422 && error.status !== 503) throw error;
    for (const { id } of batches) if (!state.overview) await go({ batch: id, isNewEntry: false }).catch(() => {});
    if (!state.overview) throw error;
  }
}

async function look() {
  const trouble = await catchUp().catch((error) => (error.status === 401 && !state.overview ? "" : error.message));
  Object.assign(byId("offline"), { textContent: trouble, hidden: !trouble });
  showView();
  setTimeout(look, LOOK_EVERY);
}

byId("show-desk").onclick = () => goTo(true);
byId("show-paste").onclick = () => goTo(false);
byId("error-close").onclick = () => showError("");
byId("language").onclick = () => {
  setLanguage(inUrdu() ? "en" : "ur");
  ofBrowser.set("language", document.documentElement.lang);
  forgetResult();
  showView();
  changed();
};
for (const kind of ["file", "folder"]) {
  document.querySelector(`[data-choose="${kind}"]`).onclick = () => byId(kind).click();
  byId(kind).onchange = ({ target }) => {
    const files = chosenFiles(target);
    target.value = ""; // otherwise, choosing the same file again after fixing it would fire no event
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
addEventListener("popstate", reporting(async () => {
  const { atDesk, ...place } = placeInAddress();
  state.atDesk = atDesk;
  byId("dialog").close();
  if (state.overview) await go({ ...place, isNewEntry: false });
}));

setLanguage(ofBrowser.get("language"));
onChange(showView);
if (settings.has_desk) look();
else showView();
