// Long jobs on the server: showing their progress, and cancelling them.

import { get, remove } from "./api.js";
import { button, byId, element, reporting } from "./dom.js";
import { t, told } from "./language.js";
import { ofTab } from "./memory.js";

const [FIRST_PAUSE, LONGEST_PAUSE] = [30, 250];
export const followed = new Set();
const running = new Map();

const titleOf = ({ kind }) =>
  ({ survey: t("Reading the files"), import: t("Importing"), teach: t("Teaching"), relabel: t("Sorting again"), export: t("Preparing the download"), backup: t("Preparing the download"), audit: t("Looking for wrong labels") })[kind];

/** The jobs that this tab was following when it was reloaded. The server may have stopped since then. */
export const jobsBeforeReload = () => JSON.parse(ofTab.get("jobs")) ?? [];
const remember = () => ofTab.set("jobs", JSON.stringify([...running.values()]));

/** Gets the job's status. If the server doesn't answer, the job may still be running. After a restart, it is lost. */
async function latest(job) {
  try {
    return await get(`/jobs/${job.id}`);
  } catch (error) {
    if (error.status === 404) throw new Error(t("{work} was interrupted, because urdutc serve stopped. Your labels are safe. Please start it again.", { work: titleOf(job) }));
    if (error.status === 401) throw error;
    return { ...job, step: "Waiting for urdutc serve to answer", share: null };
  }
}

/** Shows the job in `text` and `progress` until it ends. Returns its result, or null if it was cancelled. */
export async function watch(job, text, progress) {
  for (let pause = FIRST_PAUSE; ["waiting", "running"].includes(job.status); pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    text.textContent = `${titleOf(job)}: ${told(job.step)}`;
    if (job.share === null) progress.removeAttribute("value");
    else progress.value = job.share;
    await new Promise((resume) => setTimeout(resume, pause));
    job = await latest(job);
  }
  if (job.status === "failed") throw new Error(told(job.problem));
  return job.status === "done" ? job.result : null;
}

/** Like `watch`, but shows the job in a new notice. */
export async function follow(job) {
  const text = element("span", { role: "status" });
  const progress = element("progress", { ariaLabel: titleOf(job) });
  const cancel = button(t("Cancel"), reporting(async () => {
    await remove(`/jobs/${job.id}`);
    Object.assign(cancel, { disabled: true, textContent: t("Cancelling…") });
  }));
  const notice = element("div", { className: "notice" }, text, progress, cancel);
  followed.add(job.id);
  running.set(job.id, job);
  remember();
  byId("jobs").append(notice);
  try {
    return await watch(job, text, progress);
  } finally {
    notice.remove();
    running.delete(job.id);
    remember();
  }
}
