// Shows a story's most likely labels, and its text with highlights for the deciding words and the search matches.

import { bar, element, percent, scriptOf, written } from "./dom.js";
import { t } from "./language.js";
import { labelName, labelText } from "./names.js";

export function scoreRows(scores, most) {
  const highest = Object.entries(scores).sort((a, b) => b[1] - a[1]).slice(0, most);
  return highest.flatMap(([label, share]) => [labelName(label), bar(share), element("span", {}, percent(share))]);
}

export function legend(label, rival) {
  if (!rival || !label || rival === label) return [];
  const mark = (className, name) => element("mark", { className }, written(labelText(name)));
  return t("Words that support {label}, and words that support the second choice, {rival}", { label: mark("for", label), rival: mark("against", rival) });
}

/** `titleLength` and the [start, end] pairs of `hits` count code points, as the server does. */
export function fillArticle(article, pieces, titleLength = 0, hits = []) {
  const strongest = pieces.reduce((most, [, contribution]) => Math.max(most, Math.abs(contribution)), 0);
  const title = element("span", { className: "title" });
  const body = document.createDocumentFragment();
  const hitEdges = hits.flat();
  let position = 0;
  let edgesPassed = 0; // odd inside a hit
  for (const [text, contribution] of pieces) {
    const letters = [...text];
    while (letters.length) {
      while (hitEdges[edgesPassed] <= position) edgesPassed += 1;
      const inTitle = position < titleLength;
      const end = Math.min(hitEdges[edgesPassed] ?? Infinity, inTitle ? titleLength : Infinity);
      const part = letters.splice(0, end - position);
      const weighed = contribution ? marked(part.join(""), contribution, strongest) : part.join("");
      (inTitle ? title : body).append(edgesPassed % 2 ? element("span", { className: "hit" }, weighed) : weighed);
      position += part.length;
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
