"""The preset for tweets."""

import json
import zipfile

import pytest

import urdutc
from tests.desk.support import as_csv
from tests.support import run

THINGS = ["فلم", "کتاب", "ٹیم", "چائے", "گاڑی", "کہانی", "تصویر", "دکان"]
TWEETS = [(f"یہ {thing} اچھی ہے", "good") for thing in THINGS] + [
    (f"یہ {thing} اچھی نہیں ہے", "bad") for thing in THINGS
]
TWEETS += [(f"{thing} {emoji}", label) for thing in THINGS for emoji, label in (("😍", "good"), ("😡", "bad"))]
ROMAN = [
    (f"yeh {thing} {words}", label)
    for thing in "film kitab team chai gari kahani tasveer dukan".split()
    for words, label in (("bohat achi hai", "good"), ("bilkul bekar hai", "bad"))
]


def test_negation_emoji_and_roman_urdu_count_also_after_saving(tmp_path):
    texts, labels = zip(*TWEETS, *ROMAN, strict=True)
    urdutc.train(texts, labels, preset="social").save(tmp_path / "m")
    model = urdutc.load(tmp_path / "m")
    new = ["یہ سڑک اچھی ہے", "یہ سڑک اچھی نہیں ہے", "سڑک😡😡", "😍", "road bohot achii", "سڑک bekaar"]
    assert [prediction.label for prediction in model.predict(new)] == ["good", "bad", "bad", "good", "good", "bad"]
    assert model.explain("سڑک 😡").words[0][0] == "😡"
    assert json.loads(zipfile.ZipFile(tmp_path / "m").read("urdutc.json"))["format"] == 3


def test_the_social_tokenizer_keeps_what_the_default_drops():
    text = "Wah!! 👍🏽 #PSL :) نہیں؟"
    assert urdutc.Preprocessor(tokenizer="social", stopwords="none")(text) == "wah ! ! 👍 # psl :) نہیں ؟".split()
    assert urdutc.Preprocessor(stopwords="none")(text) == ["wah", "psl", "نہیں"]


@pytest.mark.parametrize(
    "more", [[], ["--independent", "--preset", "paper", "--classifier", "svm"]], ids=["one", "tagger"]
)
def test_a_reported_score_counts_declined_texts_and_train_points_to_the_preset(tmp_path, more):
    (tmp_path / "a.csv").write_text(as_csv(["text", "label"], *ROMAN), encoding="utf-8")
    said = run("train", tmp_path / "a.csv", "-o", tmp_path / "m", *more).stderr
    assert "set --preset to social" in said and "--preset few" not in said
    assert urdutc.load(tmp_path / "m").card["scores"]["macro_f1"] == 0
    run("train", tmp_path / "a.csv", "-o", tmp_path / "m", *more, "--preset", "social")
    assert urdutc.load(tmp_path / "m").card["scores"]["macro_f1"] == 1
