// After teaching: what moved, how the new model compares with the earlier one, and what to check next.

import { get } from "./api.js";
import { button, byId, element, number, openDialog, paragraph, percent, redraw, reporting, stories, table, written } from "./dom.js";
import { labelName, needsMore } from "./names.js";
import { shortlistOf, showShortlist } from "./shortlists.js";
import { changed, currentModel, onChange, state } from "./state.js";

const MOVES_IN_NOTICE = 3;
const dismissed = new Set(); // see `noticeKey`
let moves = { of: "", pairs: [] };

const earlierModel = ({ report }) => state.overview.models.find(({ key }) => key === report.earlier_model);
const isFresh = (model) => model.key === state.page.model && shortlistOf("moved") !== undefined;
const orNone = (label) => (label ? written(label) : "no label");
const range = (interval) => interval.map(percent).join(" to ");
// A notice that was dismissed comes back once, with the sample's result.
const noticeKey = () => `${state.page.model} ${state.page.comparison !== null}`;

function comparisonText(model) {
  const { comparison } = state.page;
  const sample = shortlistOf("sample");
  if (!sample.size) return [];
  if (!comparison) return [`To measure it, check ${stories(sample.size)} drawn at random (${number(sample.size - sample.checked)} to go).`];
  const { stories: size, right, earlier_right, interval, is_clear } = comparison;
  let verdict = "That is too close to say which is better.";
  if (is_clear) verdict = right > earlier_right ? "The new model is clearly better." : "The earlier model is clearly better.";
  return [`Of ${stories(size)} drawn at random, it has ${right} right (likely ${range(interval)} of the unchecked ones), and `, written(earlierModel(model).name), ` had ${earlier_right}. ${verdict}`];
}

function moveButton({ from, to, stories: count }) {
  const show = () => {
    byId("dialog").close();
    return showShortlist({ kind: "moved", moved_from: from, moved_to: to });
  };
  return button([orNone(from), "\u200e → ", orNone(to), `\u200e ${number(count)}`], reporting(show), { className: "move", name: `move ${from} ${to}` });
}

function crossValidation({ tested, accuracy, interval, sections }) {
  if (!tested) return [];
  const labels = Object.keys(sections).length;
  return [
    element("h3", {}, "On the stories that you checked"),
    paragraph("muted", `It was right on ${percent(accuracy)} of ${stories(tested)} in your ${labels} sections (likely ${range(interval)}). Each was judged by a model that had not trained on it. This says nothing about stories on other subjects. It is also too low if you checked mostly doubtful stories, so don't use it to compare models.`),
  ];
}

export async function showReport(model) {
  const { report } = model;
  const pairs = isFresh(model) ? await get(`/batches/${state.batch}/moves`) : [];
  const score = (f1) => (report.tested ? [f1 === null ? "Not measured" : percent(f1)] : []);
  const rows = Object.entries(report.sections).map(([label, { examples, f1, needs_more }]) => [labelName(label), number(examples), ...score(f1), needs_more && needsMore()]);
  const start = report.is_afresh === false ? ["It builds on ", written(earlierModel(model).name), ", and keeps all of its labels."] : ["It started afresh, and knows only the sections below."];
  openDialog(model.name, [
    paragraph("", ...start),
    isFresh(model) && paragraph("", ...comparisonText(model)),
    ...(pairs.length ? [element("h3", {}, "Stories that moved"), paragraph("row", pairs.map(moveButton))] : []),
    ...crossValidation(report),
    table(["Section", "Examples", ...(report.tested ? ["Score (F1)"] : []), ""], rows),
    ...report.notes.map((note) => paragraph("note", note)),
  ]);
}

const loadMoves = reporting(async (of) => {
  moves = { of, pairs: [] };
  const pairs = await get(`/batches/${state.batch}/moves`);
  if (moves.of !== of) return;
  moves.pairs = pairs;
  changed();
});

function nextSteps() {
  const open = (shortlist, content) => button(content, reporting(() => showShortlist(shortlist)), { name: `open ${shortlist.kind} ${shortlist.section}` });
  const unfinished = state.page.shortlists.filter(({ kind, size, checked }) => ["sample", "next"].includes(kind) && checked < size);
  const text = ({ kind, section, size, checked }) => (kind === "sample" ? "Check the sample" : [`Check ${size - checked} for `, written(section)]);
  const moved = shortlistOf("moved");
  const pairs = moves.pairs.slice(0, MOVES_IN_NOTICE).map(moveButton);
  return [...(moved.size ? [open(moved, "See them")] : []), ...pairs, ...unfinished.map((shortlist) => open(shortlist, text(shortlist)))];
}

byId("lesson-details").onclick = reporting(() => showReport(currentModel()));
byId("lesson-close").onclick = () => {
  dismissed.add(noticeKey());
  changed();
};

onChange(() => {
  const model = state.page && currentModel();
  byId("lesson").hidden = !model || !isFresh(model) || dismissed.has(noticeKey());
  if (byId("lesson").hidden) return;
  const of = JSON.stringify([state.batch, model.key, model.labels]);
  if (moves.of !== of) loadMoves(of);
  const thin = Object.entries(model.report.sections).filter(([, { needs_more }]) => needs_more).length;
  const text = [written(model.name), ` moved ${stories(shortlistOf("moved").size)} that you had not checked. `, ...comparisonText(model)];
  if (thin) text.push(` ${thin} ${thin === 1 ? "section needs" : "sections need"} more examples.`);
  redraw(byId("lesson-text"), [element("span", {}, text)]);
  redraw(byId("lesson-steps"), nextSteps());
  byId("go-back").replaceChildren("Go back to ", written(earlierModel(model).name));
});
