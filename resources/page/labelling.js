// Giving labels to the selected stories or, if none is selected, to the open story.

import { button, byId, element, focusStories, redraw, reporting, written } from "./dom.js";
import { t } from "./language.js";
import { labelText, offeredLabels, urduName } from "./names.js";
import { asEdited, save } from "./saving.js";
import { addSection } from "./sections.js";
import { onChange, open, state } from "./state.js";
import { step } from "./table.js";

const NUMBERED = 9;
const ARABIC_LETTERS = { "\u064a": "ی", "\u0643": "ک", "\u0647": "ہ" }; // yeh, kaf and heh of an Arabic keyboard

const targets = () => (state.selected.size ? [...state.selected.values()] : [state.story]).filter((story) => story && !story.problem);
const labelsOf = (story) => asEdited(story).labels;
const folded = (text) => text.trim().toLowerCase().replace(/[\u064a\u0643\u0647]/g, (letter) => ARABIC_LETTERS[letter]);

export function allLabels() {
  const { sections, others } = offeredLabels();
  return [...sections, ...others];
}

/** Saves each target's new labels. Returns false if there is nothing to save, or if another view is loading. */
function give(newLabels) {
  const changes = state.wanted ? [] : targets().map((story) => [story, newLabels(labelsOf(story))]).filter(([, labels]) => labels.length);
  if (changes.length) save(changes);
  return changes.length > 0;
}

const giveAndMoveOn = reporting(async (newLabels) => {
  if (!give(newLabels)) return;
  if (!state.selected.size) return step(1);
  state.selected.clear();
  open(state.story, false);
});

export const accept = () => giveAndMoveOn((labels) => labels);
export const giveOnly = (label) => giveAndMoveOn(() => [label]);

/** Adds the label to each target or, if they all have it already, removes it. */
export function toggle(label) {
  const allHaveIt = targets().every((story) => labelsOf(story).includes(label));
  give((labels) => (allHaveIt ? labels.filter((other) => other !== label) : [...new Set([...labels, label])]));
}

const isNamed = (label, typed) => typed !== "" && [label, urduName(label) ?? ""].map(folded).includes(folded(typed));

function matchingLabels(typed) {
  const place = (label) => folded(`${label} ${urduName(label) ?? ""}`).indexOf(folded(typed));
  const ofOtherModels = typed ? state.overview.models.flatMap(({ labels }) => labels) : [];
  const rank = (label) => (isNamed(label, typed) ? -1 : Math.sign(place(label))); // exact, then prefix, then others
  return [...new Set([...allLabels(), ...ofOtherModels])].filter((label) => place(label) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** Clears the label field and moves the focus to the stories, and then runs `work`. */
function finishing(work) {
  byId("find-label").value = "";
  focusStories();
  drawPicker();
  work();
}

function choice(label, stories) {
  const key = allLabels().indexOf(label) + 1;
  const isOn = stories.length > 0 && stories.every((story) => labelsOf(story).includes(label));
  const disabled = !stories.length;
  const isLast = isOn && stories.every((story) => labelsOf(story).length === 1);
  const toggleText = isOn ? t("Remove {label}", { label }) : t("Add {label} as a further label", { label });
  const text = [key > 0 && key <= NUMBERED && element("kbd", { ariaHidden: "true" }, key), written(labelText(label))];
  return element(
    "span",
    { className: isOn ? "choice on" : "choice" },
    button(text, () => finishing(() => giveOnly(label)), { name: `give ${label}`, title: urduName(label) ?? label, disabled }),
    button(isOn ? "−" : "+", () => toggle(label), { name: `toggle ${label}`, ariaLabel: toggleText, title: toggleText, disabled: disabled || isLast }),
  );
}

function drawPicker() {
  if (!state.page) return;
  const [stories, typed] = [targets(), byId("find-label").value.trim()];
  const labels = matchingLabels(typed);
  const isNew = typed && !labels.some((label) => isNamed(label, typed));
  const create = isNew && button(t("+ New section {name}", { name: written(typed) }), () => finishing(() => addSection(typed, giveOnly)), { name: "create", className: "create" });
  redraw(byId("picker"), [...labels.map((label) => choice(label, stories)), ...(create ? [create] : [])]);
  byId("accept").disabled = !stories.some((story) => labelsOf(story).length);
  byId("give-back").hidden = !stories.some(({ by_person }) => by_person);
}

byId("accept").onclick = accept;
byId("give-back").onclick = () => save(targets().map((story) => [story, null]));
byId("find-label").oninput = drawPicker;
byId("find-label").onkeydown = (event) => {
  const typed = event.target.value.trim();
  if (event.key !== "Enter" || !typed) return;
  event.preventDefault();
  const [label] = matchingLabels(typed);
  const apply = event.shiftKey ? toggle : giveOnly;
  finishing(() => (label ? apply(label) : addSection(typed, apply)));
};
onChange(drawPicker);
