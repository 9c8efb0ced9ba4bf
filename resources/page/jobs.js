// Long work on the server: its progress, and cancelling it.

import { get, remove } from "./api.js";
import { button, byId, element, reporting } from "./dom.js";

const TITLES = { import: "Importing", teach: "Teaching", relabel: "Sorting again", export: "Preparing the download", audit: "Looking for wrong labels" };
const PAUSE = 250;
export const followed = new Set();
const running = new Map();

/** The jobs that this tab was following when it was reloaded. The server may have stopped under them since. */
export function jobsBeforeReload() {
  try {
    return JSON.parse(sessionStorage.getItem("jobs")) ?? [];
  } catch {
    return [];
  }
}

function remember() {
  try {
    sessionStorage.setItem("jobs", JSON.stringify([...running.values()]));
  } catch {
    // Only a reload while the server is down goes unreported.
  }
}

/** While the server doesn't answer, the job may still be running. Once it has restarted, it doesn't know the job. */
async function latest(job) {
  try {
    return await get(`/jobs/${job.id}`);
  } catch (error) {
    if (error.status === 404) return { ...job, status: "failed", problem: `${TITLES[job.kind]} was interrupted, because urdutc serve stopped. Your labels are safe. Please start it again.` };
    if (error.status === 401) throw error;
    return { ...job, step: "Waiting for urdutc serve to answer", share: null };
  }
}

/** Shows the job until it ends. Gives its result, or null if it was cancelled. */
export async function follow(job) {
  const text = element("span", { role: "status" });
  const progress = element("progress", { ariaLabel: TITLES[job.kind] });
  const cancel = button("Cancel", reporting(async () => {
    await remove(`/jobs/${job.id}`);
    Object.assign(cancel, { disabled: true, textContent: "Cancelling…" });
  }));
  const notice = element("div", { className: "notice" }, text, progress, cancel);
  followed.add(job.id);
  running.set(job.id, job);
  remember();
  byId("jobs").append(notice);
  try {
    while (["waiting", "running"].includes(job.status)) {
      text.textContent = `${TITLES[job.kind]}: ${job.step}`;
      if (job.share === null) progress.removeAttribute("value");
      else progress.value = job.share;
      await new Promise((resume) => setTimeout(resume, PAUSE));
      job = await latest(job);
    }
  } finally {
    notice.remove();
    running.delete(job.id);
    remember();
  }
  if (job.status === "failed") throw new Error(job.problem);
  return job.status === "done" ? job.result : null;
}
