// Teaching a model, its report, and choosing among models.

import { get, post } from "./api.js";
import { button, byId, element, number, openDialog, percent, reporting, stories, table } from "./dom.js";
import { follow } from "./jobs.js";
import { labelName, modelOptions } from "./names.js";
import { allSent } from "./saving.js";
import { changed, currentModel, onChange, refresh, state } from "./state.js";

const FROM_A_FILE = "file";
const paragraph = (className, ...content) => element("p", { className }, ...content);
const needsMore = () => element("span", { className: "chip none" }, "Needs more examples");

function accuracyText({ tested, accuracy, interval }) {
  if (!tested) return [paragraph("note", "There were too few checked stories to measure it. Treat its labels and its confidence as guesses.")];
  const [low, high] = interval.map(percent);
  return [
    paragraph("", element("span", { className: "figure" }, percent(accuracy)), ` right, on ${stories(tested)} that you checked`),
    paragraph("muted", `Each was judged by a model that had not trained on it. With so many, the true figure is likely between ${low} and ${high}. If you checked mostly the doubtful ones, it will do better on the rest; if mostly the easy ones, worse. Stories whose label you only accepted are easy ones.`),
  ];
}

function reportParts({ report }) {
  const rows = Object.entries(report.sections).map(([label, { examples, f1, needs_more }]) => [
    labelName(label),
    number(examples),
    f1 === null ? "Not measured" : percent(f1),
    needs_more && needsMore(),
  ]);
  return [...accuracyText(report), table(["Section", "Examples", "Score (F1)", ""], rows), ...report.notes.map((note) => paragraph("note", note))];
}

export async function followTeaching(job) {
  const key = await follow(job);
  if (key === null) return;
  await refresh();
  const model = state.overview.models.find((entry) => entry.key === key);
  const text = element("span", { role: "status" }, `${model.name} has sorted the rest. `, summary(model.report));
  const notice = element("div", { className: "notice taught" }, text, button("Details", () => showReport(model)), button("Dismiss", () => notice.remove()));
  document.querySelector(".taught")?.remove();
  byId("jobs").append(notice);
}

function summary({ tested, accuracy, interval, sections }) {
  const thin = Object.values(sections).filter(({ needs_more }) => needs_more).length;
  const figure = tested ? `It was right on ${percent(accuracy)} of ${number(tested)} checked stories that it had not trained on (likely ${interval.map(percent).join(" to ")}).` : "There were too few examples to measure it.";
  return thin ? `${figure} ${thin} ${thin === 1 ? "section needs" : "sections need"} more examples.` : figure;
}

const showReport = (model) => openDialog(`How good ${model.name} is`, reportParts(model));

async function offerTeaching() {
  await allSent();
  const { batch } = state;
  const { here, everywhere, enough } = await get(`/batches/${batch}/examples`);
  const others = element("input", { type: "checkbox", checked: true });
  const counts = element("div");
  const draw = () => {
    const sizes = new Map([...Object.entries(others.checked ? everywhere : here)]);
    const rows = [...sizes].map(([label, size]) => [labelName(label), number(size), size < enough && needsMore()]);
    counts.replaceChildren(rows.length ? table(["Section", "Checked stories", ""], rows) : paragraph("note", "No story has been checked yet."));
  };
  others.onchange = draw;
  draw();
  const body = [
    paragraph("muted", `It learns from the stories that you have checked, and sorts the rest again. It will know only the sections below, and about ${enough} stories of each is a good start. Your labels and the earlier models stay.`),
    JSON.stringify(here) !== JSON.stringify(everywhere) && element("label", {}, others, " Use the stories checked in other batches too"),
    counts,
    currentModel()?.report && paragraph("", button(`How good is ${currentModel().name}?`, () => showReport(currentModel()))),
  ];
  const run = async () => void reporting(followTeaching)(await post(`/batches/${batch}/teach`, { this_batch_only: !others.checked }));
  openDialog("Teach it your way", body, { text: "Teach", run });
}

export async function followRelabelling(job) {
  await follow(job);
  document.querySelector(".taught")?.remove();
  await refresh();
}

const useModel = async (model) => followRelabelling(await post(`/batches/${state.batch}/model`, { model }));

byId("teach").onclick = reporting(offerTeaching);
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
