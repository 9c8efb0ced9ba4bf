// The paste box. It works without the token, using the model that the server was started with.

import { call, post } from "./api.js";
import { byId, fill, paragraph, redraw, reporting, showError } from "./dom.js";
import { fillArticle, legend, scoreRows } from "./explanation.js";
import { t } from "./language.js";
import { adviceFor, fullChips, modelOptions, reasonText } from "./names.js";
import { modelOf, onChange, state } from "./state.js";

let latest = 0;

export function forgetResult() {
  latest += 1;
  byId("result").hidden = byId("busy").hidden = true;
}

async function classify() {
  forgetResult();
  showError("");
  const turn = latest;
  const body = { text: byId("text").value };
  const model = byId("paste-model").value;
  byId("busy").hidden = false;
  try {
    const reply = await (model ? post(`/models/${model}/explain`, body) : call("POST", "api/explain", body));
    if (turn === latest) show(reply, model ? modelOf(model).replaced : []);
  } finally {
    if (turn === latest) byId("busy").hidden = true;
  }
}

/** `replaced` lists the model's labels that have been merged into others. */
function show({ prediction, rival, pieces }, replaced) {
  const nameOf = (label) => replaced.reduce((name, [old, merged]) => (name === old && merged) || name, label);
  const { reason } = prediction;
  const labels = [...new Set(prediction.labels.map(nameOf))];
  const scores = new Map();
  for (const [label, score] of Object.entries(prediction.scores)) scores.set(nameOf(label), Math.max(score, scores.get(nameOf(label)) ?? 0));
  const noLabel = reason ? t("No label: {reason}", { reason: reasonText(reason) }) : t("No label applies");
  fill(byId("label"), labels.length ? fullChips(labels, scores.get(labels[0])) : noLabel);
  fill(byId("advice"), adviceFor(reason) && paragraph("note", adviceFor(reason)));
  fill(byId("scores"), scoreRows(Object.fromEntries(scores), 5));
  fill(byId("legend"), legend(labels[0], nameOf(rival)));
  fillArticle(byId("article"), pieces);
  byId("result").hidden = false;
  byId("label").scrollIntoView({ block: "nearest" });
  if (byId("result").offsetTop > byId("form").offsetTop) byId("result").scrollIntoView({ block: "start" });
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  reporting(classify)();
};
byId("text").oninput = byId("paste-model").onchange = forgetResult;

onChange(() => {
  const select = byId("paste-model");
  const chosen = modelOf(select.value) ? select.value : state.overview.usual_model;
  redraw(select, modelOptions(chosen));
  select.value = chosen;
  byId("paste-model-field").hidden = false;
});
