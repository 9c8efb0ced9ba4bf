// Lists of stories to check: those whose label teaching changed, a random sample, and labels that may be wrong.

import { FRESH_VIEW } from "./address.js";
import { post } from "./api.js";
import { button, byId, element, fill, reporting, written } from "./dom.js";
import { follow } from "./jobs.js";
import { t } from "./language.js";
import { labelText } from "./names.js";
import { allSent } from "./saving.js";
import { filter, onChange, refresh, state } from "./state.js";

export const labelOrNone = (label) => (label ? written(labelText(label)) : t("no label"));
export const shortlistOf = (wanted) => state.page.shortlists.find(({ kind }) => kind === wanted);

export function shortlistName({ kind, section }) {
  const names = { moved: t("Changed by teaching"), sample: t("Random sample"), next: t("Next to check:"), suspects: t("Perhaps wrong") };
  return element("span", { className: "name" }, element("span", { className: "whole" }, names[kind]), section && written(section));
}

function about({ shortlist, moved_from, moved_to, step }) {
  if (step !== null) return [t("These are the stories that the undo or redo changed."), " ", button(t("Show all stories"), reporting(() => filter({ step: null })), { className: "small" })];
  if (shortlist === "suspects" && !shortlistOf(shortlist)?.size) return t("No label looks wrong.");
  if (moved_from !== null) return t("Teaching moved these stories from {old} to {label}.", { old: labelOrNone(moved_from), label: labelOrNone(moved_to) });
  return {
    moved: t("Teaching changed the label of these stories."),
    sample: t("These stories were chosen at random. Correct or accept every one, to compare the new model with the earlier one."),
    next: t("The model is least sure whether these belong to the section. Correct or accept each, and then teach again."),
    suspects: t("A model that learned from your other labels disagrees with these labels. The most likely mistake is first."),
  }[shortlist];
}

export function showShortlist({ kind, section = "", moved_from = null, moved_to = "" }) {
  return filter({ ...FRESH_VIEW, shortlist: kind, section, moved_from, moved_to });
}

/** The sample shows no hint: the earlier model's label could influence the person who checks it. */
export function hintOf({ hint }) {
  if (hint === undefined) return null;
  const text = { moved: t("was {label}", { label: labelOrNone(hint) }), suspects: t("perhaps {label}", { label: labelOrNone(hint) }) }[state.view.shortlist];
  return text && element("span", { className: "hint" }, text);
}

export async function followAudit(job, batch = null) {
  const found = await follow(job);
  await (found !== null && batch === state.batch ? showShortlist({ kind: "suspects" }) : refresh());
}

byId("audit").onclick = reporting(async () => {
  await allSent();
  const { batch } = state;
  await followAudit(await post(`/batches/${batch}/audit`), batch);
});

onChange(() => {
  const text = state.page && about(state.view);
  const next = element("span", {}, text);
  byId("about-list").hidden = !text;
  if (!byId("about-list").firstChild?.isEqualNode(next)) fill(byId("about-list"), next);
  byId("audit").disabled = !state.page?.counts.checked;
});
