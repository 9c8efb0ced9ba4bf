// How labels and models are named on the page.

import { element, own, settings, written } from "./dom.js";
import { currentModel, state } from "./state.js";

const READY = { news: "news: 5 broad desks", topics: "topics: 17 newspaper topics" };

export function urduName(label) {
  const tables = [settings.urdu_names, ...(state.overview?.models.map((model) => model.urdu_names) ?? [])];
  return tables.map((names) => own(names, label)).find(Boolean);
}

export const needsMore = () => element("span", { className: "chip none" }, "Needs more examples");

export function labelName(label) {
  const urdu = urduName(label);
  return element("span", { className: "name" }, written(label), urdu && written(urdu, "translation"));
}

export function chips({ labels, reason }, withUrdu = false) {
  if (!labels.length) return [element("span", { className: "chip none" }, settings.reasons[reason])];
  return labels.map((label, place) => {
    const className = place ? "chip further" : "chip";
    if (withUrdu) return element("span", { className }, labelName(label));
    return Object.assign(written(label, className), { title: urduName(label) ?? label });
  });
}

/** One's own sections, and then the model's labels and any others that the batch has. */
export function offeredLabels() {
  const { sections } = state.overview;
  const others = new Set([...(currentModel()?.labels ?? []), ...Object.keys(state.page.counts.labels)]);
  return { sections, others: [...others].filter((label) => !sections.includes(label)) };
}

export function modelOptions(chosen) {
  return state.overview.models.map(({ key, name, made, report }) => {
    const when = made && new Date(made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const text = own(READY, key) ?? (report ? `${name}: ${report.examples} examples, ${when}` : name);
    return new Option(text, key, false, key === chosen);
  });
}
