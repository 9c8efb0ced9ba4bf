"""The ready model `topics`: its data, its settings and its card."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from ready_cards import METHOD, Corpus, Outcomes, coverage_table, figure_table, precision_table, terms_section
from ready_rows import HELD_OUT_FIELD, MODEL_WRITTEN, PROVENANCE, TEST_SET, with_openings
from ready_tags import keywords

import urdutc
from urdutc import Document, Model
from urdutc.bundled import bundled
from urdutc.documents import relabelled
from urdutc.labels import Label, Vocabulary
from urdutc.training.recipe import Recipe
from urdutc.training.trainer import train_documents

# Rare topics were over-sampled in the training rows. These weights go some way back to the mix of the unlabelled news.
_TOWARD_A_NEWSPAPER = {"politics": 1.3, "health": 1.3, "crime": 1.2, "religion": 0.75}
_TOWARD_A_NEWSPAPER |= dict.fromkeys(["human-interest", "lifestyle", "science", "weather"], 0.8)
_TOWARD_A_NEWSPAPER |= dict.fromkeys(["environment", "labour", "society"], 0.7)
RECIPE = Recipe.of(
    {
        "preset": "news",
        "title_rows": False,
        "vector_weight": 0.6,
        "concentration": 0.3,
        "balance": 0.3,
        "class_weights": _TOWARD_A_NEWSPAPER,
    }
)
_KEYWORD_COPIES = 2
_HELD_OUT = (  # every group has both headlines and articles, so the rest has both too
    ("express-headlines", "voa-2016"),
    ("urdupoint-2021", "news-2024"),
    ("hook-and-bait", "makhzan", "tagged-2017"),
)
_MOSTLY = 0.6

# label: the first two digits of its IPTC code, its Urdu name, and what it covers
TOPICS = {
    "arts": (1, "فنون و ثقافت", "Film, TV, music, books, verse, heritage and the media"),
    "crime": (2, "جرم و انصاف", "Crime, police, courts, prisons and corruption cases"),
    "disaster": (3, "حادثات و آفات", "Accidents, fires, floods, earthquakes and rescue"),
    "economy": (4, "معیشت و کاروبار", "Business, prices, tax, farming, energy and transport"),
    "education": (5, "تعلیم", "Schools, universities, exams and teachers"),
    "environment": (6, "ماحولیات", "Climate, pollution, forests, wildlife and waste"),
    "health": (7, "صحت", "Disease, hospitals, medicines and epidemics"),
    "human-interest": (8, "انسانی دلچسپی", "Private lives of the famous, ceremonies and oddities"),
    "labour": (9, "محنت و روزگار", "Jobs, pay, pensions, unions and strikes"),
    "lifestyle": (10, "طرز زندگی", "Food, fashion, travel, hobbies and horoscopes"),
    "politics": (11, "سیاست", "Governments, parties, elections and diplomacy"),
    "religion": (12, "مذہب", "Belief, worship, festivals and pilgrimage"),
    "science": (13, "سائنس و ٹیکنالوجی", "Research, space, computing and gadgets"),
    "society": (14, "معاشرہ", "Rights, minorities, migration, welfare and civic problems"),
    "sport": (15, "کھیل", "Every sport, with its players and boards"),
    "conflict": (16, "جنگ و تنازعات", "War, terrorism, riots, coups and peace talks"),
    "weather": (17, "موسم", "Forecasts, rain, heat, fog and snow"),
}
FAILURES = """\
- The topics of the lowest F1 above are the vaguest, and are confused with their neighbours most.
- Most training rows are headlines, and a long text was labelled by its opening. A column that wanders gets the topic
  of most of its words.
- Verse, horoscopes, recipes and classified adverts are known from a few dozen model-written examples each, and
  haven't been measured on real ones. An advert gets the topic of what it offers.
- The news is from 2012-24, and mostly Pakistani. Names rise and fall, so accuracy will drift.
- Roman Urdu is declined. Punjabi and Saraiki in the Arabic script aren't checked for, and may get a label."""


def model_written() -> list[Document]:
    """Examples of what the news lacks, and each topic's keywords, one to a document."""
    documents = []
    for row in urdutc.read_corpus(bundled("corpora", "topics/model-written.tsv")):
        texts = row.text.split("، ") * _KEYWORD_COPIES if row.meta["kind"] == "keywords" else [row.text]
        documents += [replace(row, text=text, meta=MODEL_WRITTEN) for text in texts]
    return documents


def keywords_of_tags(documents: list[Document]) -> list[Document]:
    """A tag's keywords become examples of a topic, if most of that tag's documents have it as their main one."""
    topics_of: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for tag in document.meta["tags"]:
            topics_of[tag][document.labels[0]] += 1
    examples = []
    for keyword in keywords("tags"):
        [(topic, count)] = topics_of[keyword.labels[0]].most_common(1)
        if count > _MOSTLY * topics_of[keyword.labels[0]].total():
            examples.append(relabelled(keyword, [topic]))
    return examples


def build(corpus: Callable[[str], Corpus], say: Callable[[str], None]) -> Model:
    training, written = corpus("topics-train"), model_written()
    rows = with_openings(training.documents, _HELD_OUT) + keywords_of_tags(training.documents) + written
    model = train_documents(rows, RECIPE, None, say, False, HELD_OUT_FIELD)

    test = corpus("topics-test").documents
    outcomes = Outcomes.of(model, test)
    figures = [
        ("Main topic right", outcomes, Outcomes.accuracy),
        ("Macro-F1, main topic", outcomes, Outcomes.macro_f1),
        ("Micro-F1, sets of topics", outcomes, Outcomes.set_micro_f1),
        ("Calibration error", outcomes, Outcomes.calibration_error),
    ]
    found = urdutc.evaluate(model, test)
    predictions = zip(model.predict(document.full_text for document in test), test, strict=True)
    further = [label in document.labels for prediction, document in predictions for label in prediction.labels[1:]]
    about_further = (
        "**A second topic is much less reliable than the main one.** "
        f"Of the {len(further):,} further topics that it gives here,\n"
        f"{np.mean(further):.0%} are among the item's topics. `--precision` keeps only the sure ones."
    )
    data = (
        "The recipe `topics-train`, with the opening of each long text as a further row.\n"
        f"It also has {len(written):,} model-written rows from corpora/topics/model-written.tsv:\n"
        "verse, horoscopes, recipes, adverts and notices, and each topic's keywords, which count twice.\n"
        "The tags' keywords are examples too, where a tag mostly goes with one topic."
    )
    del model.card["held_out_f1"]  # the test set's takes its place
    labels = [
        Label(name, urdu, f"medtop:{code:02}000000", meaning=meaning) for name, (code, urdu, meaning) in TOPICS.items()
    ]
    model.card |= Vocabulary(labels).to_card() | {
        "name": "urdutc's ready model for the 17 IPTC topics",
        "summary": f"{model.card['summary']}\n\n{PROVENANCE}",
        "f1": {label: round(scores["f1"], 4) for label, scores in found.per_class.items()},
        "sections": {
            "Accuracy": "\n\n".join(
                [
                    f"{TEST_SET}\n{METHOD}",
                    figure_table(figures),
                    about_further,
                    precision_table(found),
                    coverage_table({"Items": outcomes}),
                ]
            ),
            "Known failures": FAILURES,
            "Data and terms": terms_section(data, training.documents, training),
        },
    }
    return model
