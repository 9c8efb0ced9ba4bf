// Undo and redo of this tab's changes. The page says what was undone or redone, and shows those stories.

import { FRESH_VIEW } from "./address.js";
import { post } from "./api.js";
import { byId, element, fill, joined, reporting, written } from "./dom.js";
import { t } from "./language.js";
import { labelText } from "./names.js";
import { apply, inTurn, recount, unsavedStories } from "./saving.js";
import { changed, go, onChange, open, refresh, state } from "./state.js";

let latest = null; // { step, isUndo, moment }
const moment = () => JSON.stringify([state.saves, state.batch, state.view, state.page?.model]);

function nameOf({ kind, stories: count, labels, old, new: name }) {
  const values = { count, labels: labels && joined(labels.map((label) => written(labelText(label)))), old: old && written(old), name: name && written(name) };
  if (kind === "label" && labels) return t("giving {labels} to {count} of the stories", values);
  return {
    label: t("changing the labels of {count} of the stories", values),
    accept: t("accepting {count} of the stories", values),
    uncheck: t("unchecking {count} of the stories", values),
    add: t("adding the section {name}", values),
    rename: t("renaming {old} to {name}", values),
    merge: t("merging {old} into {name}", values),
    delete: t("deleting the section {old}", values),
  }[kind];
}

async function show({ step, stories }) {
  if ("new" in step) return refresh();
  const onPage = stories.map(({ number }) => state.page.stories.find((story) => story.number === number));
  if (!onPage.length || !onPage.every(Boolean)) return go({ batch: step.batch, view: { ...FRESH_VIEW, step: step.id }, isReading: state.isReading });
  state.selected.clear();
  open(onPage[0]);
  recount();
}

const move = (isUndo) =>
  reporting(() =>
    inTurn(async () => {
      if (unsavedStories()) return;
      const { batch } = state;
      const reply = await post(`/batches/${batch}/${isUndo ? "undo" : "redo"}`);
      apply(batch, reply);
      try {
        if (reply.step && batch === state.batch) await show(reply);
      } finally {
        latest = reply.step && { step: reply.step, isUndo, moment: moment() };
        changed();
      }
    }),
  );

export const undo = (byId("undo").onclick = move(true));
export const redo = (byId("redo").onclick = move(false));
byId("undone-close").onclick = () => {
  latest = null;
  changed();
};

onChange(() => {
  for (const name of ["undo", "redo"]) {
    const step = state.page?.[name];
    Object.assign(byId(name), { disabled: !step || unsavedStories() > 0, title: step ? element("span", {}, nameOf(step)).textContent : "" });
  }
  byId("undone").hidden = latest?.moment !== moment();
  if (byId("undone").hidden) return;
  const { step, isUndo } = latest;
  const values = { step: nameOf(step), count: step.kept };
  fill(byId("undone-text"), isUndo ? t("Undone: {step}.", values) : t("Redone: {step}.", values), step.kept > 0 && [" ", t("{count} of them kept their labels, because they had since been changed in another tab.", values)]);
});
