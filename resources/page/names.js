// How labels, reasons and models are named on the page.

import { dateAndTime, element, own, percent, written } from "./dom.js";
import { inUrdu, isolated, settings, t } from "./language.js";
import { currentModel, state } from "./state.js";

export function urduName(label) {
  const tables = [settings.urdu_names, ...(state.overview?.models.map((model) => model.urdu_names) ?? [])];
  return tables.map((names) => own(names, label)).find(Boolean);
}

export const labelText = (label) => (inUrdu() && urduName(label)) || label;
export const reasonText = (reason) => t(settings.reasons[reason]);
export const needsMore = () => element("span", { className: "chip none" }, t("Needs more examples"));

/** Shows the label's name in the page's language, and then in the other language. */
export function labelName(label) {
  const [first, second] = inUrdu() && urduName(label) ? [urduName(label), label] : [label, urduName(label)];
  return element("span", { className: "name", title: first }, written(first), second && written(second, "translation"));
}

export function chips({ labels, reason }) {
  if (!labels.length) return [element("span", { className: "chip none" }, reasonText(reason))];
  return labels.map((label, place) => Object.assign(written(labelText(label), place ? "chip further" : "chip"), { title: urduName(label) ?? label }));
}

/** Shows each label with both its names. Any `confidence` is shown beside the main label. */
export function fullChips(labels, confidence = null) {
  const sureness = confidence !== null && element("b", { className: "confidence" }, percent(confidence));
  return labels.map((label, place) => element("span", { className: place ? "chip further" : "chip" }, labelName(label), !place && sureness));
}

export function adviceFor(reason) {
  return {
    empty: t("The story has no text. If the file has some, add the file again and choose another column."),
    not_urdu: t("The model reads only Urdu in Urdu script, so it can't sort English or Roman Urdu. You can still give the story a label yourself."),
    reversed_text: t("The letters are in reverse order, which often happens with text from a PDF. Get the story from its original file, or type it again."),
    lost_letters: t("Many letters are missing, which often happens with text from a PDF. Get the story from its original file, or type it again."),
    escaped_text: t("The letters were saved as codes. Export the file again as UTF-8 text."),
    no_known_words: t("The model knows none of these words. The story may be too short. Give it a label yourself, or add more of its text."),
    section_deleted: t("The model's label for this story was deleted. Give it a label yourself, or teach the model again."),
  }[reason];
}

/** Returns the user's own `sections`, and `others`: the model's labels and any other labels in the batch. */
export function offeredLabels() {
  const { sections } = state.overview;
  const others = new Set([...(currentModel()?.labels ?? []), ...Object.keys(state.page.counts.labels)]);
  return { sections, others: [...others].filter((label) => !sections.includes(label)) };
}

export const modelName = ({ name, report }) => (report ? t("My model {number}", { number: name.replace(/\D/g, "") }) : name);

export function aboutModel({ key, made, report }) {
  if (report) return t("{count} examples, {date}", { count: report.examples, date: dateAndTime(made) });
  return made ? dateAndTime(made) : { news: t("5 broad sections"), topics: t("17 newspaper topics") }[key];
}

export const modelOptions = (chosen) => state.overview.models.map((model) => new Option(`${isolated(modelName(model))}: ${aboutModel(model)}`, model.key, false, model.key === chosen));
