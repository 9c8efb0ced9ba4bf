// Text from the user or the server reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);
export const settings = JSON.parse(document.body.dataset.settings);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);
export const paragraph = (className, ...content) => element("p", { className }, ...content);
export const number = (count) => count.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const stories = (count) => `${number(count)} ${count === 1 ? "story" : "stories"}`;
export const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** `lang` and `dir`, by the script of most of the letters. */
export function scriptOf(text) {
  const opening = text.slice(0, 1000);
  const count = (pattern) => opening.match(pattern)?.length ?? 0;
  return count(/\p{Script=Arabic}/gu) > count(/\p{L}/gu) / 3 ? { lang: "ur", dir: "rtl" } : { lang: "en", dir: "ltr" };
}

export const written = (text, className = "", tag = "bdi") => element(tag, { className, ...scriptOf(text) }, text);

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
 * Leaves a child alone if `isSame` says that the new one is like it, since Nastaliq is slow to lay out and a click
 * is lost on a replaced element. It keeps the keyboard's place too: a `name` says which new element is the same one.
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

export function showError(message) {
  byId("error-text").textContent = message;
  byId("error").hidden = !message;
}

/** For an event's handler: whatever goes wrong is shown. */
export const reporting = (work) => async (...given) => {
  try {
    await work(...given);
  } catch (error) {
    showError(error.message);
  }
};

/** `action` has a `text` and a `run`, which may throw to keep the dialog open with its message. */
export function openDialog(title, body, action) {
  const dialog = byId("dialog");
  const problem = element("p", { className: "problem", role: "alert", hidden: true });
  const submit = action && element("button", { className: "primary" }, action.text);
  const form = element(
    "form",
    {},
    element("h2", { id: "dialog-title" }, title),
    element("div", { className: "dialog-body" }, body),
    problem,
    element("div", { className: "row actions" }, button(action ? "Cancel" : "Close", () => dialog.close()), submit),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await action.run();
      if (form.isConnected) dialog.close();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
    submit.disabled = false;
  };
  dialog.replaceChildren(form);
  if (!dialog.open) dialog.showModal();
}
