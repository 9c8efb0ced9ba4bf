// The desk's state. It changes only when the server has answered. The modules that draw it subscribe with `onChange`.

import { FRESH_VIEW, WHOLE_BATCH, placeInAddress, queryOf, writeAddress } from "./address.js";
import { get, post } from "./api.js";
import { showError, withdrawError } from "./dom.js";
import { t } from "./language.js";

export const state = {
  overview: null, // the workspace's batches, models, sections and running jobs
  revision: null, // the workspace's revision that the page has loaded
  batch: null,
  view: { ...FRESH_VIEW },
  page: null,
  notes: [],
  story: null, // the open story. It stays open even if it is no longer in the table
  row: 0, // where in the table the open story is, or last was
  isReading: false,
  atDesk: placeInAddress().atDesk,
  selected: new Map(), // stories, by number
  wanted: null, // the place that is being loaded
  saves: 0, // how many saves this tab has made. A page that was loaded before the latest save is out of date
};
const listeners = [];
let latest = 0;
let lastFailure = null;

export const onChange = (listener) => listeners.push(listener);
export const modelOf = (key) => state.overview.models.find((model) => model.key === key);
export const currentModel = () => modelOf(state.page?.model);
export const currentBatch = () => state.overview.batches.find(({ id }) => id === state.batch);
/** The view that the controls show: the requested one while it loads, and the old one again if loading fails. */
export const chosenView = () => state.wanted?.view ?? state.view;

export function changed(isNewEntry = false) {
  if (!state.overview) return;
  const row = state.page?.stories.indexOf(state.story) ?? -1;
  if (row >= 0) state.row = row;
  if (!state.wanted) writeAddress({ ...state, open: state.story?.number ?? null }, isNewEntry);
  listeners.forEach((listener) => listener());
}

/** Loads a page of stories. If the view's shortlist or precision belongs to another model, that filter is removed. */
async function fetchPage(batch, view, overview) {
  const { precisions = [] } = overview.models.find(({ key }) => key === batch.model);
  if (!precisions.includes(Number(view.review))) view = { ...view, review: "" };
  const page = await get(`/batches/${batch.id}?${queryOf(view)}`);
  const hasNewModel = batch.id === state.batch && page.model !== state.page.model;
  const isListed = page.shortlists.some(({ kind, section }) => kind === view.shortlist && section === view.section);
  if (!view.shortlist || (isListed && !(hasNewModel && view.shortlist === state.view.shortlist))) return { view: { ...view, label: page.label ?? "" }, page };
  return fetchPage(batch, { ...view, ...WHOLE_BATCH, key: 0 }, overview);
}

/** Returns the new state for a place, or null if the workspace changed while it was being read. */
async function fetchState(place) {
  const overview = await get("");
  const batch = overview.batches.find(({ id }) => id === place.batch) ?? overview.batches[0];
  const isGone = place.batch !== null && batch?.id !== place.batch;
  const blank = { overview, revision: overview.revision, isGone, batch: null, view: { ...FRESH_VIEW }, page: null, story: null, selected: new Map(), isReading: false };
  if (!batch) return blank;
  if (isGone) place = { view: blank.view };
  const [{ view, page }, notes] = await Promise.all([fetchPage(batch, place.view, overview), batch.id === state.batch ? state.notes : get(`/batches/${batch.id}/notes`)]);
  const selected = batch.id === state.batch && place.keepsSelection ? [...state.selected.keys()] : [];
  const rows = new Map(page.stories.map((story) => [story.number, story]));
  const elsewhere = [place.open ?? Infinity, ...selected].filter((number) => number < batch.size && !rows.has(number));
  if (elsewhere.length) for (const story of await post(`/batches/${batch.id}/rows`, { stories: elsewhere })) rows.set(story.number, story);
  if (page.model !== batch.model) return null;
  const story = rows.get(place.open) ?? page.stories.at(place.opensLast ? -1 : 0) ?? null;
  return { ...blank, batch: batch.id, view, page, notes, story, isReading: Boolean(place.isReading && story), selected: new Map(selected.map((number) => [number, rows.get(number)])) };
}

const placeNow = () => ({ batch: state.batch, view: state.view, open: state.story?.number, isReading: state.isReading, keepsSelection: true });
const doings = () => JSON.stringify([state.saves, placeNow(), [...state.selected.keys()]]);

/** Loads the requested place, or else reloads the current one. If the editor acts meanwhile, it loads again. */
export async function refresh() {
  const turn = ++latest;
  const { wanted } = state;
  let next = null;
  try {
    while (!next) {
      const before = doings();
      next = await fetchState(wanted ?? (state.overview ? placeNow() : placeInAddress()));
      if (turn !== latest) return;
      if (doings() !== before) next = null;
    }
  } catch (error) {
    if (turn !== latest) return;
    lastFailure = error.message;
    Object.assign(state, { wanted: null, revision: null });
    changed();
    throw error;
  }
  const { isGone, ...confirmed } = next;
  Object.assign(state, confirmed, { wanted: null });
  withdrawError(lastFailure);
  if (isGone) showError(t("That batch is gone. It may have been deleted in another tab."));
  changed(wanted?.isNewEntry);
}

export function go(place) {
  state.wanted = { batch: state.wanted?.batch ?? state.batch, view: chosenView(), isNewEntry: true, ...place };
  changed();
  return refresh();
}

export const filter = (change, place = {}) => go({ view: { ...chosenView(), ...change, key: 0 }, ...place });
export const showBatch = (batch) => go({ batch, view: { ...FRESH_VIEW } });

export function open(story, isReading = state.isReading, isNewEntry = false) {
  Object.assign(state, { story, isReading });
  changed(isNewEntry);
}
