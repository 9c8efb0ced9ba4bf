// Lists of stories that are worth a look: those that teaching moved, a random sample, and labels that may be wrong.

import { post } from "./api.js";
import { byId, element, reporting, written } from "./dom.js";
import { follow } from "./jobs.js";
import { allSent } from "./saving.js";
import { FRESH_VIEW, filter, onChange, refresh, state } from "./state.js";

const KINDS = {
  moved: { name: "Moved by teaching", hint: "was", about: "Teaching changed the label of these stories." },
  sample: { name: "Random sample", about: "These were drawn at random. Correct or accept every one, to compare the new model with the earlier one." },
  next: { name: "Next for", about: "The model is least sure whether these belong to the section. Correct or accept each, and then teach again." },
  suspects: { name: "Perhaps wrong", hint: "perhaps", about: "A model that learned from your other labels disagrees with these. The likeliest mistake is first." },
};

export const shortlistOf = (wanted) => state.page.shortlists.find(({ kind }) => kind === wanted);
export const shortlistName = ({ kind, section }) => element("span", { className: "name" }, element("span", {}, KINDS[kind].name), section && written(section));

export function showShortlist({ kind, section = "", moved_from = null, moved_to = "" }) {
  return filter({ ...FRESH_VIEW, shortlist: kind, section, moved_from, moved_to });
}

/** The sample shows no hint: the earlier model's label could sway the person who checks it. */
export function hintOf({ hint }) {
  const word = KINDS[state.view.shortlist]?.hint;
  return word && hint !== undefined && element("span", { className: "hint" }, `${word} `, hint ? written(hint) : "unlabelled");
}

export async function followAudit(job, batch = null) {
  const found = await follow(job);
  await refresh();
  if (found !== null && batch === state.batch) await showShortlist({ kind: "suspects" });
}

byId("audit").onclick = reporting(async () => {
  await allSent();
  const { batch } = state;
  await followAudit(await post(`/batches/${batch}/audit`), batch);
});

onChange(() => {
  const { shortlist, moved_from, moved_to } = state.view;
  const pair = moved_from === null ? [] : [" From ", written(moved_from || "no label"), " to ", written(moved_to || "no label"), "."];
  const isClean = shortlist === "suspects" && state.page && !shortlistOf(shortlist)?.size;
  byId("about-list").hidden = !shortlist;
  byId("about-list").replaceChildren(isClean ? "No label looks wrong." : (KINDS[shortlist]?.about ?? ""), ...pair);
  byId("audit").hidden = !state.page?.counts.checked;
});
