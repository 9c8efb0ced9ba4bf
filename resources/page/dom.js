// Text from the user or the server reaches the page only as text nodes, never as markup.

import { inUrdu, t } from "./language.js";

export const byId = (id) => document.getElementById(id);
const parts = (content) => content.flat(Infinity).filter((part) => part || part === 0);
export const fill = (parent, ...content) => parent.replaceChildren(...parts(content));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...parts(children));
  return made;
}

export const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);
export const paragraph = (className, ...content) => element("p", { className }, ...content);
export const number = (count) => count.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const stories = (count) => (count === 1 ? t("1 story") : t("{count} stories", { count }));
export const dateAndTime = (stored) => new Date(stored).toLocaleString(inUrdu() ? "ur-PK" : undefined, { dateStyle: "medium", timeStyle: "short" });
export const separator = () => (inUrdu() ? t(", ") : " · "); // in Urdu, a dot beside a number looks like a zero
export const joined = (items) => items.map((item, place) => [place > 0 && t(", "), item]);
export const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** Returns `lang` and `dir`. A text counts as Urdu if over a third of its letters are in the Arabic script. */
export function scriptOf(text) {
  const opening = text.slice(0, 1000);
  const count = (pattern) => opening.match(pattern)?.length ?? 0;
  return count(/\p{Script=Arabic}/gu) > count(/\p{L}/gu) / 3 ? { lang: "ur", dir: "rtl" } : { lang: "en", dir: "ltr" };
}

export const written = (text, className = "", tag = "bdi") => element(tag, { className, ...scriptOf(text) }, text);

/** Shows an id on one line. A long path is cut at its start, since its end matters most. Urdu is cut at its end. */
export function idLine(id) {
  const line = scriptOf(id).lang === "ur" ? written(id, "line") : element("span", { className: "line tail", lang: "en" }, element("bdi", {}, id));
  return Object.assign(line, { title: id });
}

export function bar(share) {
  const made = element("div", { className: "bar" });
  made.style.setProperty("--share", percent(share));
  return made;
}

export function table(headings, rows) {
  const cell = (content) => (content?.tagName === "TD" ? content : element("td", {}, content));
  const head = element("tr", {}, headings.map((text) => (text.tagName ? text : element("th", {}, text))));
  return element("table", {}, headings.length > 0 && head, rows.map((cells) => element("tr", {}, cells.map(cell))));
}

/**
 * Updates the children of `parent`. It keeps an old child if `isSame` says that the new one is the same, because
 * Nastaliq is slow to lay out, and a click on a replaced element is lost. The focus moves to the new element that
 * has the same `name`.
 */
export function redraw(parent, children, isSame = (old, child) => old.isEqualNode(child)) {
  const focused = parent.contains(document.activeElement) && document.activeElement.name;
  children.forEach((child, place) => {
    const old = parent.children[place];
    if (!old) parent.append(child);
    else if (!isSame(old, child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
  if (focused) [...parent.querySelectorAll("[name]")].find(({ name }) => name === focused)?.focus({ preventScroll: true });
}

/** Shows the message. If a dialog is open, it goes there, because the page behind the dialog can't be read. */
export function showError(message) {
  const inDialog = document.querySelector("dialog[open] .dialog-problem");
  if (inDialog) Object.assign(inDialog, { textContent: message, hidden: !message });
  if (inDialog && message) return;
  byId("error-text").textContent = message;
  byId("error").hidden = !message;
}

/** Hides the message, if it is still the one that is shown. */
export function withdrawError(message) {
  if (byId("error-text").textContent === message) byId("error").hidden = true;
}

/** Wraps an event handler, so that any error in it is shown to the user. */
export const reporting = (work) => async (...given) => {
  try {
    await work(...given);
  } catch (error) {
    showError(error.message);
  }
};

/** Moves the focus to the stories, so that Enter accepts a story, and doesn't press a button again. */
export function focusStories() {
  const storyFillsScreen = byId("close-story").offsetParent !== null;
  byId(storyFillsScreen ? "story" : "rows-box").focus({ preventScroll: true });
}

/** `action` has a `text` and a `run`, which may throw to keep the dialog open, or open another in its place. */
export function openDialog(title, body, action) {
  const dialog = byId("dialog");
  const submit = action && element("button", { className: action.isFinal ? "primary final" : "primary" }, action.text);
  const close = button(action ? t("Cancel") : t("Close"), () => dialog.close());
  const form = element(
    "form",
    {},
    element("h2", { id: "dialog-title" }, title),
    element("div", { className: "dialog-body" }, body),
    element("p", { className: "problem dialog-problem", role: "alert", hidden: true }),
    element("div", { className: "row actions" }, close, submit),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await action.run();
      if (form.isConnected) {
        dialog.close();
        focusStories();
      }
    } catch (error) {
      showError(error.message);
    }
    submit.disabled = false;
  };
  dialog.replaceChildren(form);
  if (!dialog.open) dialog.showModal();
  (form.querySelector("input[type=text], input[type=radio]:checked") ?? (submit && !action.isFinal ? submit : close)).focus();
}
