// The open story. It is shown beside the table or, on a small screen, instead of the table.

import { queryOf } from "./address.js";
import { get } from "./api.js";
import { byId, element, fill, focusStories, paragraph, redraw, written } from "./dom.js";
import { fillArticle, legend, scoreRows } from "./explanation.js";
import { inUrdu, t, told } from "./language.js";
import { adviceFor, chips, fullChips } from "./names.js";
import { asEdited } from "./saving.js";
import { currentModel, onChange, open, state } from "./state.js";
import { standing } from "./table.js";
import { tagButtons } from "./tags.js";

let shown = ""; // identifies the content that the body shows, or is loading

function body(story) {
  if (story.problem) return [paragraph("problem", told(story.problem))];
  return [
    adviceFor(story.reason) && paragraph("note", adviceFor(story.reason)),
    story.rival && paragraph("legend", legend(story.guess[0], story.rival)),
    fillArticle(element("div", { className: "article" }), story.pieces, story.title_length, story.hits),
    story.is_cut && paragraph("note", t("Only the start of this story is shown. The model read all of it.")),
    element("div", { className: "scores" }, scoreRows(story.scores, 3)),
  ];
}

async function fillBody(wanted, content) {
  if (wanted === shown) return;
  shown = wanted;
  const box = byId("story-body");
  fill(box, paragraph("muted", t("Opening…")));
  let parts;
  try {
    parts = await content();
  } catch (error) {
    parts = [paragraph("problem", error.message)];
    if (shown === wanted) state.revision = null; // the next poll of the server tries again
    setTimeout(() => shown === wanted && (shown = ""));
  }
  if (wanted !== shown) return;
  fill(box, parts);
  const hit = box.querySelector(".hit");
  box.scrollTop = hit && hit.offsetTop > box.clientHeight * 0.8 ? hit.offsetTop - box.clientHeight / 2 : 0;
}

function showOne(story) {
  const edited = asEdited(story);
  const isModels = !edited.by_person && !edited.saving && edited.confidence !== null;
  redraw(byId("story-tags"), [...tagButtons(story), Object.assign(written(story.id, "muted"), { id: "story-id", title: story.id })]);
  fill(byId("verdict"), edited.labels.length ? fullChips(edited.labels, isModels ? edited.confidence : null) : chips(edited), " ", !isModels && standing(edited));
  const { search, match } = state.view;
  const path = `/batches/${state.batch}/stories/${story.number}?${queryOf({ search, match })}`;
  fillBody(JSON.stringify([path, state.page.model, currentModel().labels, story.guess, inUrdu()]), async () => body(await get(path)));
}

function showInstead(heading, hint) {
  byId("story-tags").replaceChildren();
  fill(byId("verdict"), element("b", {}, heading));
  fillBody(hint, () => [paragraph("muted", hint)]);
}

byId("close-story").onclick = () => open(state.story, false);
byId("label-selected").onclick = () => open(state.story, true, true);

onChange(() => {
  const { size } = state.selected;
  if (size) showInstead(t("Selected: {count}", { count: size }), t("Accept their current labels, or give them all a label below."));
  else if (state.story) showOne(state.story);
  else showInstead("", t("Choose a story in the table."));
  if (byId("story").classList.contains("is-open") === state.isReading) return;
  byId("story").classList.toggle("is-open", state.isReading);
  focusStories();
});
