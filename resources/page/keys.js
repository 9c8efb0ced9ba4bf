// Keyboard shortcuts. A key is identified by its position, so that it works with an Urdu layout too.

import { byId, element, focusStories, openDialog, reporting, table } from "./dom.js";
import { accept, allLabels, giveOnly, toggle } from "./labelling.js";
import { inUrdu, t } from "./language.js";
import { addSection } from "./sections.js";
import { state } from "./state.js";
import { pick, step, turnTo } from "./table.js";
import { redo, undo } from "./undo.js";

const MAY_REPEAT = /^(Arrow|KeyJ|KeyK)/;

function keys() {
  const [forward, back] = [{ codes: ["ArrowRight"], shown: "→" }, { codes: ["ArrowLeft"], shown: "←" }];
  return [
    { codes: ["KeyJ", "ArrowDown"], shown: "J, ↓", does: t("Next story"), run: () => step(1) },
    { codes: ["KeyK", "ArrowUp"], shown: "K, ↑", does: t("Previous story"), run: () => step(-1) },
    { codes: ["KeyA", "Enter", "NumpadEnter"], shown: "A, Enter", does: t("Accept the labels, and go to the next story"), run: accept },
    { codes: [], shown: "1 … 9", does: t("Give the label with that number, and go to the next story. With Shift, add or remove that label") },
    { codes: ["KeyL"], shown: "L", does: t("Type a label, then press Enter. With Shift and Enter, add it as a further label"), run: () => byId("find-label").focus() },
    { codes: ["KeyX"], shown: "X", does: t("Select the story, to label several at once"), run: () => state.story && pick([state.story], !state.selected.has(state.story.number)) },
    { codes: ["Escape"], shown: "Esc", does: t("Leave a field, or clear the selection"), run: () => pick([...state.selected.values()], false) },
    { codes: ["KeyU"], shown: "U, Ctrl Z", does: t("Undo"), run: undo },
    { codes: ["KeyR"], shown: "R, Ctrl Y", does: t("Redo"), run: redo },
    { ...(inUrdu() ? back : forward), does: t("Next page"), run: () => turnTo(state.page.next_key) },
    { ...(inUrdu() ? forward : back), does: t("Previous page"), run: () => turnTo(state.page.previous_key) },
    { codes: ["KeyN"], shown: "N", does: t("New section"), run: () => addSection() },
    { codes: ["Slash"], shown: "/", does: t("Search"), run: () => byId("search").focus() },
  ];
}

function actionOf({ code, shiftKey, ctrlKey, metaKey, altKey, target }) {
  if (altKey) return null;
  if (ctrlKey || metaKey) return { KeyZ: shiftKey ? redo : undo, KeyY: redo }[code];
  if (code.endsWith("Enter") && target.matches("button, summary, select")) return null;
  if (code.startsWith("Arrow") && target.matches("#story-body, select")) return null;
  const label = allLabels()[/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1] - 1];
  if (label) return () => (shiftKey ? toggle : giveOnly)(label);
  return keys().find(({ codes }) => codes.includes(code))?.run;
}

document.addEventListener("keydown", (event) => {
  if (byId("desk").hidden || !state.page || document.querySelector("dialog[open]")) return;
  // A field of a dialog that has just closed keeps the focus until the next frame.
  if (event.target.matches("input:not([type=checkbox]), textarea") && !event.target.closest("dialog")) {
    if (event.code === "Escape" || (event.key === "Enter" && event.target.id === "search")) {
      event.preventDefault();
      focusStories();
    }
    return;
  }
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !MAY_REPEAT.test(event.code)) return; // a key that is held must not label unread stories
  byId("more").open = false;
  focusStories();
  reporting(action)();
});

// After a click, the focus returns to the stories, so that Enter doesn't press that button again.
byId("desk").addEventListener("click", ({ detail }) => {
  if (detail && document.activeElement.matches("body, #desk button, #desk [type=checkbox]")) focusStories();
});
byId("help").onclick = () => openDialog(t("Keys"), table([], keys().map(({ shown, does }) => [element("kbd", { dir: "ltr" }, shown), does])));
