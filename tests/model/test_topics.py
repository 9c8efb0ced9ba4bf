import csv

import pytest
import spacy

import urdutc
from tests.support import ROOT, SAMPLE, json_rows, run, shared
from urdutc.model.card import render_card

# None of these is among the model's own written examples.
STORIES = [
    ("religion", "رمضان میں روزے کی فضیلت اور تراویح کے احکام پر علما کا بیان"),
    ("crime", "پولیس نے ڈکیتی کے تین ملزموں کو گرفتار کر لیا"),
    ("education", "میٹرک کے امتحانات اگلے ماہ شروع ہوں گے، اسکولوں کو ہدایات جاری"),
    ("weather", "کل شہر میں تیز بارش اور سرد ہواؤں کی پیش گوئی"),
    ("arts", "تری یاد میں ہم نے کاٹی ہے رات / ستاروں سے کرتے رہے دل کی بات"),
    ("lifestyle", "برج اسد والوں کے لیے یہ ہفتہ اچھا ہے، خوشی کی خبر ملے گی"),
    ("lifestyle", "پیاز کو تیل میں بھون کر قیمہ اور نمک ڈالیں اور دس منٹ پکائیں"),
    ("economy", "پانچ مرلے کا گھر برائے فروخت، قیمت مناسب، فوری رابطہ کریں"),
]


@pytest.fixture(scope="module")
def topics():
    return urdutc.load("topics")


def test_a_whole_newspaper(topics):
    assert [p.label for p in topics.predict([text for _, text in STORIES])] == [label for label, _ in STORIES]
    [both] = topics.predict(["اساتذہ کی تنخواہوں میں اضافے کے لیے ہڑتال، اسکول بند"])
    assert set(both.labels) == {"labour", "education"}


def test_it_is_small_and_its_card_says_what_each_topic_is(topics):
    assert (ROOT / "resources/topics.urdutc").stat().st_size <= 5_000_000
    card = render_card(topics.card)
    assert card == (ROOT / "resources/topics-card.md").read_text(encoding="utf-8")
    assert "no person has checked them" in card and topics.card["codes"]["weather"] == "medtop:17000000"
    for key in ("codes", "f1", "meanings", "urdu_names"):
        assert sorted(topics.card[key]) == topics.labels and len(topics.labels) == 17


def test_every_door_gives_the_same_topics(topics):
    texts = [text for _, text in STORIES] * 300
    expected = [p.labels for p in topics.predict(texts)]
    options = ["--model", "topics", "--lines", "--format", "jsonl", "--jobs", 2]
    assert [row["labels"] for row in json_rows(run("classify", *options, stdin="\n".join(texts)).stdout)] == expected
    nlp = spacy.blank("ur")
    nlp.add_pipe("urdutc", config={"model": "topics"})
    assert [doc._.urdutc_labels for doc in nlp.pipe(texts[:8])] == expected[:8]
    assert run("explain", "--model", "topics", SAMPLE / "sports/cricket.txt").stdout.startswith("sport (")


def test_the_written_examples_are_marked(topics):
    with (ROOT / "corpora/topics/model-written.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert {row["origin"] for row in rows} == {"model-written"} and {row["label"] for row in rows} == set(topics.labels)


def test_floor_under_its_figures(topics):
    found = urdutc.evaluate(topics, urdutc.read_corpus(shared("topics/test.jsonl.gz")))
    assert found.documents == 1726 and found.calibration_error <= 0.05
    assert found.accuracy >= 0.79 and found.macro_f1 >= 0.72 and found.set_micro_f1 >= 0.79
    assert all(row["holds"] for row in found.precision)
