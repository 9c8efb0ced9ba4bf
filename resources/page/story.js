// The open story, beside the table.

import { get } from "./api.js";
import { byId, element, paragraph, percent, redraw, stories } from "./dom.js";
import { fillArticle, legend, scoreRows } from "./explanation.js";
import { chips } from "./names.js";
import { asEdited } from "./saving.js";
import { currentModel, onChange, openStory, state } from "./state.js";
import { standing } from "./table.js";
import { tagButtons } from "./tags.js";

let shown = ""; // what the body has, or is waiting for

function body(story) {
  if (story.problem) return [paragraph("problem", story.problem)];
  return [
    fillArticle(element("div", { className: "article" }), story.pieces, story.title_length),
    story.is_cut ? paragraph("note", "The story goes on. All of it was used for the label.") : "",
    paragraph("legend", legend(story.guess[0], story.rival)),
    element("div", { className: "scores" }, scoreRows(story.scores, 3)),
  ];
}

async function fill(wanted, content) {
  if (wanted === shown) return;
  shown = wanted;
  byId("story-body").replaceChildren(paragraph("muted", "Opening…"));
  let parts;
  try {
    parts = await content();
  } catch (error) {
    parts = [paragraph("problem", error.message)];
    setTimeout(() => shown === wanted && (shown = "")); // tried again at the next change
  }
  if (wanted !== shown) return;
  byId("story-body").replaceChildren(...parts);
  byId("story-body").scrollTop = 0;
}

function showOne(story) {
  const edited = asEdited(story);
  const isModels = !edited.by_person && !edited.saving && edited.confidence !== null;
  byId("story-id").textContent = story.id;
  redraw(byId("story-tags"), tagButtons(story));
  byId("verdict").replaceChildren(...chips(edited, true), " ", isModels ? percent(edited.confidence) : standing(edited));
  const path = `/batches/${state.batch}/stories/${story.number}`;
  fill(JSON.stringify([path, state.page.model, currentModel()?.labels]), async () => body(await get(path)));
}

function showInstead(heading, hint) {
  byId("story-id").textContent = "";
  byId("story-tags").replaceChildren();
  byId("verdict").replaceChildren(element("b", {}, heading));
  fill(hint, () => [paragraph("muted", hint)]);
}

byId("close-story").onclick = () => byId("story").classList.remove("is-open");
byId("label-selected").onclick = () => byId("story").classList.add("is-open");

onChange(() => {
  const { size } = state.selected;
  if (size) showInstead(`${stories(size)} selected`, "Accept their labels as they stand, or give them all a label below.");
  else if (openStory()) showOne(openStory());
  else showInstead("", "Choose a story in the table.");
});
