// Actions on a whole batch: choosing it, showing its notes, exporting it and deleting it. Also the workspace's backup.

import { FRESH_VIEW } from "./address.js";
import { download, post, remove } from "./api.js";
import { button, byId, dateAndTime, element, joined, openDialog, paragraph, redraw, reporting, separator, stories, written } from "./dom.js";
import { follow } from "./jobs.js";
import { isolated, t, told } from "./language.js";
import { allSent, unsavedWarning } from "./saving.js";
import { currentBatch, currentModel, go, onChange, showBatch, state } from "./state.js";

const NOTES_AT_ONCE = 200;

async function followDownload(job, stem) {
  const file = await follow(job);
  if (file) await download(`/jobs/${job.id}/file`, `${stem}.${file.split(".").at(-1)}`);
}

async function offerExport() {
  await allSent();
  const [batch, model] = [currentBatch(), currentModel()];
  const formats = { xlsx: t("Excel workbook (.xlsx)"), csv: "CSV", jsonl: "JSON Lines" };
  const radios = Object.keys(formats).map((value, place) => element("input", { type: "radio", name: "format", value, checked: !place }));
  const checkedOnly = element("input", { type: "checkbox", name: "checked only" });
  const { tag, place } = state.view;
  const taggedOnly = element("input", { type: "checkbox", checked: true });
  const modelFile = `${model.name.replace(/\.urdutc$/, "").replaceAll(" ", "-")}.urdutc`;
  const body = [
    unsavedWarning(),
    paragraph("muted", t("The file has your own columns, and then each story's labels and who gave them. You can correct the column final_label in Excel, and add the file here again.")),
    radios.map((radio) => element("label", {}, radio, " ", formats[radio.value])),
    element("label", {}, checkedOnly, " ", t("Only the stories that were checked")),
    (tag || place) && element("label", {}, taggedOnly, " ", t("Only the stories with {tags}", { tags: joined([tag, place].filter(Boolean).map((name) => written(name))) })),
    paragraph("row", button(t("Download the model file"), reporting(() => download(`/models/${model.key}/file`, modelFile))), element("span", { className: "muted" }, t("to use on the command line"))),
    model.replaced.some(([, name]) => name) && paragraph("muted", t("The model file still has the sections that you merged. To get a file without them, teach the model again and start from scratch.")),
  ];
  const run = async () => {
    if (checkedOnly.checked && !state.page.counts.checked) throw new Error(t("No story in this batch has been checked, so the file would be empty."));
    const wish = { format: radios.find(({ checked }) => checked).value, checked_only: checkedOnly.checked, ...(taggedOnly.checked && { tag, place }) };
    reporting(followDownload)(await post(`/batches/${batch.id}/export`, wish), `${batch.name.replace(/\.\w+$/, "")}-labelled`);
  };
  openDialog(t("Download"), body, { text: t("Download the stories"), run });
}

async function offerBackup() {
  await allSent();
  const body = [unsavedWarning(), paragraph("", t("The backup is one file, with all your batches, labels, sections and models. To use it, put it in an empty folder under the name workspace.sqlite, and start urdutc serve with that folder as its workspace."))];
  const run = async () => void reporting(followDownload)(await post("/backup"), "workspace");
  openDialog(t("Download a backup"), body, { text: t("Download"), run });
}

function showNotes() {
  const list = element("div");
  const more = button(t("Show more"), () => {
    const shown = list.children.length;
    list.append(...state.notes.slice(shown, shown + NOTES_AT_ONCE).map((note) => paragraph("note", told(note))));
    more.hidden = list.children.length >= state.notes.length;
  });
  more.click();
  openDialog(t("Notes from reading the files"), [list, more]);
}

function offerDeleting() {
  const { id, name, size } = currentBatch();
  const text = t("{name} has {stories}, and {checked} of them are checked. You can't undo this. Your models will be kept.", { name: written(name), stories: stories(size), checked: state.page.counts.checked });
  const run = async () => {
    await remove(`/batches/${id}`);
    await go({ batch: state.overview.batches.find((batch) => batch.id !== id)?.id ?? null, view: { ...FRESH_VIEW }, isNewEntry: false });
  };
  openDialog(t("Delete this batch?"), paragraph("", text), { text: t("Delete"), run, isFinal: true });
}

byId("export").onclick = reporting(offerExport);
byId("backup").onclick = reporting(offerBackup);
byId("notes").onclick = showNotes;
byId("delete").onclick = offerDeleting;
byId("batch").onchange = reporting(({ target }) => showBatch(Number(target.value)));
document.addEventListener("click", ({ target }) => target.closest("#more summary") || byId("more").removeAttribute("open"));

onChange(() => {
  Object.assign(byId("notes"), { hidden: !state.notes.length, textContent: t("Notes: {count}", { count: state.notes.length }) });
  const { batches } = state.overview;
  const text = ({ id, name, size, made }) => {
    const number = batches.some((other) => other.name === name && other.id !== id) ? ` #${id}` : "";
    return [isolated(name + number), stories(size), dateAndTime(made)].join(separator());
  };
  redraw(byId("batch"), batches.map((batch) => new Option(text(batch), batch.id)));
  byId("batch").value = state.wanted?.batch ?? state.batch;
});
