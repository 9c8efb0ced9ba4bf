// Choosing the batch's model, adding one from a file, and deleting one.

import { post, remove } from "./api.js";
import { button, byId, element, fill, openDialog, paragraph, reporting, written } from "./dom.js";
import { follow } from "./jobs.js";
import { t } from "./language.js";
import { aboutModel, modelName } from "./names.js";
import { currentModel, onChange, refresh, state } from "./state.js";

export async function followNewLabels(job) {
  await follow(job);
  await refresh();
}

export const useModel = async (model) => void reporting(followNewLabels)(await post(`/batches/${state.batch}/model`, { model }));

function offerDeleting(model) {
  const count = state.overview.batches.filter((batch) => batch.model === model.key).length;
  const body = [
    paragraph("", t("You can't undo this. Your labels will be kept.")),
    count > 0 && paragraph("note", t("This model is used by {count} of the batches. Their unchecked stories will be sorted again with your previous model or, if there is none, with the topics model.", { count })),
  ];
  const run = async () => void reporting(followNewLabels)(await remove(`/models/${model.key}`));
  openDialog(t("Delete {name}?", { name: written(modelName(model)) }), body, { text: t("Delete"), run, isFinal: true });
}

function offerModels() {
  const inUse = state.page.model;
  const row = (model) => {
    const radio = element("input", { type: "radio", name: "model", value: model.key, checked: model.key === inUse });
    const label = element("label", {}, radio, " ", element("b", {}, written(modelName(model))), " ", element("span", { className: "muted" }, aboutModel(model)));
    return element("div", { className: "row model" }, label, model.made && button(t("Delete…"), () => offerDeleting(model), { className: "quiet", name: `delete ${model.key}` }));
  };
  const list = element("div", {}, state.overview.models.map(row));
  const run = async () => {
    const { value } = list.querySelector(":checked");
    if (value !== inUse) await useModel(value);
  };
  const body = [paragraph("muted", t("The model sorts the stories that you have not checked. Your labels don't change.")), list, paragraph("", button(t("Use a model file…"), () => byId("model-file").click()))];
  openDialog(t("Choose the model"), body, { text: t("Use this model"), run });
}

byId("model").onclick = offerModels;
byId("model-file").onchange = reporting(async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (!file) return;
  await useModel((await post(`/models?name=${encodeURIComponent(file.name)}`, file)).key);
  byId("dialog").close();
});

onChange(() => state.page && fill(byId("model"), t("Model: {name}", { name: written(modelName(currentModel())) })));
