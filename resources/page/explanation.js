// A story's text with the words that counted, and its likeliest labels.

import { bar, element, percent, scriptOf, written } from "./dom.js";
import { labelName } from "./names.js";

export function scoreRows(scores, most) {
  const likeliest = Object.entries(scores).sort((a, b) => b[1] - a[1]).slice(0, most);
  return likeliest.flatMap(([label, share]) => [labelName(label), bar(share), element("span", {}, percent(share))]);
}

export function legend(label, rival) {
  if (!rival) return [];
  const mark = (className, name) => element("mark", { className }, written(name));
  return ["Words that spoke for ", mark("for", label), " and for the runner-up, ", mark("against", rival)];
}

/** `titleLength` counts code points, as the server does. */
export function fillArticle(article, pieces, titleLength = 0) {
  const strongest = pieces.reduce((most, [, contribution]) => Math.max(most, Math.abs(contribution)), 0);
  const title = element("span", { className: "title" });
  const body = document.createDocumentFragment();
  let position = 0;
  for (const [text, contribution] of pieces) {
    const letters = [...text];
    const inTitle = Math.max(titleLength - position, 0);
    position += letters.length;
    for (const [parent, part] of [[title, letters.slice(0, inTitle)], [body, letters.slice(inTitle)]]) {
      if (part.length) parent.append(contribution ? marked(part.join(""), contribution, strongest) : part.join(""));
    }
  }
  article.replaceChildren(title, body);
  return Object.assign(article, scriptOf(article.textContent));
}

function marked(text, contribution, strongest) {
  const mark = element("mark", { className: contribution > 0 ? "for" : "against", title: contribution.toFixed(3) }, text);
  mark.style.setProperty("--strength", (0.6 * Math.abs(contribution)) / strongest);
  return mark;
}
