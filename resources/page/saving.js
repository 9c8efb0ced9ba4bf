// Corrections go to the server one after another. A story shows as saved only once the server has said so.

import { post } from "./api.js";
import { byId, reporting, stories } from "./dom.js";
import { changed, loadPage, onChange, state } from "./state.js";

const TIMEOUT = 20_000;
const unsaved = new Map(); // by "batch:story": { batch, story, labels, problem }
let queue = Promise.resolve();
let hasSaved = false;

const inTurn = (work) => (queue = queue.catch(() => {}).then(work));
const failed = () => [...unsaved.values()].filter(({ problem }) => problem);
export const allSent = () => queue.catch(() => {});

/** The story as the editor last left it, with `saving` and `failure` if the server doesn't have that yet. */
export function asEdited(story) {
  const change = unsaved.get(`${state.batch}:${story.number}`);
  return change ? { ...story, labels: change.labels ?? story.guess, reason: story.reason ?? "empty", saving: true, failure: change.problem } : story;
}

/** `labels` has [story number, labels or null] pairs. */
export function save(labels, batch = state.batch) {
  const changes = labels.map(([story, names]) => ({ batch, story, labels: names }));
  const key = ({ story }) => `${batch}:${story}`;
  changes.forEach((change) => unsaved.set(key(change), change));
  changed();
  return inTurn(async () => {
    try {
      const body = { labels: Object.fromEntries(labels) };
      apply(batch, await post(`/batches/${batch}/labels`, body, { signal: AbortSignal.timeout(TIMEOUT) }));
      changes.forEach((change) => unsaved.get(key(change)) === change && unsaved.delete(key(change)));
      hasSaved = true;
    } catch (error) {
      changes.forEach((change) => (change.problem = error.message));
    }
    changed();
  });
}

function apply(batch, { stories: verdicts, counts, can_undo, revision, shortlists, comparison }) {
  // Any larger step is another tab's doing too, which the next look at the server then brings in.
  if (revision === state.overview.revision + 1) state.overview.revision = revision;
  if (batch !== state.batch || !state.page) return;
  Object.assign(state.page, { counts, can_undo, shortlists, comparison });
  for (const verdict of verdicts) {
    Object.assign(state.page.stories.find(({ number }) => number === verdict.number) ?? {}, verdict);
    Object.assign(state.selected.get(verdict.number) ?? {}, verdict);
  }
}

export const undo = reporting(() => {
  const { batch } = state;
  return inTurn(async () => {
    if (failed().length) return;
    const reply = await post(`/batches/${batch}/undo`);
    apply(batch, reply);
    if (batch !== state.batch || !reply.stories.length) return changed();
    state.open = reply.stories[0].number;
    await (state.page.stories.some(({ number }) => number === state.open) ? changed() : loadPage());
  });
});

byId("undo").onclick = undo;
byId("retry").onclick = () => {
  const again = failed();
  for (const batch of new Set(again.map((change) => change.batch))) {
    save(again.filter((change) => change.batch === batch).map(({ story, labels }) => [story, labels]), batch);
  }
};
byId("give-up").onclick = () => {
  unsaved.forEach((change, key) => change.problem && unsaved.delete(key));
  hasSaved = false;
  changed();
};
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

onChange(() => {
  const lost = failed();
  byId("unsaved").hidden = !lost.length;
  if (lost.length) byId("unsaved-text").textContent = `Not saved: your labels for ${stories(lost.length)}. ${lost.at(-1).problem}`;
  byId("undo").disabled = lost.length > 0 || !state.page?.can_undo;
  let text = hasSaved ? "All saved" : "";
  if (unsaved.size) text = lost.length ? "Not saved" : "Saving…";
  byId("save-state").textContent = text;
});
