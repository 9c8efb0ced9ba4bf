// The page in English or in Urdu. texts.json maps each English text to its Urdu translation.

export const settings = JSON.parse(document.body.dataset.settings);
const URDU = new Map(Object.entries(settings.urdu_texts));
const PLACEHOLDER = /\{(\w+)\}/;
const ATTRIBUTES = ["placeholder", "aria-label", "data-drop"];

export const inUrdu = () => document.documentElement.lang === "ur";

/** Returns the text in the page's language: a string or, if any value is an element, a list of parts. */
export function t(english, values = {}) {
  const text = (inUrdu() && URDU.get(english)) || english;
  const shown = (value) => (typeof value === "number" ? value.toLocaleString("en") : value);
  const parts = text.split(PLACEHOLDER).map((part, place) => (place % 2 ? shown(values[part]) : part));
  return parts.every((part) => typeof part === "string") ? parts.join("") : parts;
}

const patternOf = (english) => english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+?)");
const PATTERNS = [...URDU.keys()]
  .filter((english) => PLACEHOLDER.test(english))
  .sort((a, b) => b.length - a.length)
  .map((english) => [english, new RegExp(`^${patternOf(english)}$`, "s")]);
export const isolated = (text) => `\u2068${text}\u2069`;

function toldSentence(sentence) {
  if (URDU.has(sentence)) return URDU.get(sentence);
  for (const [english, pattern] of PATTERNS) {
    const values = pattern.exec(sentence)?.groups;
    if (values) return t(english, Object.fromEntries(Object.entries(values).map(([name, value]) => [name, isolated(value)])));
  }
  return isolated(sentence);
}

/** Translates a message from the server, sentence by sentence. A sentence that isn't in the table stays in English. */
export const told = (message) => (inUrdu() ? message.split(/(?<=\.) (?=[A-Z]|urdutc)/).map(toldSentence).join(" ") : message);

/** For each text in the page's HTML, returns a function that rewrites it in the current language. */
function fixedTexts() {
  const writers = [];
  for (const element of document.querySelectorAll("title, body, body *:not([translate=no])")) {
    for (const node of element.childNodes) {
      const english = node.nodeType === Node.TEXT_NODE && node.data.trim();
      const { data } = node;
      if (english) writers.push(() => (node.data = data.replace(english, t(english))));
    }
    for (const name of ATTRIBUTES) {
      const english = element.getAttribute(name);
      if (english) writers.push(() => element.setAttribute(name, t(english)));
    }
  }
  return writers;
}

const writers = fixedTexts();

export function setLanguage(language) {
  Object.assign(document.documentElement, language === "ur" ? { lang: "ur", dir: "rtl" } : { lang: "en", dir: "ltr" });
  Object.assign(document.getElementById("language"), inUrdu() ? { textContent: "English", lang: "en" } : { textContent: "اردو", lang: "ur" });
  writers.forEach((write) => write());
}
