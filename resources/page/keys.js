// The keyboard. Keys go by their place, so that they work with an Urdu layout too.

import { byId, element, openDialog, reporting, table } from "./dom.js";
import { accept, allLabels, giveOnly, toggle } from "./labelling.js";
import { undo } from "./saving.js";
import { nameSection } from "./sidebar.js";
import { openStory, state } from "./state.js";
import { pick, step, turnTo } from "./table.js";

const KEYS = [
  { codes: ["KeyJ", "ArrowDown"], shown: "J or ↓", does: "Next story", run: () => step(1) },
  { codes: ["KeyK", "ArrowUp"], shown: "K or ↑", does: "Previous story", run: () => step(-1) },
  { codes: ["KeyA", "Enter"], shown: "A or Enter", does: "Accept the labels, and move on", run: accept },
  { codes: [], shown: "1 to 9", does: "Give that label, and move on. With Shift, add it or take it away" },
  { codes: ["KeyL"], shown: "L", does: "Type a label, then Enter; or Shift and Enter to add it", run: () => byId("find-label").focus() },
  { codes: ["KeyX"], shown: "X", does: "Select the story, to label several at once", run: () => openStory() && pick([openStory()], !state.selected.has(state.open)) },
  { codes: ["Escape"], shown: "Esc", does: "Leave a field, or clear the selection", run: () => pick([...state.selected.values()], false) },
  { codes: ["KeyU"], shown: "U or Ctrl Z", does: "Undo", run: undo },
  { codes: ["ArrowRight"], shown: "→", does: "Next page", run: () => turnTo(state.page.next_key) },
  { codes: ["ArrowLeft"], shown: "←", does: "Previous page", run: () => turnTo(state.page.previous_key) },
  { codes: ["KeyN"], shown: "N", does: "New section", run: () => nameSection() },
  { codes: ["Slash"], shown: "/", does: "Search", run: () => byId("search").focus() },
];

function actionOf({ code, shiftKey, ctrlKey, metaKey, altKey, target }) {
  if (ctrlKey || metaKey || altKey) return code === "KeyZ" && !altKey && !shiftKey ? undo : null;
  const isControl = target.matches("button:focus-visible, input:focus-visible");
  if (code === "Enter" && isControl) return null;
  if (code.startsWith("Arrow") && target.id === "story-body") return null;
  const label = allLabels()[/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1] - 1];
  if (label) return () => (shiftKey ? toggle : giveOnly)(label);
  return KEYS.find(({ codes }) => codes.includes(code))?.run;
}

document.addEventListener("keydown", (event) => {
  if (byId("desk").hidden || !state.page || document.querySelector("dialog[open]")) return;
  // A field of a dialog that has just closed keeps the focus until the next frame.
  if (event.target.matches("input:not([type=checkbox]), select, textarea") && !event.target.closest("dialog")) {
    if (event.code === "Escape") event.target.blur();
    return;
  }
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  reporting(action)();
});

// After a click or a choice, the keys belong to the stories again: Enter must not press that button once more.
byId("desk").addEventListener("click", ({ detail }) => {
  if (detail && document.activeElement.matches("#desk button, #desk [type=checkbox]")) document.activeElement.blur();
});
byId("help").onclick = () => openDialog("Keys", table([], KEYS.map(({ shown, does }) => [element("kbd", {}, shown), does])));
