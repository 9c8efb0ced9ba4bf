"""The ready model `news`: its data, its settings and its card."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from ready_cards import METHOD, Corpus, Outcomes, coverage_table, figure_table, terms_section
from ready_topics import model_written

from urdutc import Document, Model
from urdutc.documents import relabelled
from urdutc.labels import Label, Vocabulary
from urdutc.training.recipe import Recipe
from urdutc.training.trainer import train_documents

RECIPE = Recipe.of({"preset": "news", "class_weights": {"other": 2.0}})
SOURCE_FIELD = "collection"
FOUR = ["politics", "commerce", "sports", "entertainment"]
LABEL_OF_TOPIC = {
    "arts": "entertainment",
    "economy": "commerce",
    "sport": "sports",
    "health": "other",
    "science": "other",
}
LABEL_OF_TOPIC |= dict.fromkeys(["politics", "crime", "conflict"], "politics")
LABELS = {
    "politics": ("سیاست", "Politics and public affairs, at home and abroad, with war, crime and courts"),
    "commerce": ("کاروبار", "Business, markets, trade, tax and the economy"),
    "sports": ("کھیل", "Sport, mostly cricket"),
    "entertainment": ("شوبز", "Film, television, music, books and celebrities"),
    "other": ("سائنس و صحت", "Science, technology and health. It doesn't mean none of the above."),
}
FAILURES = """\
- Every Urdu text gets one of the five labels. Weather, religion, recipes or fiction get one too, and
  `--min-confidence` can't be relied on to catch them. The model `topics` has labels for those.
- The most common error is between `politics` and `commerce`. Government news about the economy belongs to both.
- Most labels are publishers' sections, which are not topics: a cricketer's wedding may be either of two.
- Most training rows are Express headlines from 2012-18. Names rise and fall, so accuracy will drift.
- Roman Urdu is declined. Punjabi and Saraiki in the Arabic script aren't checked for, and may get a label."""


def training_documents(corpus: Callable[[str], Corpus]) -> list[Document]:
    """The pool has little domestic politics, so the topic rows of the sources that it lacks are added."""
    pool = corpus("pool").documents
    in_pool = {document.meta[SOURCE_FIELD] for document in pool}
    added = []
    for document in corpus("topics-train").documents + model_written():
        labels = {LABEL_OF_TOPIC.get(topic, "") for topic in document.labels}
        if document.meta[SOURCE_FIELD] not in in_pool and len(labels) == 1 and "" not in labels:
            added.append(relabelled(document, list(labels)))
    return pool + added


def measure(model: Model, transfer: list[Document], everyday: list[Document]) -> str:
    other = model.labels.index("other")
    titles = [replace(document, text="") for document in transfer if document.title]
    articles, headlines = Outcomes.of(model, transfer, FOUR), Outcomes.of(model, titles, FOUR)
    all_five = Outcomes.of(model, transfer)
    figures = [
        ("Macro-F1, articles, four labels", articles, Outcomes.macro_f1),
        ("Macro-F1, titles alone, four labels", headlines, Outcomes.macro_f1),
        ("Macro-F1, everyday mix, four labels", Outcomes.of(model, everyday, FOUR), Outcomes.macro_f1),
        ("Macro-F1, articles, five labels", all_five, Outcomes.macro_f1),
        ("`other` found", all_five, lambda found: np.mean(found.predicted[found.truth == other] == other)),
        (
            "The rest wrongly called `other`",
            all_five,
            lambda found: np.mean(found.predicted[found.truth != other] == other),
        ),
        ("Calibration error, articles", articles, Outcomes.calibration_error),
        ("Calibration error, titles", headlines, Outcomes.calibration_error),
    ]
    return "\n\n".join(
        [
            f"Articles and titles are the recipe `transfer`: {len(transfer):,} articles from other years and mostly\n"
            "other outlets. It is COUNTER (Sharjeel et al.) and the real articles of Bend the Truth (Amjad et al.),\n"
            "with their labels mapped to ours. The everyday mix is the recipe `everyday`, whose labels are a language\n"
            f"model's. Neither is trained on.\n{METHOD}",
            figure_table(figures),
            "Accuracy against coverage, choosing among all five labels:",
            coverage_table({"Articles": all_five, "Titles": Outcomes.of(model, titles)}),
        ]
    )


def build(corpus: Callable[[str], Corpus], say: Callable[[str], None]) -> Model:
    documents = training_documents(corpus)
    model = train_documents(documents, RECIPE, SOURCE_FIELD, say)
    data = (
        "The recipe `pool`, labelled by its publishers' sections. Added to it are the rows of `topics-train` from\n"
        "UrduPoint, Makhzan and Hook and Bait, and the model-written rows of corpora/topics, where all of a row's\n"
        "topics map to one label here. Those labels are a language model's, unchecked by people."
    )
    labels = Vocabulary(Label(name, urdu, meaning=meaning) for name, (urdu, meaning) in LABELS.items())
    model.card |= labels.to_card() | {
        "name": "urdutc's ready model for Urdu news",
        "sections": {
            "Accuracy": measure(model, corpus("transfer").documents, corpus("everyday").documents),
            "Known failures": FAILURES,
            "Data and terms": terms_section(data, documents, corpus("pool"), corpus("topics-train")),
        },
    }
    return model
