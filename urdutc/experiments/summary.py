"""The summary table, which has a row for each setting of a run."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from urdutc.classifiers.catalog import SWEPT
from urdutc.experiments.evidence import Contrast, Evidence
from urdutc.experiments.metrics import averages

_MEANS = ["macro_f1", "micro_f1", "accuracy", "auc", "seconds", "selected", "vocabulary"]
_SHORT_NAMES = {"neighbours": "k", "cost": "C"}


def summarize(results: pd.DataFrame, evidence: Evidence) -> pd.DataFrame:
    """Return each setting's means over the folds, with its score, interval and test from `evidence`.

    The column `method` names the classifier and its parameters. The column `setting` names the whole row.
    """
    keys = [name for name in ("variant", "scorer", "classifier", "features", "weighting", *SWEPT) if name in results]
    folds = results.groupby(np.arange(len(results)) * len(evidence.scores) // len(results))
    summary = folds[keys].first().join(folds[_MEANS].mean())
    summary[["macro_f1_sd", "micro_f1_sd"]] = folds[["macro_f1", "micro_f1"]].std()
    summary["pooled_macro_f1"] = [averages(confusion)["macro_f1"] for confusion in evidence.confusions]
    summary = summary.assign(cost=folds["cost"].first(), **evidence.by_setting())
    varied = summary.groupby("classifier")[["weighting", "cost"]].transform("nunique") > 1
    summary["method"] = [_method(row, list(varied.columns[varied.loc[number]])) for number, row in summary.iterrows()]
    parts = summary[[name for name in ("method", "scorer", "features", "variant") if name in summary]].astype(str)
    summary["setting"] = [", ".join(filter(None, row)) for row in parts.to_numpy()]
    return summary


def _method(row: pd.Series, varied: list[str]) -> str:
    shown = [name for name in SWEPT if row[name] and (name, row[name]) != ("gamma", "0")]
    shown += [name for name in ("weighting", "cost") if name in varied or row[name] == "tuned"]
    return " ".join([row.classifier, *(f"{_SHORT_NAMES.get(name, name)}={row[name]}" for name in shown)])


def best_per_classifier(summary: pd.DataFrame) -> pd.DataFrame:
    """Return each classifier's best row. In a tie, the row with the fewest terms wins, and `ties` counts the others."""
    ranked = summary.assign(rounded=summary.score.round(9))
    ranked["ties"] = ranked.groupby(["classifier", "rounded"]).score.transform("size") - 1
    return ranked.sort_values(["rounded", "selected"], ascending=[False, True], kind="stable").drop_duplicates(
        "classifier"
    )


def vocabulary_warning(summary: pd.DataFrame) -> str | None:
    asked = pd.to_numeric(summary.features, errors="coerce")
    short = summary[(summary.selected < asked) & (summary.scorer != "cfs")]
    if short.empty:
        return None
    counts = ", ".join(f"{count:,}" for count in sorted(set(map(int, short.features))))
    most = short.selected.max()
    return f"A training part has about {most:,.0f} terms to select, so {counts} features means all of them."


def with_set_scores(summary: pd.DataFrame, evidences: Sequence[Evidence]) -> pd.DataFrame:
    for evidence in evidences:
        name, (low, high) = evidence.metric, evidence.intervals()
        summary = summary.assign(**{name: evidence.scores, f"{name}_ci_low": low, f"{name}_ci_high": high})
    return summary


def terms_and_weighting(settings: pd.DataFrame) -> dict[str, str]:
    """Describe how many terms these settings really used, on average over the folds, and their weighting."""
    sizes = settings.selected.dropna().round().astype(int)
    ends = dict.fromkeys([sizes.min(), sizes.max()]) if len(sizes) else {}
    weightings = dict.fromkeys(filter(None, settings.weighting))
    return {"terms": " to ".join(f"{end:,}" for end in ends) or "-", "weighting": ", ".join(weightings) or "-"}


def with_terms_and_weighting(
    verdicts: pd.DataFrame, contrasts: Sequence[Contrast], summary: pd.DataFrame
) -> pd.DataFrame:
    return verdicts.join(pd.DataFrame(terms_and_weighting(summary.loc[[*c.before, *c.after]]) for c in contrasts))
