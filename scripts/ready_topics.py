"""The ready model `topics`: its data, its settings and its card."""

from collections.abc import Callable
from dataclasses import replace

from ready_cards import METHOD, Corpus, Outcomes, coverage_table, figure_table, terms_section

import urdutc
from urdutc import Document, Model
from urdutc.bundled import bundled
from urdutc.training.recipe import Recipe
from urdutc.training.trainer import train_documents

# Rare topics were over-sampled in the training rows. These weights go some way back to the mix of the unlabelled news.
_TOWARD_A_NEWSPAPER = {"politics": 1.3, "health": 1.3, "crime": 1.2, "religion": 0.75}
_TOWARD_A_NEWSPAPER |= dict.fromkeys(["human-interest", "lifestyle", "science", "weather"], 0.8)
_TOWARD_A_NEWSPAPER |= dict.fromkeys(["environment", "labour", "society"], 0.7)
RECIPE = Recipe.of(
    {"preset": "news", "vector_weight": 0.6, "concentration": 0.3, "balance": 0.3, "class_weights": _TOWARD_A_NEWSPAPER}
)
_KEYWORD_COPIES = 2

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
PROVENANCE = """\
**Every label, in training and in the test set alike, was given by a language model, and no person has checked them.**
It read each item's title and opening. So the figures here measure agreement with that model, not with an editor.
The topics' Urdu names are model-written too."""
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
        documents += [replace(row, text=text, meta={"collection": "model-written"}) for text in texts]
    return documents


def build(corpus: Callable[[str], Corpus], say: Callable[[str], None]) -> Model:
    training, written = corpus("topics-train"), model_written()
    model = train_documents(training.documents + written, RECIPE, None, say)

    test = corpus("topics-test").documents
    outcomes = Outcomes.of(model, test)
    figures = [
        ("Main topic right", outcomes, Outcomes.accuracy),
        ("Macro-F1, main topic", outcomes, Outcomes.macro_f1),
        ("Micro-F1, sets of topics", outcomes, Outcomes.set_micro_f1),
        ("Calibration error", outcomes, Outcomes.calibration_error),
    ]
    measured = (
        "Measured on the recipe `topics-test`, from four collections that it wasn't trained on: Ax-to-Grind, UNBD,\n"
        "COUNTER and Bend the Truth. A third of it was picked by keyword, to have some of every topic. The F1 of each\n"
        f"topic above is from it too, and rests on few items for the rare ones.\n{METHOD}"
    )
    data = (
        f"The recipe `topics-train`, and {len(written):,} model-written rows from corpora/topics/model-written.tsv:\n"
        "verse, horoscopes, recipes, adverts and notices, and each topic's keywords, which count twice."
    )
    del model.card["held_out_f1"]  # the test set's takes its place
    model.card |= {
        "name": "urdutc's ready model for the 17 IPTC topics",
        "summary": f"{model.card['summary']}\n\n{PROVENANCE}",
        "codes": {label: f"medtop:{code:02}000000" for label, (code, _, _) in TOPICS.items()},
        "f1": {label: round(scores["f1"], 4) for label, scores in urdutc.evaluate(model, test).per_class.items()},
        "meanings": {label: meaning for label, (_, _, meaning) in TOPICS.items()},
        "urdu_names": {label: name for label, (_, name, _) in TOPICS.items()},
        "sections": {
            "Accuracy": "\n\n".join([measured, figure_table(figures), coverage_table({"Items": outcomes})]),
            "Known failures": FAILURES,
            "Data and terms": terms_section(data, training.documents, training),
        },
    }
    return model
