// The batch as a whole: choosing it, its notes, taking it away, and deleting it.

import { download, post, remove } from "./api.js";
import { button, byId, element, number, openDialog, reporting, stories } from "./dom.js";
import { follow } from "./jobs.js";
import { allSent } from "./saving.js";
import { currentBatch, currentModel, onChange, refresh, state } from "./state.js";

const FORMATS = { xlsx: "Excel workbook (.xlsx)", csv: "CSV", jsonl: "JSON Lines" };
const NOTES_AT_ONCE = 200;

async function followExport(job, name) {
  const file = await follow(job);
  if (file) await download(`/jobs/${job.id}/file`, `${name.replace(/\.\w+$/, "")}-labelled.${file.split(".").at(-1)}`);
}

function offerExport() {
  const [batch, model] = [currentBatch(), currentModel()];
  const radios = Object.keys(FORMATS).map((value, place) => element("input", { type: "radio", name: "format", value, checked: !place }));
  const checkedOnly = element("input", { type: "checkbox" });
  const { tag, place } = state.view;
  const taggedOnly = element("input", { type: "checkbox", checked: true });
  const modelFile = `${model.name.replace(/\.urdutc$/, "").replaceAll(" ", "-")}.urdutc`;
  const body = [
    element("p", { className: "muted" }, "Your own columns, then each story's final labels, the confidence, and whether a person or the model gave them. The tags and places come last."),
    ...radios.map((radio) => element("label", {}, radio, ` ${FORMATS[radio.value]}`)),
    element("label", {}, checkedOnly, " Only the stories that were checked"),
    (tag || place) && element("label", {}, taggedOnly, ` Only the stories with ${[tag, place].filter(Boolean).join(" and ")}`),
    element("p", { className: "row" }, button("Download the model file", reporting(() => download(`/models/${model.key}/file`, modelFile))), element("span", { className: "muted" }, "for urdutc classify --model")),
  ];
  const run = async () => {
    await allSent();
    const wish = { format: radios.find(({ checked }) => checked).value, checked_only: checkedOnly.checked, ...(taggedOnly.checked && { tag, place }) };
    reporting(followExport)(await post(`/batches/${batch.id}/export`, wish), batch.name);
  };
  openDialog("Download", body, { text: "Download the stories", run });
}

function showNotes() {
  const list = element("div");
  const more = button("Show more", () => {
    const shown = list.children.length;
    list.append(...state.notes.slice(shown, shown + NOTES_AT_ONCE).map((note) => element("p", { className: "note" }, note)));
    more.hidden = list.children.length >= state.notes.length;
  });
  more.click();
  openDialog("Notes from reading the files", [list, more]);
}

function offerDeleting() {
  const { id, name, size } = currentBatch();
  const text = [element("bdi", {}, name), ` has ${stories(size)}, ${number(state.page?.counts.checked ?? 0)} of them checked. They can't be brought back. The models stay.`];
  const run = async () => {
    await remove(`/batches/${id}`);
    await refresh();
  };
  openDialog("Delete this batch?", element("p", {}, text), { text: "Delete", run });
}

byId("export").onclick = offerExport;
byId("notes").onclick = showNotes;
byId("delete").onclick = offerDeleting;
byId("batch").onchange = reporting(({ target }) => {
  target.blur();
  return refresh(Number(target.value));
});

onChange(() => {
  const { length } = state.notes;
  Object.assign(byId("notes"), { hidden: !length, textContent: `${number(length)} ${length === 1 ? "note" : "notes"}` });
  byId("export").disabled = byId("teach").disabled = !state.page;
  if (document.activeElement === byId("batch")) return; // its list may be open
  const option = ({ id, name, size }) => new Option(`\u2068${name}\u2069 (${number(size)})`, id, false, id === state.batch);
  byId("batch").replaceChildren(...state.overview.batches.map(option));
});
