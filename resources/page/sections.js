// Adding, renaming, merging and deleting sections. If any stories would change, the user is asked first.

import { post, remove } from "./api.js";
import { button, byId, element, openDialog, paragraph, reporting, written } from "./dom.js";
import { t } from "./language.js";
import { labelText, offeredLabels } from "./names.js";
import { allSent, unsavedStories } from "./saving.js";
import { refresh } from "./state.js";

const nameField = (value) => element("input", { type: "text", value, dir: "auto", maxLength: 60, required: true, ariaLabel: t("The section's name") });

/** Asks for a new section, and then calls `then` with its name. */
export function addSection(typed = "", then = () => {}) {
  const input = nameField(typed);
  const run = async () => {
    await allSent();
    const { name } = await post("/sections", { name: input.value });
    await refresh();
    then(name);
  };
  openDialog(t("New section"), [input, paragraph("muted", t("In Urdu or English."))], { text: t("Add"), run });
}

async function rename(old_name, name, merge) {
  await post("/sections", { old_name, name, merge });
  await refresh();
}

async function deleteSection(name) {
  await remove(`/sections?${new URLSearchParams({ name })}`);
  await refresh();
}

function ask(effects) {
  const values = { ...effects, old: written(effects.old), name: effects.new && written(labelText(effects.new)) };
  const undoable = paragraph("muted", t("You can undo this."));
  if (effects.kind === "merge") {
    const body = [
      paragraph("", t("There is a label {name} already. The two would become one, and {stories} of the checked stories would move to it.", values)),
      effects.models > 0 && paragraph("", t("The models that you taught will give the new label too.")),
      undoable,
    ];
    return openDialog(t("Merge {old} into {name}?", { old: written(effects.old), name: written(labelText(effects.new)) }), body, { text: t("Merge"), run: () => rename(effects.old, effects.new, true) });
  }
  const body = [
    paragraph("", t("{stories} of the checked stories would lose this label. Of those, {unchecked} have no other label, and would get the model's label again.", values)),
    effects.models > 0 && paragraph("", t("The models that you taught will no longer give it.")),
    undoable,
  ];
  openDialog(t("Delete the section {old}?", values), body, { text: t("Delete"), run: () => deleteSection(effects.old), isFinal: true });
}

/** Renames or merges the section. If `name` is null, deletes it. */
async function change(old_name, name) {
  await allSent();
  if (name === null && unsavedStories()) throw new Error(t("First save or discard the labels that are not saved."));
  const effects = await post("/sections/effects", { old_name, name });
  if (effects.kind === "rename") return rename(old_name, name, false);
  if (effects.kind === "merge" || effects.stories || effects.models) return ask(effects);
  await deleteSection(old_name);
  byId("dialog").close();
}

export function editSection(old_name) {
  const input = nameField(old_name);
  const { sections, others } = offeredLabels();
  const options = [...sections, ...others].filter((label) => label !== old_name).map((label) => new Option(labelText(label), label));
  const target = element("select", { ariaLabel: t("The label to merge it into") }, options);
  const body = [
    input,
    paragraph("muted", t("The name also changes in your labels, and in the models that you taught.")),
    element("h3", {}, t("Or merge it into another label")),
    paragraph("row", target, button(t("Merge…"), reporting(() => change(old_name, target.value)), { name: "merge" })),
    paragraph("row", button(t("Delete the section…"), reporting(() => change(old_name, null)), { name: "delete" })),
  ];
  openDialog(t("Rename the section"), body, { text: t("Rename"), run: () => change(old_name, input.value) });
  input.select();
}

byId("new-section").onclick = () => addSection();
