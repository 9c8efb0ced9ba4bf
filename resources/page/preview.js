// How one file, or many of one kind, would be read, and the choices that change it.

import { element, number, table, written } from "./dom.js";

const ROLES = { text: "Story", title: "Headline", id: "Id", label: "Labels that you gave" };

function columnChoice(role, preview, choice, onChoice) {
  const setting = `${role}_column`;
  // A file's own labels count as a person's only if the editor says so.
  const current = choice[setting] ?? (role === "label" ? "" : preview.roles[role]);
  const none = { text: ["Choose…", ""], label: ["None", ""] }[role] ?? ["None", "none"];
  const options = [none, ...preview.columns.map((name) => [name, name])];
  const select = element(
    "select",
    { name: `${preview.name} ${role}`, onchange: () => onChoice({ [setting]: select.value || undefined }) },
    options.map(([text, value]) => new Option(text, value, false, value === current)),
  );
  return element("label", {}, `${ROLES[role]} `, select);
}

function splitChoice(preview, choice, onChoice) {
  const [setting, text] = /\.(inp|b01)$/i.test(preview.name) ? ["stories", "Each InPage text box is a story"] : ["lines", "Each line is a story"];
  const box = element("input", { type: "checkbox", name: `${preview.name} ${setting}`, checked: Boolean(choice[setting]) });
  box.onchange = () => onChoice({ [setting]: box.checked });
  return element("label", {}, box, ` ${text}`);
}

function rowsTable(rows) {
  const shown = [
    rows.some(({ title }) => title) && ["Headline", ({ title }) => title],
    ["Story", ({ text }) => text],
    rows.some(({ labels }) => labels?.length) && ["Labels", ({ labels }) => labels.join(", ")],
  ].filter(Boolean);
  const problem = (text) => element("td", { colSpan: shown.length }, element("p", { className: "problem" }, text));
  const cells = (row) => (row.problem ? [problem(row.problem)] : shown.map(([, of]) => written(of(row), "line")));
  const headings = shown.map(([name]) => element("th", { className: name === "Labels" ? "" : "urdu-side" }, name));
  return table(["Id", ...headings], rows.map((row) => [element("span", { className: "line tail muted" }, element("bdi", {}, row.id)), ...cells(row)]));
}

export function previewOf(preview, choice, onChoice) {
  const more = preview.files > 1 ? ` and ${number(preview.files - 1)} more like it` : "";
  const columns = preview.columns.length ? Object.keys(ROLES).map((role) => columnChoice(role, preview, choice, onChoice)) : [];
  const mayBeText = (!columns.length && !/\.(pdf|docx|rtf|html?|eml|mbox)$/i.test(preview.name)) || /\.txt$/i.test(preview.name);
  return element(
    "section",
    { className: "file" },
    element("h3", {}, element("bdi", {}, preview.name), more),
    element("div", { className: "row" }, columns, mayBeText && splitChoice(preview, choice, onChoice)),
    preview.notes.slice(0, 5).map((note) => element("p", { className: "note" }, note)),
    preview.rows.length > 0 && rowsTable(preview.rows),
  );
}
