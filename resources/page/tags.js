// A story's tags and places, and the filters for them.

import { button, byId, element, number, own, redraw, reporting, written } from "./dom.js";
import { inUrdu, isolated, t } from "./language.js";
import { useModel } from "./models.js";
import { chosenView, filter, onChange, state } from "./state.js";

const KINDS = [
  { tagger: "tags", setting: "tag", any: () => t("Any tag") },
  { tagger: "places", setting: "place", any: () => t("Any place") },
];

/** Returns the label's two names, with the one in the page's language first. */
function namesOf(tagger, label) {
  const urdu = own(state.overview.taggers[tagger], label) ?? label;
  return inUrdu() ? [urdu, label] : [label, urdu];
}

/** Returns the story's tags and places as plain text, for the table. */
export function tagLine(story) {
  const names = KINDS.flatMap(({ tagger }) => (story[tagger] ?? []).map((label) => namesOf(tagger, label)[0]));
  return names.length > 0 && element("span", { className: "tag-line" }, names.join(" · "));
}

/** Returns a button for each of the story's tags and places. It filters the table by that tag or place. */
export function tagButtons(story) {
  return KINDS.flatMap(({ tagger, setting }) =>
    (story[tagger] ?? []).map((label) => {
      const [name, title] = namesOf(tagger, label);
      return button(written(name), reporting(() => filter({ [setting]: label })), { className: `tag ${setting}`, name: `${setting} ${label}`, title });
    }),
  );
}

for (const { setting } of KINDS) byId(setting).onchange = reporting(({ target }) => filter({ [setting]: target.value }));
byId("add-tags").onclick = reporting(() => useModel(state.page.model));

onChange(() => {
  if (!state.page) return;
  const { tag_counts, in_view } = state.page;
  byId("add-tags").hidden = "tags" in tag_counts;
  for (const { tagger, setting, any } of KINDS) {
    const chosen = chosenView()[setting];
    const counts = Object.entries({ ...(chosen && { [chosen]: 0 }), ...in_view[tagger] });
    const options = counts.map(([label, count]) => new Option(`${namesOf(tagger, label).map(isolated).join(" ")} (${number(count)})`, label));
    redraw(byId(setting), [new Option(any(), ""), ...options.sort((a, b) => a.text.localeCompare(b.text, "ur"))]);
    Object.assign(byId(setting), { value: chosen, hidden: !(tagger in tag_counts) });
  }
});
