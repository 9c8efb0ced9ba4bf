// The paste box. It works without the token, on the model that the server was started with.

import { call, post } from "./api.js";
import { byId, percent, reporting, settings, showError } from "./dom.js";
import { fillArticle, legend, scoreRows } from "./explanation.js";
import { chips, labelName, modelOptions } from "./names.js";
import { onChange, state } from "./state.js";

let latest = 0;

function forgetResult() {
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
    if (turn === latest) show(reply);
  } finally {
    if (turn === latest) byId("busy").hidden = true;
  }
}

function show({ prediction, rival, pieces }) {
  const { label, labels, reason, confidence, scores } = prediction;
  const further = labels.length > 1 ? [" · also ", ...chips({ labels: labels.slice(1) }, true)] : [];
  const heading = label ? [labelName(label), ` · ${percent(confidence)}`, ...further] : [reason ? `No label: ${settings.reasons[reason]}` : "No label applies"];
  byId("label").replaceChildren(...heading);
  byId("scores").replaceChildren(...scoreRows(scores, 5));
  byId("legend").replaceChildren(...legend(label, rival));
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
  if (select.length === state.overview.models.length) return;
  select.replaceChildren(...modelOptions(select.value || state.overview.usual_model));
  byId("paste-model-field").hidden = false;
});
