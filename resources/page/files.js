// Listing the files that the user dropped or chose, with their paths, and uploading them.

import { send } from "./api.js";
import { settings, t } from "./language.js";

const FILES_AT_ONCE = 400;

export const chosenFiles = (input) => [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** Call this during the drop event. The browser removes the items afterwards. */
export async function droppedFiles({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await walk(entry, found);
    else found.push({ path: file.name, file });
  }
  return found;
}

async function walk(entry, found) {
  const promised = (owner, method) => new Promise((resolve, reject) => owner[method](resolve, reject));
  if (entry.isFile) return found.push({ path: entry.fullPath.slice(1), file: await promised(entry, "file") });
  const reader = entry.createReader();
  for (let part; (part = await promised(reader, "readEntries")).length; ) {
    await Promise.all(part.map((child) => walk(child, found)));
  }
}

export async function sendFiles(upload, files, signal, onProgress) {
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  const { bytes, files: most } = settings.limits;
  if (!files.length) throw new Error(t("There is no file in that folder."));
  if (total > bytes || files.length > most) {
    throw new Error(t("A batch can't have over {files} files or {size} GB. Import the files as several batches.", { files: most, size: bytes / 2 ** 30 }));
  }
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  files.sort((a, b) => inOrder(a.path, b.path));
  for (let start = 0, sent = 0; start < files.length && !signal.aborted; start += FILES_AT_ONCE) {
    const part = files.slice(start, start + FILES_AT_ONCE);
    const listing = `${JSON.stringify(part.map(({ path, file }) => [path, file.size]))}\n`;
    const body = new Blob([listing, ...part.map(({ file }) => file)]);
    await send(`/uploads/${upload}/files`, body, signal, (loaded) => onProgress((sent + loaded) / (total || 1)));
    sent += part.reduce((sum, { file }) => sum + file.size, 0);
  }
}
