// Long work on the server: its progress, and cancelling it.

import { get, remove } from "./api.js";
import { button, byId, element, reporting } from "./dom.js";

const TITLES = { import: "Importing", teach: "Teaching", relabel: "Sorting again", export: "Preparing the download" };
const PAUSE = 250;
export const followed = new Set();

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
  byId("jobs").append(notice);
  try {
    while (["waiting", "running"].includes(job.status)) {
      text.textContent = `${TITLES[job.kind]}: ${job.step}`;
      if (job.share === null) progress.removeAttribute("value");
      else progress.value = job.share;
      await new Promise((resume) => setTimeout(resume, PAUSE));
      job = await get(`/jobs/${job.id}`);
    }
  } catch (error) {
    followed.delete(job.id); // it may still be running, and is taken up again once the server answers
    throw error;
  } finally {
    notice.remove();
  }
  if (job.status === "failed") throw new Error(job.problem);
  return job.status === "done" ? job.result : null;
}
