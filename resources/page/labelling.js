// Giving labels, to the selected stories or else to the open one.

import { button, byId, element, redraw, reporting, written } from "./dom.js";
import { offeredLabels, urduName } from "./names.js";
import { asEdited, save } from "./saving.js";
import { onChange, openStory, state } from "./state.js";
import { step } from "./table.js";

const NUMBERED = 9;

export function targets() {
  const chosen = state.selected.size ? [...state.selected.values()] : [openStory()];
  return chosen.filter((story) => story && !story.problem).map(asEdited);
}

export function allLabels() {
  const { sections, others } = offeredLabels();
  return [...sections, ...others];
}

/** Saves each target's new labels, and moves on. */
const settle = reporting(async (labelsOf) => {
  const labels = targets().map((story) => [story.number, labelsOf(story)]).filter(([, names]) => names.length);
  if (!labels.length || state.isLoading) return;
  const wasSelection = state.selected.size > 0;
  state.selected.clear();
  save(labels);
  if (wasSelection) byId("story").classList.remove("is-open");
  else await step(1);
});

export const accept = () => settle((story) => story.labels);
export const giveOnly = (label) => settle(() => [label]);

/** Adds the label to those that the targets have or, if they all have it, takes it away. */
export function toggle(label) {
  const stories = targets();
  const allHaveIt = stories.every(({ labels }) => labels.includes(label));
  const after = ({ labels }) => (allHaveIt ? labels.filter((other) => other !== label) : [...new Set([...labels, label])]);
  const labels = stories.map((story) => [story.number, after(story)]).filter(([, names]) => names.length);
  if (labels.length) save(labels);
}

function matchingLabels() {
  const typed = byId("find-label").value.trim().toLowerCase();
  const place = (label) => `${label} ${urduName(label) ?? ""}`.toLowerCase().indexOf(typed);
  const ofOtherModels = typed ? state.overview.models.flatMap(({ labels }) => labels) : [];
  return [...new Set([...allLabels(), ...ofOtherModels])].filter((label) => place(label) >= 0).sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
}

function drawPicker() {
  if (!state.page) return;
  const stories = targets();
  const choice = (label) => {
    const key = allLabels().indexOf(label) + 1;
    const isOn = stories.length > 0 && stories.every(({ labels }) => labels.includes(label));
    const disabled = !stories.length;
    const isLast = isOn && stories.every(({ labels }) => labels.length === 1);
    const toggleText = isOn ? `Take ${label} away` : `Add ${label} as a further label`;
    return element(
      "span",
      { className: isOn ? "choice on" : "choice" },
      button([key > 0 && key <= NUMBERED && element("kbd", { ariaHidden: "true" }, key), written(label)], () => giveOnly(label), { name: `give ${label}`, title: urduName(label) ?? "", disabled }),
      button(isOn ? "−" : "+", () => toggle(label), { name: `toggle ${label}`, ariaLabel: toggleText, title: toggleText, disabled: disabled || isLast }),
    );
  };
  redraw(byId("picker"), matchingLabels().map(choice));
  byId("accept").disabled = !stories.some(({ labels }) => labels.length);
  byId("give-back").hidden = !stories.some(({ by_person }) => by_person);
}

byId("accept").onclick = accept;
byId("give-back").onclick = () => save(targets().map(({ number }) => [number, null]));
byId("find-label").oninput = drawPicker;
byId("find-label").onkeydown = ({ key, shiftKey, target }) => {
  const [label] = matchingLabels();
  if (key !== "Enter" || !label || !target.value.trim()) return;
  target.value = "";
  target.blur();
  (shiftKey ? toggle : giveOnly)(label);
};
onChange(drawPicker);
