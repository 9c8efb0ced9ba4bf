// The dialog that teaches a model, and choosing among models.

import { get, post } from "./api.js";
import { button, byId, element, number, openDialog, paragraph, reporting, stories, table, written } from "./dom.js";
import { follow } from "./jobs.js";
import { showReport } from "./lesson.js";
import { labelName, modelOptions, needsMore } from "./names.js";
import { allSent } from "./saving.js";
import { changed, currentModel, onChange, refresh, state } from "./state.js";

const FROM_A_FILE = "file";
const total = (sizes) => Object.values(sizes).reduce((sum, size) => sum + size, 0);
const listed = (labels) => labels.flatMap((label, place) => [place ? ", " : "", written(label)]);

export async function followNewLabels(job) {
  await follow(job);
  await refresh();
}

function sizesIn(batches) {
  const sizes = new Map();
  for (const [label, size] of batches.flatMap((batch) => Object.entries(batch.sizes))) sizes.set(label, size + (sizes.get(label) ?? 0));
  return sizes;
}

function outcome(model, sizes, isAfresh, enough) {
  if (!sizes.size) return [paragraph("note", "No story has been checked yet. Correct or accept some labels first.")];
  const isNew = (label) => !model.labels.includes(label);
  const lost = isAfresh ? model.labels.filter((label) => !sizes.has(label)) : [];
  const row = ([label, size]) => [labelName(label), number(size), (isAfresh || isNew(label)) && size < enough ? needsMore() : isNew(label) && "New"];
  return [
    lost.length ? paragraph("note lost", `These ${lost.length} labels would disappear: `, ...listed(lost), ".") : "",
    table(["Section", "Checked stories", ""], [...sizes].map(row)),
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
    element("label", {}, boxes.get(entry), " ", written(entry.name), ` (${stories(total(entry.sizes))} checked)`, !entry.is_used && element("span", { className: "muted" }, " It uses another set of labels."));
  const result = element("div");
  const draw = () => result.replaceChildren(...outcome(model, sizesIn(chosen()), afresh.checked, offer.enough));
  const body = element(
    "div",
    { className: "choices", onchange: draw },
    paragraph("muted", "It learns from the stories that you have checked, and sorts the rest again. Your labels and the earlier models stay."),
    offer.afresh && paragraph("", "Your sections look like a set of their own, so starting afresh is chosen."),
    element("label", {}, build, " ", element("b", {}, "Build on ", written(model.name), "."), ` It keeps all ${model.labels.length} labels, learns your corrections, and adds your new sections.`),
    element("label", {}, afresh, " ", element("b", {}, "Start afresh."), ` It knows only the sections below, and needs about ${offer.enough} stories of each.`),
    others.length > 0 && [element("h3", {}, "Also learn from other batches"), ...others.map(otherBatch)],
    result,
    model.report && paragraph("", button(["About ", written(model.name)], reporting(() => showReport(model)))),
  );
  draw();
  const run = async () => {
    const wish = { batches: chosen().map(({ id }) => id), afresh: afresh.checked };
    reporting(followNewLabels)(await post(`/batches/${batch}/teach`, wish));
  };
  openDialog("Teach it your way", body, { text: "Teach", run });
}

export const useModel = async (model) => followNewLabels(await post(`/batches/${state.batch}/model`, { model }));

byId("teach").onclick = reporting(offerTeaching);
byId("go-back").onclick = reporting(() => useModel(currentModel().report.earlier_model));
byId("model").onchange = reporting(async ({ target }) => {
  const { value } = target;
  target.blur();
  changed(); // shows the model in use until the other's labels are in place
  if (value === FROM_A_FILE) byId("model-file").click();
  else await useModel(value);
});
byId("model-file").onchange = reporting(async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) await useModel((await post(`/models?name=${encodeURIComponent(file.name)}`, file)).key);
});

onChange(() => {
  if (document.activeElement === byId("model")) return; // its list may be open
  byId("model").replaceChildren(...modelOptions(state.page?.model), new Option("A model file…", FROM_A_FILE));
});
