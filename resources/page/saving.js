// Sends corrections to the server in order, one undo step each. A story shows as saved only after the server confirms.

import { queryOf } from "./address.js";
import { get, post } from "./api.js";
import { byId, element, fill, joined, paragraph, reporting, written } from "./dom.js";
import { t } from "./language.js";
import { labelText } from "./names.js";
import { changed, onChange, state } from "./state.js";

const TIMEOUT = 20_000;
const CONFLICTS_SHOWN = 3;
let outbox = []; // { batch, labels, expected, ids, problem, isRefused }; the maps are by story number
let conflicts = []; // { batch, number, id, mine, theirs }
let queue = Promise.resolve();
let hasSaved = false;

export const inTurn = (work) => (queue = queue.catch(() => {}).then(work));
export const allSent = () => queue.catch(() => {});
const failed = () => outbox.filter(({ problem }) => problem);
export const unsavedStories = () => new Set(failed().flatMap(({ batch, labels }) => [...labels.keys()].map((number) => `${batch} ${number}`))).size;

/** Returns a warning for a dialog whose action would leave out the unsaved labels. */
export function unsavedWarning() {
  const count = unsavedStories();
  return count > 0 && paragraph("note", t("Stories with labels that are not saved: {count}. Those labels will be left out. To include them, cancel and press “Try again”.", { count }));
}

const lastChange = (batch, { number }) => outbox.findLast((change) => change.batch === batch && change.labels.has(number));

/** Returns the story with the editor's latest change. If that isn't saved yet, it also has `saving` and `failure`. */
export function asEdited(story) {
  const change = lastChange(state.batch, story);
  return change ? { ...story, labels: change.labels.get(story.number) ?? story.guess, reason: story.reason ?? "empty", saving: true, failure: change.problem } : story;
}

/** `changes` has [story, labels or null] pairs. */
export function save(changes, batch = state.batch) {
  const byNumber = (value) => new Map(changes.map(([story, labels]) => [story.number, value(story, labels)]));
  const lastSeen = (story) => {
    const change = lastChange(batch, story);
    if (change && !change.isRefused) return change.labels.get(story.number);
    return story.by_person ? story.labels : null;
  };
  outbox.push({ batch, labels: byNumber((_, labels) => labels), expected: byNumber(lastSeen), ids: byNumber(({ id }) => id) });
  changed();
  return inTurn(sendAll);
}

/** Sends the waiting changes. One that gets no answer blocks the later ones, but one that is refused doesn't. */
async function sendAll() {
  for (let change; (change = outbox.find(({ isRefused }) => !isRefused)); changed()) {
    try {
      const body = { labels: Object.fromEntries(change.labels), expected: Object.fromEntries(change.expected) };
      confirm(change, await post(`/batches/${change.batch}/labels`, body, { signal: AbortSignal.timeout(TIMEOUT) }));
    } catch (error) {
      change.isRefused = [404, 422].includes(error.status);
      for (const held of change.isRefused ? [change] : outbox) held.problem = error.message;
      if (!change.isRefused) return changed();
    }
  }
  recount();
}

function confirm(change, reply) {
  const { batch, labels, ids } = change;
  const position = outbox.indexOf(change);
  // A refused change to the same story is now out of date.
  for (const earlier of outbox.slice(0, position)) if (earlier.batch === batch) labels.forEach((_, number) => earlier.labels.delete(number));
  outbox = outbox.filter((other) => other !== change && other.labels.size);
  conflicts = conflicts.filter((conflict) => conflict.batch !== batch || !labels.has(conflict.number));
  for (const theirs of reply.stories.filter(({ number }) => reply.conflicts.includes(number))) {
    conflicts.push({ batch, number: theirs.number, id: ids.get(theirs.number), mine: labels.get(theirs.number), theirs });
  }
  hasSaved = true;
  apply(batch, reply);
}

export function apply(batch, { stories: verdicts, counts, undo, redo, revision, shortlists, comparison }) {
  state.saves += 1;
  // If the revision grew by more than 1, another tab made changes too. The next poll of the server loads them.
  if (revision === state.revision + 1) state.revision = revision;
  if (batch !== state.batch || !state.page) return;
  Object.assign(state.page, { counts, undo, redo, shortlists, comparison });
  const byNumber = new Map(verdicts.map((verdict) => [verdict.number, verdict]));
  for (const story of [...state.page.stories, ...state.selected.values(), state.story ?? {}]) Object.assign(story, byNumber.get(story.number));
}

export async function recount() {
  const { batch, view, page, saves } = state;
  if (!page) return;
  const in_view = await get(`/batches/${batch}/counts?${queryOf(view)}`).catch(() => null);
  if (page !== state.page || saves !== state.saves) return;
  if (in_view) page.in_view = in_view;
  else state.revision = null; // the next poll of the server loads everything
  changed();
}

byId("retry").onclick = () => {
  outbox.forEach((change) => Object.assign(change, { problem: null, isRefused: false }));
  changed();
  inTurn(sendAll);
};
byId("give-up").onclick = () => {
  outbox = outbox.filter(({ problem }) => !problem);
  hasSaved = false;
  changed();
};
byId("keep-mine").onclick = reporting(() => {
  const mine = conflicts.splice(0);
  for (const batch of new Set(mine.map((conflict) => conflict.batch))) {
    save(mine.filter((conflict) => conflict.batch === batch).map(({ id, theirs, mine }) => [{ ...theirs, id }, mine]), batch);
  }
});
byId("keep-theirs").onclick = () => {
  conflicts = [];
  changed();
};
addEventListener("beforeunload", (event) => outbox.length + conflicts.length > 0 && event.preventDefault());

function conflictText({ id, mine, theirs }) {
  const named = (labels) => (labels ? joined(labels.map((label) => written(labelText(label)))) : t("Not checked"));
  const values = { id: written(id), mine: named(mine), theirs: named(theirs.by_person && theirs.labels) };
  return element("span", {}, " ", t("For story {id}, the other tab chose {theirs}, and you chose {mine}.", values));
}

onChange(() => {
  const count = unsavedStories();
  byId("unsaved").hidden = !count;
  if (count) fill(byId("unsaved-text"), t("Not saved: your labels for {count} of the stories.", { count }), " ", failed().at(-1).problem);
  byId("conflicts").hidden = !conflicts.length;
  fill(byId("conflicts-text"), t("Another tab has changed {count} of the stories that you labelled.", { count: conflicts.length }), conflicts.slice(0, CONFLICTS_SHOWN).map(conflictText));
  let text = hasSaved ? t("All saved") : "";
  if (count || conflicts.length) text = t("Not saved");
  else if (outbox.length) text = t("Saving…");
  byId("save-state").textContent = text;
});
