// The table of stories, with its search, its selection and its pages.

import { bar, byId, element, idLine, percent, redraw, reporting, separator, written } from "./dom.js";
import { t, told } from "./language.js";
import { chips } from "./names.js";
import { asEdited } from "./saving.js";
import { hintOf } from "./shortlists.js";
import { changed, chosenView, currentModel, filter, go, onChange, open, state } from "./state.js";
import { tagLine } from "./tags.js";

const DOUBTFUL_BELOW = 0.6;
const TYPING_PAUSE = 250;
let lastPicked = null;
let shownPlace = "";
let typing = null;

export function standing({ saving, failure, by_person, confidence }) {
  if (failure) return element("span", { className: "not-saved" }, t("Not saved"));
  if (saving) return element("span", { className: "muted" }, t("Saving…"));
  if (by_person) return element("span", { className: "checked" }, "✓ ", t("Checked"));
  if (confidence === null) return "";
  return element("div", { className: confidence < DOUBTFUL_BELOW ? "doubtful" : "" }, percent(confidence), bar(confidence));
}

export function pick(picked, isOn) {
  picked.forEach((story) => (isOn ? state.selected.set(story.number, story) : state.selected.delete(story.number)));
  changed();
}

// A row that looks the same is kept when the page is loaded again, so its handlers look the story up each time.
const placeOf = (wanted) => state.page.stories.findIndex(({ number }) => number === wanted);

function pickByClick(event, clicked) {
  event.stopPropagation();
  const ends = [clicked, event.shiftKey && placeOf(lastPicked) >= 0 ? lastPicked : clicked].map(placeOf);
  lastPicked = clicked;
  pick(state.page.stories.slice(Math.min(...ends), Math.max(...ends) + 1), event.target.checked);
}

function row(story) {
  const edited = asEdited(story);
  const cell = (className, ...content) => element("td", { className }, ...content);
  const box = element("input", {
    type: "checkbox",
    name: `pick ${story.number}`,
    tabIndex: -1, // the X key selects a story, so Tab can skip these fifty boxes
    defaultChecked: state.selected.has(story.number),
    ariaLabel: t("Select story {id}", { id: story.id }),
    onclick: (event) => pickByClick(event, story.number),
  });
  return element(
    "tr",
    { onclick: () => open(state.page.stories[placeOf(story.number)], true, true), ariaCurrent: String(story.number === state.story?.number) },
    cell("pick", box),
    cell("id", idLine(story.id)),
    cell("headline", story.problem ? written(told(story.problem), "line bad") : written(story.headline, "line"), tagLine(story)),
    cell("labels", chips(edited), hintOf(story)),
    cell("sure", standing(edited)),
  );
}

const isPicked = (tableRow) => tableRow.querySelector("input").checked;

/** Opens the next or the previous story, on another page if necessary. */
export async function step(by) {
  if (state.wanted) return;
  const { stories: shown, next_key, previous_key } = state.page;
  const hasLeft = !shown.includes(state.story); // then the next story has moved up into its row
  const story = shown[state.row + (hasLeft && by > 0 ? 0 : by)];
  if (story) open(story);
  else await turnTo(by > 0 ? next_key : previous_key, by < 0);
}

export async function turnTo(key, opensLast = false) {
  if (key !== null) await go({ view: { ...state.view, key }, opensLast, keepsSelection: true, isReading: state.isReading, isNewEntry: !state.isReading || !byId("close-story").offsetParent });
}

byId("first").onclick = reporting(() => turnTo(0));
for (const name of ["previous", "next", "last"]) byId(name).onclick = reporting(() => turnTo(state.page[`${name}_key`]));
byId("checked").onchange = reporting(({ target }) => {
  const isReview = Number(target.value) > 0;
  return filter({ checked: isReview ? "" : target.value, review: isReview ? target.value : "" });
});
byId("doubtful").onchange = reporting(({ target }) => filter({ doubtful_first: target.checked }));
byId("match").onchange = reporting(({ target }) => filter({ match: target.value }));
byId("pick-all").onchange = ({ target }) => pick(state.page.stories, target.checked);
byId("clear-selection").onclick = () => pick([...state.selected.values()], false);
byId("search").oninput = ({ target }) => {
  clearTimeout(typing);
  const search = () => {
    typing = null;
    const [before, now] = [state.view.search, target.value];
    const isSameSearch = before && now && (now.startsWith(before) || before.startsWith(now)); // one history entry
    return filter({ search: now }, { isNewEntry: !isSameSearch });
  };
  typing = setTimeout(reporting(search), TYPING_PAUSE);
};

function drawControls() {
  const view = chosenView();
  if (typing === null && byId("search").value !== view.search) byId("search").value = view.search;
  Object.assign(byId("match"), { value: view.match, hidden: !view.search });
  const forReview = (currentModel().precisions ?? []).map((precision) => [t("Need review (for {share} precision)", { share: percent(precision) }), precision]);
  redraw(byId("checked"), [[t("All stories"), ""], [t("Not checked"), "false"], [t("Checked"), "true"], ...forReview].map(([text, value]) => new Option(text, value)));
  byId("checked").value = view.review || view.checked;
  byId("doubtful").checked = view.doubtful_first;
}

onChange(() => {
  const { page, selected } = state;
  byId("table").ariaBusy = String(state.wanted !== null);
  redraw(byId("rows"), page?.stories.map(row) ?? [], (old, child) => old.isEqualNode(child) && isPicked(old) === isPicked(child));
  if (!page) return;
  drawControls();
  byId("no-rows").hidden = page.total > 0;
  byId("pick-all").checked = page.total > 0 && page.stories.every((story) => selected.has(story.number));
  byId("selection").hidden = !selected.size;
  byId("selected-count").textContent = t("Selected: {count}", { count: selected.size });
  const range = page.total ? t("{first}–{last} of {total}", { first: page.start + 1, last: page.start + page.stories.length, total: page.total }) : t("None");
  byId("range").textContent = range + separator() + t("{count} checked", { count: page.counts.checked });
  byId("first").disabled = byId("previous").disabled = page.previous_key === null;
  byId("next").disabled = byId("last").disabled = page.next_key === null;
  const place = `${state.batch} ${page.start} ${state.story?.number}`;
  if (place !== shownPlace) byId("rows").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  shownPlace = place;
});
