"""The ready taggers `tags` and `places`: their data, their settings and their cards."""

import csv
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from ready_cards import METHOD, Corpus, precision_table, terms_section
from ready_rows import HELD_OUT_FIELD, MODEL_WRITTEN, PROVENANCE, TEST_SET, opening_of, with_openings

import urdutc
from urdutc import Document, Model
from urdutc.bundled import bundled
from urdutc.documents import relabelled
from urdutc.labels import NO_LABEL, Label, Vocabulary
from urdutc.model.card import markdown_table
from urdutc.training.recipe import Recipe
from urdutc.training.trainer import train_documents

# No hints, since they come from these models. The openings take the place of title rows.
_SETTINGS = {"preset": "tags", "topic_hints": False, "title_rows": False}
RECIPES = {
    "tags": Recipe.of(_SETTINGS),
    "places": Recipe.of(_SETTINGS | {"features": 40_000, "concentration": 0.6, "balance": 0}),
}
# Express and Makhzan stay in. They are most of the short texts and most of the long ones, and a tagger that has seen
# neither gives such texts other margins than the final one does.
_HELD_OUT = (("hook-and-bait", "tagged-2017", "voa-2016"), ("urdupoint-2021", "news-2024"))
_KEYWORD_COPIES = 2
_FEWEST_TEST_ROWS = 5
_ARTICLE_WORDS = 150
NAMES = {"tags": "urdutc's ready tagger for 127 news subjects", "places": "urdutc's ready tagger for 9 places"}
FAILURES = {
    "tags": """\
- Some subjects have no tag: minor sports, storms and heat, blasphemy, smuggling, espionage, disability and
  national days.
- A few tags are narrower or wider than their IPTC concept. `gold` has the code of "metal", `pilgrimage` that of
  "religious ritual", `epidemic` is Covid-19 only, and `wrestling` includes kabaddi. The codes and their names are
  IPTC's (Media Topics of 2023-10-24, CC BY 4.0). "Part of" is the top-level topic under which IPTC files the concept.
- A rare tag's precision and recall rest on a few test items, or on none.""",
    "places": """\
- IPTC Media Topics has no codes for places, so these labels have none.
- Most training rows are from Pakistani outlets. A local story that names no country tends to get `pakistan`.
- Advice, general science, gadgets, verse and doctrine have no place.""",
}
_SHARED_FAILURES = """
- The news is from 2012-24. Names rise and fall, so accuracy will drift.
- Roman Urdu is declined. Punjabi and Saraiki in the Arabic script aren't checked for, and may get labels."""


def _table(name: str) -> list[dict[str, str]]:
    with bundled("corpora", f"topics/{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def vocabulary(kind: str) -> Vocabulary:
    written = [
        Label(row["label"], row["urdu_name"], meaning=row.get("covers")) for row in _table(f"model-written-{kind}")
    ]
    iptc = _table("tags") if kind == "tags" else []
    return Vocabulary(
        written + [Label(row["tag"], None, row["iptc_code"], row["iptc_topic"], row["covers"]) for row in iptc]
    )


def keywords(kind: str) -> list[Document]:
    """One to a document, with every label that lists it."""
    labels: dict[str, list[str]] = {}
    for row in _table(f"model-written-{kind}"):
        for keyword in row["keywords"].split("، "):
            labels.setdefault(keyword, []).append(row["label"])
    return [Document(keyword, keyword, meta=MODEL_WRITTEN, labels=own) for keyword, own in labels.items()]


def _mentions(model: Model, test: Sequence[Document], kind: str) -> str:
    """The labels describe an article's opening. So a label that only the rest of it brings is mostly a mention."""
    articles = [document for document in test if len(document.full_text.split()) >= _ARTICLE_WORDS]
    rows = []
    for name, documents in (("The whole article", articles), ("Its opening alone", list(map(opening_of, articles)))):
        given = [set(prediction.labels) for prediction in model.predict(d.full_text for d in documents)]
        right = sum(len(labels.intersection(d.labels)) for labels, d in zip(given, documents, strict=True))
        count, wanted = sum(map(len, given)), sum(len(document.labels) for document in documents)
        rows.append([name, f"{count / len(documents):.2f}", f"{right / count:.1%}", f"{right / wanted:.1%}"])
    words, predictions = keywords(kind), model.predict(article.full_text for article in articles)
    outcomes = Counter(
        label in prediction.labels
        for article, prediction in zip(articles, predictions, strict=True)
        for label in {label for word in words if f" {word.text} " in article.full_text for label in word.labels}
        if label not in article.labels
    )
    return "\n\n".join(
        [
            f"The test set has {len(articles)} articles of {_ARTICLE_WORDS} words or more. "
            f"In {outcomes.total():,} cases, an article has a keyword of a label\nthat it should not get. "
            f"The model gives that label in {outcomes[True] / outcomes.total():.1%} of them.",
            markdown_table(["It reads", "Labels per article", "Precision", "Recall"], rows),
        ]
    )


def build(kind: str, corpus: Callable[[str], Corpus], say: Callable[[str], None]) -> Model:
    training, written = corpus("topics-train"), keywords(kind) * _KEYWORD_COPIES
    rows = [relabelled(document, document.meta[kind] or [NO_LABEL]) for document in training.documents]
    model = train_documents(with_openings(rows, _HELD_OUT) + written, RECIPES[kind], None, say, True, HELD_OUT_FIELD)

    test = [replace(document, labels=document.meta[kind]) for document in corpus("topics-test").documents]
    found = urdutc.evaluate(model, test)
    tested = {label: scores for label, scores in found.per_class.items() if scores["support"]}
    common = [scores["f1"] for scores in tested.values() if scores["support"] >= _FEWEST_TEST_ROWS]
    figures = [
        ["Micro-F1", f"{found.micro_f1:.1%}", "{:.1%} to {:.1%}".format(*found.intervals["micro_f1"])],
        [
            f"Macro-F1, over the {len(common)} labels with {_FEWEST_TEST_ROWS} test items or more",
            f"{np.mean(common):.1%}",
            "",
        ],
        ["Calibration error, of probabilities over 0.1", f"{found.calibration_error:.3f}", ""],
    ]
    data = (
        f"The recipe `topics-train`, with the opening of each long text as a further row, and {len(keywords(kind)):,}\n"
        f"model-written keywords from corpora/topics/model-written-{kind}.tsv, which count twice."
    )
    del model.card["held_out_f1"]  # the test set's figures take its place
    model.card |= vocabulary(kind).to_card() | {
        "name": NAMES[kind],
        "summary": f"{model.card['summary']}\n\n{PROVENANCE}",
        **{name: {label: round(tested[label][name], 4) for label in tested} for name in ("precision", "recall")},
        "test_items": {label: found.per_class[label]["support"] for label in model.labels},
        "sections": {
            "Accuracy": "\n\n".join(
                [
                    f"{TEST_SET}\n{METHOD}",
                    markdown_table(["Measure", "Value", "95% interval"], figures),
                    precision_table(found),
                ]
            ),
            "Whole articles": _mentions(model, test, kind),
            "Known failures": FAILURES[kind] + _SHARED_FAILURES,
            "Data and terms": terms_section(data, training.documents, training),
        },
    }
    return model
