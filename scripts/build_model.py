"""Rebuild the ready model and its card from the `pool` recipe.

The transfer set is only measured. Without it, the model is the same and its card has no such figures.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from urdutc import Document, Model, read_corpus
from urdutc.atomic import write_text
from urdutc.bundled import bundled
from urdutc.collect.download import locator
from urdutc.corpus.building import build_corpus
from urdutc.corpus.recipes import load_recipe
from urdutc.experiments.metrics import averages, calibration_error, confusion_matrix
from urdutc.model.card import markdown_table, render_card
from urdutc.training.recipe import Recipe
from urdutc.training.trainer import train_documents

RECIPE = Recipe(
    classifier="svm",
    scorer="ig",
    features=60_000,
    stem=True,
    pairs=True,
    drop_numbers=True,
    concentration=0.75,
    title_rows=True,
    balance=0.5,
    class_weights={"politics": 1.5, "other": 4.0},
    cost=0.25,
    intercept=False,
)
SOURCE_FIELD = "collection"
FOUR = ["politics", "commerce", "sports", "entertainment"]
MEANINGS = {
    "politics": "Politics and public affairs, at home and abroad, with war, crime and courts. No source has a "
    "narrower section.",
    "commerce": "Business, markets, trade, tax and the economy",
    "sports": "Sport, mostly cricket",
    "entertainment": "Film, television, music and celebrities",
    "other": "Science, technology and health. It doesn't mean none of the above.",
}
FAILURES = """\
- Every Urdu text gets one of the five labels. Weather, religion, recipes or fiction get one too, and
  `--min-confidence` can't be relied on to catch them.
- The commonest error is between `politics` and `commerce`. Government news about the economy belongs to both.
- The labels are publishers' sections, which are not topics: a cricketer's wedding may be either of two.
- Nine tenths of the training rows are Express headlines from 2012-18. Names rise and fall, so accuracy will drift.
- Roman Urdu is declined. Punjabi and Saraiki in the Arabic script aren't checked for, and may get a label."""
RESAMPLES = 2000


def say(message: str) -> None:
    print(message, file=sys.stderr)


def outcomes(model: Model, documents: list[Document], labels: list[str] | None) -> tuple[np.ndarray, ...]:
    """True and predicted label numbers, a declined text being one past the last, and confidences."""
    kept = [document for document in documents if document.label in (labels or model.labels)]
    predictions = model.predict([document.full_text for document in kept], labels)
    number = [*model.labels, None].index
    truth, predicted = ([number(item.label) for item in items] for items in (kept, predictions))
    return np.array(truth), np.array(predicted), np.array([prediction.confidence for prediction in predictions])


def measure(model: Model, transfer: list[Document]) -> str:
    other, size = model.labels.index("other"), len(model.labels) + 1
    titles = [replace(document, text="") for document in transfer if document.title]
    articles, headlines = outcomes(model, transfer, FOUR), outcomes(model, titles, FOUR)
    all_five = outcomes(model, transfer, None)

    def macro_f1(truth: np.ndarray, predicted: np.ndarray, _: np.ndarray) -> float:
        return averages(confusion_matrix(truth, predicted, size))["macro_f1"]

    def error(truth: np.ndarray, predicted: np.ndarray, confidence: np.ndarray) -> float:
        return calibration_error(confidence, truth == predicted)

    figures = [
        ("Macro-F1, articles, four labels", articles, macro_f1, ".1%"),
        ("Macro-F1, titles alone, four labels", headlines, macro_f1, ".1%"),
        ("Macro-F1, articles, five labels", all_five, macro_f1, ".1%"),
        ("`other` found", all_five, lambda t, p, _: np.mean(p[t == other] == other), ".1%"),
        ("The rest wrongly called `other`", all_five, lambda t, p, _: np.mean(p[t != other] == other), ".1%"),
        ("Calibration error, articles", articles, error, ".3f"),
        ("Calibration error, titles", headlines, error, ".3f"),
    ]
    rows = []
    for name, data, score, style in figures:
        draws = np.random.RandomState(0).randint(len(data[0]), size=(RESAMPLES, len(data[0])))
        low, high = np.quantile([score(*(column[draw] for column in data)) for draw in draws], [0.025, 0.975])
        rows.append([name, f"{score(*data):{style}}", f"{low:{style}} to {high:{style}}", f"{len(data[0]):,}"])
    coverage = [
        [least]
        + [
            f"{share:.1%}"
            for truth, predicted, confidence in (all_five, outcomes(model, titles, None))
            for share in (np.mean(confidence >= least), np.mean((truth == predicted)[confidence >= least]))
        ]
        for least in (0, 0.5, 0.7, 0.8, 0.9, 0.95)
    ]
    sizes = ", ".join(f"{label} {count}" for label, count in Counter(d.label for d in transfer).most_common())
    return "\n\n".join(
        [
            f"Measured on the transfer set: {len(transfer):,} articles from other years and mostly other outlets\n"
            f"({sizes}), never trained on. It is COUNTER (Sharjeel et\n"
            "al.) and the real articles of Bend the Truth (Amjad et al.), with their labels mapped to ours. Intervals\n"
            f"are from {RESAMPLES:,} bootstrap samples. Calibration error is over ten equal bins of confidence.",
            markdown_table(["Measure", "Value", "95% interval", "Documents"], rows),
            "Accuracy against coverage, choosing among all five labels:",
            markdown_table(["--min-confidence", "Articles kept", "Accuracy", "Titles kept", "Accuracy"], coverage),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="folder", type=Path, help="take the pool's sources from here, not from GitHub")
    parser.add_argument("--transfer", type=Path, help="a labelled corpus to measure the model on")
    parser.add_argument("--out", type=Path, default=bundled("resources"), help="the folder to write to")
    arguments = parser.parse_args()
    locate = locator(arguments.folder, say)
    documents, manifest = build_corpus(load_recipe("pool"), locate, say)
    model = train_documents(documents, RECIPE, SOURCE_FIELD, say)

    sources = [
        [f"{source['repository']} {source['commit'][:7]}", f"{source['documents']:,}", source["terms"]]
        for source in manifest["sources"]
    ]
    sections = {"Accuracy": measure(model, read_corpus(arguments.transfer))} if arguments.transfer else {}
    sections["Known failures"] = FAILURES
    sections["Data and terms"] = "\n\n".join(
        [
            f"{manifest['description']}\nThe model holds weights for words and word pairs, and none of the articles. "
            "Its word frequencies come from\nthe Makhzan corpus (MIT licence).",
            markdown_table(["GitHub repository and commit", "Documents", "Terms"], sources),
        ]
    )
    model.card |= {"name": "urdutc's ready model for Urdu news", "meanings": MEANINGS, "sections": sections}
    model.save(arguments.out / "news.urdutc")
    write_text(arguments.out / "model-card.md", render_card(model.card))
    print(render_card(model.card))


if __name__ == "__main__":
    main()
