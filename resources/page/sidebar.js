// The counts by label, which are also the filter, and sections of one's own.

import { post } from "./api.js";
import { button, byId, element, number, openDialog, own, redraw, reporting, settings } from "./dom.js";
import { labelName, offeredLabels } from "./names.js";
import { allSent } from "./saving.js";
import { shortlistName, showShortlist } from "./shortlists.js";
import { WHOLE_BATCH, filter, onChange, refresh, state } from "./state.js";

function entry(content, count, part, ...more) {
  const view = { ...WHOLE_BATCH, ...part };
  const names = ["label", "reason", "shortlist", "section"];
  const isOn = names.every((name) => state.view[name] === view[name]);
  const show = () => (view.shortlist ? showShortlist({ kind: view.shortlist, section: view.section }) : filter(view));
  const choose = button([content, element("span", { className: "count" }, number(count ?? 0))], reporting(show), {
    name: `filter ${names.map((name) => view[name]).join(" ")}`,
    ariaPressed: String(isOn),
  });
  return element("div", { className: "filter" }, choose, more);
}

export function nameSection(old_name) {
  const input = element("input", { value: old_name ?? "", dir: "auto", maxLength: 60, required: true, ariaLabel: "The section's name" });
  const run = async () => {
    await allSent();
    const { name } = await post("/sections", { name: input.value, old_name });
    if (old_name && state.view.label === old_name) state.view.label = name;
    await refresh();
  };
  const hint = old_name ? "Your labels and the models that you taught take the new name too." : "In Urdu or English.";
  openDialog(old_name ? "Rename the section" : "New section", [input, element("p", { className: "muted" }, hint)], { text: old_name ? "Rename" : "Add", run });
  input.select();
}

byId("new-section").onclick = () => nameSection();

onChange(() => {
  if (!state.page) return byId("filters").replaceChildren();
  const { all, labels, reasons } = state.page.counts;
  const { sections, others } = offeredLabels();
  const group = (title, entries) => (entries.length ? [element("h3", {}, title), ...entries] : []);
  const byLabel = (label, ...more) => entry(labelName(label), own(labels, label), { label }, ...more);
  const rename = (label) => button("✎", () => nameSection(label), { ariaLabel: `Rename ${label}`, title: "Rename" });
  redraw(byId("filters"), [
    entry("All", all, {}),
    ...group("Worth a look", state.page.shortlists.filter(({ size }) => size).map((each) => entry(shortlistName(each), each.size, { shortlist: each.kind, section: each.section }))),
    ...group("No label", Object.entries(reasons).map(([reason, count]) => entry(settings.reasons[reason], count, { reason }))),
    ...group("Your sections", sections.map((label) => byLabel(label, rename(label)))),
    ...group("Labels", others.map((label) => byLabel(label))),
  ]);
});
