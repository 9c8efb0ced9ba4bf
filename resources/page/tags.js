// A story's tags and places, and the filters for them.

import { button, byId, element, number, own, redraw, reporting, written } from "./dom.js";
import { useModel } from "./teaching.js";
import { filter, onChange, state } from "./state.js";

const KINDS = [
  { tagger: "tags", setting: "tag", any: "Any tag" },
  { tagger: "places", setting: "place", any: "Any place" },
];
const urduOf = (tagger, label) => own(state.overview.taggers[tagger], label);

/** As plain words, for the table. */
export function tagLine(story) {
  const labels = KINDS.flatMap(({ tagger }) => story[tagger] ?? []);
  return labels.length > 0 && element("span", { className: "tag-line" }, labels.join(" · "));
}

/** Each shows the stories that share it. */
export function tagButtons(story) {
  return KINDS.flatMap(({ tagger, setting }) =>
    (story[tagger] ?? []).map((label) => {
      const show = reporting(() => filter({ [setting]: label }));
      return button([label, written(urduOf(tagger, label) ?? "", "translation")], show, { className: `tag name ${setting}`, name: `${setting} ${label}` });
    }),
  );
}

for (const { setting } of KINDS) byId(setting).onchange = reporting(({ target }) => filter({ [setting]: target.value }));
byId("add-tags").onclick = reporting(() => useModel(state.page.model));

onChange(() => {
  if (!state.page) return;
  const { tag_counts } = state.page;
  byId("add-tags").hidden = "tags" in tag_counts;
  for (const { tagger, setting, any } of KINDS) {
    const counts = Object.entries(tag_counts[tagger] ?? {}).sort(([a], [b]) => a.localeCompare(b));
    const option = ([label, count]) => new Option(`${label} \u2068${urduOf(tagger, label) ?? ""}\u2069 (${number(count)})`, label);
    redraw(byId(setting), [new Option(any, ""), ...counts.map(option)]);
    Object.assign(byId(setting), { value: state.view[setting], hidden: !(tagger in tag_counts) });
  }
});
