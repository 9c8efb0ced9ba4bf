// The table of stories, with its search, its selection and its pages.

import { bar, byId, element, number, percent, redraw, reporting, stories, written } from "./dom.js";
import { chips } from "./names.js";
import { asEdited } from "./saving.js";
import { hintOf } from "./shortlists.js";
import { tagLine } from "./tags.js";
import { changed, currentModel, filter, loadPage, onChange, state } from "./state.js";

const DOUBTFUL_BELOW = 0.6;
const TYPING_PAUSE = 250;
let lastPicked = null;
let shownPlace = "";
let typing = null;

export function standing({ saving, failure, by_person, confidence }) {
  if (failure) return element("span", { className: "not-saved" }, "Not saved");
  if (saving) return element("span", { className: "muted" }, "Saving…");
  if (by_person) return element("span", { className: "checked" }, "✓ Checked");
  if (confidence === null) return "";
  return element("div", { className: confidence < DOUBTFUL_BELOW ? "doubtful" : "" }, percent(confidence), bar(confidence));
}

export function pick(picked, isOn) {
  picked.forEach((story) => (isOn ? state.selected.set(story.number, story) : state.selected.delete(story.number)));
  changed();
}

function pickByClick(event, clicked) {
  event.stopPropagation();
  const shown = state.page.stories;
  const placeOf = (wanted) => shown.findIndex(({ number }) => number === wanted);
  const ends = [clicked, event.shiftKey && placeOf(lastPicked) >= 0 ? lastPicked : clicked].map(placeOf);
  lastPicked = clicked;
  pick(shown.slice(Math.min(...ends), Math.max(...ends) + 1), event.target.checked);
}

function row(story) {
  const edited = asEdited(story);
  const cell = (className, ...content) => element("td", { className }, ...content);
  const box = element("input", {
    type: "checkbox",
    name: `pick ${story.number}`,
    defaultChecked: state.selected.has(story.number),
    ariaLabel: `Select story ${story.id}`,
    onclick: (event) => pickByClick(event, story.number),
  });
  const open = () => {
    state.open = story.number;
    byId("story").classList.add("is-open");
    changed();
  };
  return element(
    "tr",
    { onclick: open, ariaCurrent: String(story.number === state.open) },
    cell("pick", box),
    cell("id", element("span", { className: "line tail", title: story.id }, element("bdi", {}, story.id))),
    cell("headline", written(story.problem ?? story.headline, story.problem ? "line bad" : "line"), tagLine(story)),
    cell("labels", chips(edited), hintOf(story)),
    cell("sure", standing(edited)),
  );
}

const isPicked = (tableRow) => tableRow.querySelector("input").checked;

/** Opens the next or the previous story, on another page if need be. */
export async function step(by) {
  if (state.isLoading) return;
  const { stories: shown, next_key, previous_key } = state.page;
  const story = shown[shown.findIndex(({ number }) => number === state.open) + by];
  const key = by > 0 ? next_key : previous_key;
  if (story) {
    state.open = story.number;
    changed();
  } else if (key !== null) await turnTo(key, by > 0 ? 0 : -1);
}

export async function turnTo(key, opening = 0) {
  if (key === null) return;
  state.open = null;
  await loadPage({ key }, opening);
}

byId("first").onclick = reporting(() => turnTo(0));
for (const name of ["previous", "next", "last"]) byId(name).onclick = reporting(() => turnTo(state.page[`${name}_key`]));
byId("checked").onchange = reporting(({ target }) => {
  const isReview = Number(target.value) > 0;
  return filter({ checked: isReview ? "" : target.value, review: isReview ? target.value : "" });
});
byId("doubtful").onchange = reporting(({ target }) => filter({ doubtful_first: target.checked }));
byId("pick-all").onchange = ({ target }) => pick(state.page.stories, target.checked);
byId("clear-selection").onclick = () => pick([...state.selected.values()], false);
byId("search").oninput = ({ target }) => {
  clearTimeout(typing);
  const search = () => {
    typing = null;
    return filter({ search: target.value });
  };
  typing = setTimeout(reporting(search), TYPING_PAUSE);
};

onChange(() => {
  const { page, view, selected } = state;
  byId("table").ariaBusy = String(state.isLoading);
  redraw(byId("rows"), page?.stories.map(row) ?? [], (old, child) => old.isEqualNode(child) && isPicked(old) === isPicked(child));
  if (!page) return;
  if (typing === null) byId("search").value = view.search;
  const forReview = (currentModel()?.precisions ?? []).map((precision) => [`Need review (for ${percent(precision)} right)`, precision]);
  redraw(byId("checked"), [["All stories", ""], ["Not checked", "false"], ["Checked", "true"], ...forReview].map(([text, value]) => new Option(text, value)));
  byId("checked").value = view.review || view.checked;
  byId("doubtful").checked = view.doubtful_first;
  byId("no-rows").hidden = page.total > 0;
  byId("pick-all").checked = page.total > 0 && page.stories.every((story) => selected.has(story.number));
  byId("selection").hidden = !selected.size;
  byId("selected-count").textContent = `${stories(selected.size)} selected`;
  const range = `${number(page.start + 1)}–${number(page.start + page.stories.length)} of ${number(page.total)}`;
  byId("range").textContent = `${page.total ? range : "None"} · ${number(page.counts.checked)} checked`;
  byId("first").disabled = byId("previous").disabled = page.previous_key === null;
  byId("next").disabled = byId("last").disabled = page.next_key === null;
  const place = `${state.batch} ${page.start} ${state.open}`;
  if (place !== shownPlace) byId("rows").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  shownPlace = place;
});
