// The preview of one group of similar files or tables: how many stories each has, and the choices for reading them.

import { element, idLine, joined, paragraph, stories, table, written } from "./dom.js";
import { t, told } from "./language.js";
import { labelText } from "./names.js";

function columnChoice(role, layout, choice, onChoice) {
  const setting = `${role}_column`;
  const names = { text: t("Story"), title: t("Headline"), id: t("Id"), label: t("Labels that you gave") };
  // A file's own labels count as a person's only if the editor says so, or if the desk exported them.
  const current = choice[setting] ?? (role === "label" && !layout.export ? "none" : layout.roles[role]);
  const options = [role === "text" ? [t("Choose…"), ""] : [t("None"), "none"], ...layout.columns.map((name) => [name, name])];
  const select = element(
    "select",
    { name: `${layout.parts[0].name} ${role}`, onchange: () => onChoice({ [setting]: select.value || undefined }) },
    options.map(([text, value]) => new Option(text, value, false, value === current)),
  );
  return element("label", {}, names[role], " ", select);
}

function tickChoice(setting, text, layout, choice, onChoice) {
  const box = element("input", { type: "checkbox", name: `${layout.parts[0].name} ${setting}`, checked: Boolean(choice[setting]) });
  box.onchange = () => onChoice({ [setting]: box.checked });
  return element("label", {}, box, " ", text);
}

function readingChoices(layout, ...rest) {
  const { name } = layout.parts[0];
  if (layout.columns.length) return ["text", "title", "id", "label"].map((role) => columnChoice(role, layout, ...rest));
  if (/\.(inp|b01)$/i.test(name)) return tickChoice("stories", t("Each InPage text box is a story"), layout, ...rest);
  return layout.stories > 0 && !/\.(pdf|html?|eml|mbox)$/i.test(name) && tickChoice("lines", t("Each line is a story"), layout, ...rest);
}

function question(setting, text, answers, layout, choice, onChoice) {
  const radio = (value) => element("input", { type: "radio", name: `${layout.key} ${setting}`, value, checked: choice[setting] === value, onchange: () => onChoice({ [setting]: value }) });
  const className = layout.questions.includes(setting) ? "question" : "";
  return element("div", { className }, paragraph("", text), Object.entries(answers).map(([value, answer]) => element("label", { className: "answer" }, radio(value), " ", answer)));
}

function aboutExport(layout, ...rest) {
  const { checked = 0, edited = 0, model = 0, unclear = 0, unrecorded = 0 } = layout.export;
  const columns = { final_label: t("Use the column final_label"), final_labels: t("Use the column final_labels") };
  const authors = { model: t("Count them as the model's labels"), person: t("I have checked them all") };
  return [
    paragraph("returned", t("This file came from the desk. Checked: {checked}. Edited in the file: {edited}. Labelled by the model: {model}.", { checked, edited: edited + unclear, model }), " ", t("The labels of checked and edited rows count as yours. The other rows are sorted again.")),
    unclear > 0 && question("if_unclear", t("In {count} of the rows, the two label columns disagree. Which one did you mean?", { count: unclear }), columns, layout, ...rest),
    unrecorded > 0 && question("if_unrecorded", t("The file has no record of what was exported, so the desk can't tell whether you changed any of the model's {count} labels. Have you checked them?", { count: unrecorded }), authors, layout, ...rest),
  ];
}

function aboutLabels({ new_labels, respelled }) {
  return [
    new_labels.length > 0 && paragraph("note", t("New labels: {labels}", { labels: joined(new_labels.map((label) => written(label))) })),
    respelled.map(([label, name]) => paragraph("muted", t("{label} will be read as your label {name}.", { label: written(label), name: written(name) }))),
  ];
}

function sizes({ stories: count, empty, unreadable }) {
  return [stories(count), empty > 0 && t("{count} with no text", { count: empty }), unreadable > 0 && t("{count} unreadable", { count: unreadable })].filter(Boolean).join(t(", "));
}

function rowsTable(rows) {
  const shown = [
    rows.some(({ title }) => title) && [t("Headline"), ({ title }) => title],
    [t("Story"), ({ text }) => text],
    rows.some(({ labels }) => labels?.length) && [t("Labels"), ({ labels }) => labels.map(labelText).join(t(", "))],
  ].filter(Boolean);
  const headings = shown.map(([name]) => element("th", { className: name === t("Labels") ? "" : "urdu-side" }, name));
  return table([t("Id"), ...headings], rows.map((row) => [idLine(row.id), ...shown.map(([, of]) => written(of(row), "line"))]));
}

export function previewOf(layout, choice, onChoice) {
  const { parts, part_count, rows, questions } = layout;
  const name = element("bdi", {}, parts[0].name);
  const heading = part_count > 1 ? t("{name} and {count} more like it", { name, count: part_count - 1 }) : name;
  const leaveOut = tickChoice("leave_out", t("Leave out"), layout, choice, onChoice);
  const top = element("div", { className: "row heading" }, element("h3", {}, heading), element("b", { className: "size" }, !layout.is_left_out && !questions.includes("text_column") && sizes(layout)), leaveOut);
  if (layout.is_left_out) return element("section", { className: "file" }, top);
  const choices = element("div", { className: "row" }, readingChoices(layout, choice, onChoice));
  if (questions.includes("text_column")) return element("section", { className: "file" }, top, element("div", { className: "question" }, paragraph("", t("Which column has the stories?")), choices));
  const readable = rows.filter(({ problem }) => !problem);
  return element(
    "section",
    { className: "file" },
    top,
    part_count > 1 && element("ul", { className: "parts" }, parts.map((part) => element("li", {}, element("bdi", {}, part.name), ": ", sizes(part))), part_count > parts.length && element("li", {}, "…")),
    choices,
    layout.export && aboutExport(layout, choice, onChoice),
    aboutLabels(layout),
    layout.notes.map((note) => paragraph("note", told(note))),
    readable.length > 0 && rowsTable(readable),
    rows.map(({ problem }) => problem && paragraph("problem", told(problem))),
  );
}
