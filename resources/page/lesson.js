// After teaching: which labels changed, how the new model compares with the earlier one, and what to check next.

import { get } from "./api.js";
import { button, byId, element, fill, number, openDialog, paragraph, percent, redraw, reporting, table, written } from "./dom.js";
import { inUrdu, t, told } from "./language.js";
import { useModel } from "./models.js";
import { labelName, modelName, needsMore } from "./names.js";
import { labelOrNone, shortlistOf, showShortlist } from "./shortlists.js";
import { changed, currentModel, modelOf, onChange, state } from "./state.js";

const MOVES_IN_NOTICE = 2;
const dismissed = new Set(); // see `noticeKey`
let moves = { of: "", pairs: [] };

const earlierModel = ({ report }) => modelOf(report.earlier_model);
const earlierName = (model) => (earlierModel(model) ? written(modelName(earlierModel(model))) : t("a model that has been deleted"));
const isFresh = (model) => model.key === state.page.model && shortlistOf("moved") !== undefined;
const range = ([low, high]) => ({ low: percent(low), high: percent(high) });
// A notice that was dismissed appears once more, when the random sample has been checked.
const noticeKey = () => `${state.page.model} ${state.page.comparison !== null}`;

function comparisonText(model) {
  const { comparison } = state.page;
  const sample = shortlistOf("sample");
  if (!sample.size) return [];
  if (!comparison) return t("To measure the new model, check {count} randomly chosen stories ({left} left).", { count: sample.size, left: sample.size - sample.checked });
  const { stories: count, right, earlier_right, interval, is_clear } = comparison;
  let verdict = t("The difference is too small to say which model is better.");
  if (is_clear) verdict = right > earlier_right ? t("The new model is clearly better.") : t("The earlier model is clearly better.");
  const values = { count, right, earlier_right, name: earlierName(model), ...range(interval) };
  return [t("Of {count} randomly chosen stories, the new model got {right} right, and {name} got {earlier_right} right. The new model is probably right on {low} to {high} of the unchecked stories.", values), " ", verdict];
}

function moveButton({ from, to, stories: count }) {
  const show = () => {
    byId("dialog").close();
    return showShortlist({ kind: "moved", moved_from: from, moved_to: to });
  };
  return button([labelOrNone(from), inUrdu() ? " ← " : " → ", labelOrNone(to), ` ${number(count)}`], reporting(show), { className: "move", name: `move ${from} ${to}` });
}

function crossValidation({ tested, accuracy, interval, sections }) {
  if (!tested) return [];
  const values = { share: percent(accuracy), count: tested, sections: Object.keys(sections).length, ...range(interval) };
  return [
    element("h3", {}, t("On the stories that you checked")),
    paragraph("muted", t("The model was right on {share} of {count} stories in your {sections} sections (probably {low} to {high} in general). Each story was tested with a model that was not trained on it. This score says nothing about stories on other subjects. It is also too low if you checked mostly uncertain stories, so don't use it to compare models.", values)),
  ];
}

export async function showReport(model) {
  const { report } = model;
  const pairs = isFresh(model) ? await get(`/batches/${state.batch}/moves`) : [];
  const score = (f1) => (report.tested ? [f1 === null ? t("Not measured") : percent(f1)] : []);
  const rows = Object.entries(report.sections).map(([label, { examples, f1, needs_more }]) => [labelName(label), number(examples), ...score(f1), needs_more && needsMore()]);
  const start = report.is_afresh === false ? t("It builds on {name}, and keeps all of its labels.", { name: earlierName(model) }) : t("It was trained from scratch, and knows only the sections below.");
  openDialog(modelName(model), [
    paragraph("", start),
    isFresh(model) && paragraph("", comparisonText(model)),
    pairs.length > 0 && [element("h3", {}, t("Stories whose label changed")), paragraph("row", pairs.map(moveButton))],
    crossValidation(report),
    table([t("Section"), t("Examples"), ...(report.tested ? [t("Score (F1)")] : []), ""], rows),
    report.notes.map((note) => paragraph("note", told(note))),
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
  const text = ({ kind, section, size, checked }) => (kind === "sample" ? t("Check the sample") : t("Check {count} for {section}", { count: size - checked, section: written(section) }));
  const moved = shortlistOf("moved");
  const pairs = moves.pairs.slice(0, MOVES_IN_NOTICE).map(moveButton);
  return [...(moved.size ? [open(moved, t("See them"))] : []), ...pairs, ...unfinished.map((shortlist) => open(shortlist, text(shortlist)))];
}

byId("lesson-details").onclick = reporting(() => showReport(currentModel()));
byId("go-back").onclick = reporting(() => useModel(currentModel().report.earlier_model));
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
  const thin = Object.values(model.report.sections).filter(({ needs_more }) => needs_more).length;
  const moved = t("{name} changed the label of {count} of the stories that you had not checked.", { name: written(modelName(model)), count: shortlistOf("moved").size });
  redraw(byId("lesson-text"), [element("span", {}, moved, " ", comparisonText(model), thin > 0 && [" ", t("Sections that need more examples: {count}.", { count: thin })])]);
  redraw(byId("lesson-steps"), nextSteps());
  byId("go-back").hidden = !earlierModel(model);
  redraw(byId("go-back"), [element("span", {}, t("Go back to {name}", { name: earlierName(model) }))]);
});
