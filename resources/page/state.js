// What the desk shows, and loading it. The parts that draw it subscribe with `onChange`.

import { get } from "./api.js";

export const WHOLE_BATCH = { label: "", reason: "", shortlist: "", section: "", moved_from: null, moved_to: "" };
export const FRESH_VIEW = { ...WHOLE_BATCH, checked: "", review: "", tag: "", place: "", search: "", doubtful_first: false, key: 0 };
export const state = {
  overview: null, // the workspace's batches, models, sections and running jobs
  batch: null,
  view: { ...FRESH_VIEW },
  page: null,
  isLoading: false,
  notes: [],
  open: null, // the open story's number
  selected: new Map(), // stories, by number
};
const listeners = [];
let latest = 0;

export const onChange = (listener) => listeners.push(listener);
export const currentModel = () => state.overview.models.find(({ key }) => key === state.page?.model);
export const currentBatch = () => state.overview.batches.find(({ id }) => id === state.batch);
export const openStory = () => state.page?.stories.find(({ number }) => number === state.open);

export function changed() {
  listeners.forEach((listener) => listener());
  try {
    sessionStorage.setItem("place", JSON.stringify({ batch: state.batch, view: state.view, open: state.open }));
  } catch {
    // A reload then starts at the newest batch.
  }
}

export function restorePlace() {
  try {
    Object.assign(state, JSON.parse(sessionStorage.getItem("place")));
    state.view = { ...FRESH_VIEW, ...state.view };
  } catch {
    // As above.
  }
}

/** A shortlist belongs to one model's labels, so the view leaves it once the batch has another's. */
function fitsView({ shortlists, model }) {
  const { shortlist, section } = state.view;
  const isOfNewModel = state.page && state.page.model !== model;
  return !shortlist || (!isOfNewModel && shortlists.some((each) => each.kind === shortlist && each.section === section));
}

/** `opening` says which story to open if the open one isn't on the page: 0 the first, -1 the last. */
export async function loadPage(change = {}, opening = 0) {
  const turn = ++latest;
  Object.assign(state.view, change);
  state.isLoading = true;
  changed();
  try {
    const query = new URLSearchParams(Object.entries(state.view).filter(([name, value]) => value !== FRESH_VIEW[name]));
    const page = await get(`/batches/${state.batch}?${query}`);
    if (turn !== latest) return;
    if (!fitsView(page)) return await loadPage({ ...WHOLE_BATCH, key: 0 });
    state.page = page;
    for (const story of page.stories) if (state.selected.has(story.number)) state.selected.set(story.number, story);
    if (!openStory()) state.open = page.stories.at(opening)?.number ?? null;
  } catch (error) {
    if (error.status !== 422 || !state.view.review) throw error;
    await loadPage({ review: "", key: 0 }); // the batch now has a model that can't reach that precision
  } finally {
    if (turn === latest) state.isLoading = false;
    changed();
  }
}

export function filter(change) {
  state.selected.clear();
  state.open = null;
  return loadPage({ ...change, key: 0 });
}

export async function refresh(wanted) {
  const overview = await get("");
  const before = state.batch;
  const batch = (overview.batches.find(({ id }) => id === (wanted ?? before)) ?? overview.batches[0])?.id ?? null;
  const isNew = batch !== before || !state.page;
  if (batch !== before) Object.assign(state, { view: { ...FRESH_VIEW }, page: null, open: null, selected: new Map(), notes: [] });
  Object.assign(state, { overview, batch });
  if (batch === null) return changed();
  const [notes] = await Promise.all([isNew && get(`/batches/${batch}/notes`), loadPage()]);
  if (notes && state.batch === batch) state.notes = notes;
  changed();
}
