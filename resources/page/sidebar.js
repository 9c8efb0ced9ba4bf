// The counts by label, which also work as filters. On a narrow screen, the list collapses to the chosen filter.

import { WHOLE_BATCH } from "./address.js";
import { button, byId, element, fill, number, own, redraw, reporting } from "./dom.js";
import { t } from "./language.js";
import { labelName, offeredLabels, reasonText } from "./names.js";
import { editSection } from "./sections.js";
import { shortlistName, showShortlist } from "./shortlists.js";
import { filter, onChange, state } from "./state.js";

const unfold = (isOpen) => (byId("show-filters").ariaExpanded = String(isOpen));

function entry(content, count, part, ...more) {
  const view = { ...WHOLE_BATCH, ...part };
  const names = ["label", "reason", "shortlist", "section", "step"];
  const isOn = names.every((name) => state.view[name] === view[name]);
  const show = () => {
    unfold(false);
    return view.shortlist ? showShortlist({ kind: view.shortlist, section: view.section }) : filter(view);
  };
  const choose = button([content, element("span", { className: "count" }, number(count ?? 0))], reporting(show), {
    name: `filter ${names.map((name) => view[name]).join(" ")}`,
    ariaPressed: String(isOn),
  });
  return element("div", { className: "filter" }, choose, more);
}

byId("show-filters").onclick = ({ currentTarget }) => unfold(currentTarget.ariaExpanded !== "true");

onChange(() => {
  if (!state.page) return byId("filters").replaceChildren();
  const { all, labels, reasons } = state.page.in_view;
  const { sections, others } = offeredLabels();
  const group = (title, entries) => (entries.length ? [element("h3", {}, title), ...entries] : []);
  const edit = (label) => button("✎", () => editSection(label), { ariaLabel: t("Rename, merge or delete {label}", { label }), name: `edit ${label}`, title: t("Rename, merge or delete") });
  const byLabel = (label) => entry(labelName(label), own(labels, label), { label }, state.overview.own_labels.includes(label) && edit(label));
  const byList = (each) => entry(shortlistName(each), each.size, { shortlist: each.kind, section: each.section });
  redraw(byId("filters"), [
    entry(t("All"), all, {}),
    ...group(t("Suggested checks"), state.page.shortlists.filter(({ size }) => size).map(byList)),
    ...group(t("No label"), Object.keys(state.page.counts.reasons).map((reason) => entry(reasonText(reason), reasons[reason], { reason }))),
    ...group(t("Your sections"), sections.map(byLabel)),
    ...group(t("Labels"), others.map(byLabel)),
  ]);
  const chosen = byId("filters").querySelector("[aria-pressed=true]");
  fill(byId("chosen-filter"), chosen ? [...chosen.cloneNode(true).childNodes] : t("Labels"));
});
