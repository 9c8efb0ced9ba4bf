// The dialog that teaches a model.

import { get, post } from "./api.js";
import { button, byId, element, fill, joined, number, openDialog, paragraph, reporting, table, written } from "./dom.js";
import { t } from "./language.js";
import { showReport } from "./lesson.js";
import { followNewLabels } from "./models.js";
import { labelName, labelText, modelName, needsMore } from "./names.js";
import { allSent, unsavedWarning } from "./saving.js";
import { currentModel, state } from "./state.js";

const total = (sizes) => Object.values(sizes).reduce((sum, size) => sum + size, 0);

function sizesIn(batches) {
  const sizes = new Map();
  for (const [label, size] of batches.flatMap((batch) => Object.entries(batch.sizes))) sizes.set(label, size + (sizes.get(label) ?? 0));
  return sizes;
}

function outcome(model, sizes, isAfresh, enough) {
  if (!sizes.size) return paragraph("note", t("No story has been checked yet. Correct or accept some labels first."));
  const isNew = (label) => !model.labels.includes(label);
  const lost = isAfresh ? model.labels.filter((label) => !sizes.has(label)) : [];
  const row = ([label, size]) => [labelName(label), number(size), (isAfresh || isNew(label)) && size < enough ? needsMore() : isNew(label) && t("New")];
  return [
    lost.length > 0 && paragraph("note lost", t("These {count} labels would disappear: {labels}.", { count: lost.length, labels: joined(lost.map((label) => written(labelText(label)))) })),
    table([t("Section"), t("Checked stories"), ""], [...sizes].map(row)),
  ];
}

async function offerTeaching() {
  await allSent();
  const [{ batch }, model] = [state, currentModel()];
  const offer = await get(`/batches/${batch}/examples`);
  const radio = (value, checked) => element("input", { type: "radio", name: "start", value, checked });
  const [build, afresh] = [radio("build", !offer.afresh), radio("afresh", offer.afresh)];
  const boxes = new Map(offer.batches.map((entry) => [entry, element("input", { type: "checkbox", checked: entry.is_used })]));
  const chosen = () => offer.batches.filter((entry) => boxes.get(entry).checked);
  const others = offer.batches.filter(({ id }) => id !== batch);
  const otherBatch = (entry) =>
    element("label", {}, boxes.get(entry), " ", written(entry.name), ` (${t("{count} checked", { count: total(entry.sizes) })}) `, !entry.is_used && element("span", { className: "muted" }, t("It uses another set of labels.")));
  const result = element("div");
  const draw = () => fill(result, outcome(model, sizesIn(chosen()), afresh.checked, offer.enough));
  const name = () => ({ name: written(modelName(model)) });
  const body = element(
    "div",
    { className: "choices", onchange: draw },
    unsavedWarning(),
    paragraph("muted", t("The model learns from the stories that you have checked, and sorts the rest again. Your labels and the earlier models are kept.")),
    offer.afresh && paragraph("", t("Your sections seem to replace the model's labels, so “Start from scratch” is selected.")),
    element("label", {}, build, " ", element("b", {}, t("Build on {name}.", name())), " ", t("The model keeps all {count} labels, learns your corrections, and adds your new sections.", { count: model.labels.length })),
    element("label", {}, afresh, " ", element("b", {}, t("Start from scratch.")), " ", t("The model will know only the sections below, and needs about {count} stories for each.", { count: offer.enough })),
    others.length > 0 && [element("h3", {}, t("Also learn from other batches")), others.map(otherBatch)],
    result,
    model.report && paragraph("", button(t("About {name}", name()), reporting(() => showReport(model)))),
  );
  draw();
  const run = async () => {
    const wish = { batches: chosen().map(({ id }) => id), afresh: afresh.checked };
    reporting(followNewLabels)(await post(`/batches/${batch}/teach`, wish));
  };
  openDialog(t("Teach the model"), body, { text: t("Teach"), run });
}

byId("teach").onclick = reporting(offerTeaching);
