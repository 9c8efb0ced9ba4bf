"""Word vectors, presets, unlabelled rows and corrections."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

import urdutc
from tests.support import COMMERCE, FOUR, SPORTS, invented, run, shared
from urdutc import Document
from urdutc.classifiers.linear import svm
from urdutc.features.word_vectors import WordVectors
from urdutc.files.writing import write_corpus
from urdutc.model.model import parameters_of
from urdutc.training import preparation
from urdutc.training.dataset import Dataset
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart

EXAMPLES = {
    "کرکٹ ٹیم نے میچ جیت لیا": "sport",
    "فٹبال ٹورنامنٹ کا فائنل": "sport",
    "ڈالر کی قیمت میں اضافہ": "money",
    "بینک نے شرح سود بڑھا دی": "money",
    "اسپتال میں مریضوں کا علاج": "health",
    "ڈاکٹر نے دوا تجویز کی": "health",
}
UNSEEN = {"بولر کی وکٹیں": "sport", "برآمدات اور زرمبادلہ": "money", "ذیابیطس اور کینسر": "health"}


@pytest.mark.parametrize("settings", [{"vectors": True}, {"vectors": True, "stem": True}, {"preset": "few"}], ids=str)
def test_words_that_no_example_has_count(settings, tmp_path):
    assert {p.reason for p in urdutc.train(EXAMPLES, EXAMPLES.values()).predict(UNSEEN)} == {"no_known_words"}
    model = urdutc.train(EXAMPLES, EXAMPLES.values(), **settings)
    assert [p.label for p in model.predict(UNSEEN)] == list(UNSEEN.values())
    model.save(tmp_path / "m")
    for copy in (urdutc.load(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert copy.predict(UNSEEN) == model.predict(UNSEEN)
    explanation = model.explain("بولر کی وکٹیں")
    assert explanation.bias + sum(value for _, value in explanation.words) == pytest.approx(explanation.margin)


@pytest.mark.parametrize("settings", [{"preset": "few"}, {"preset": "news"}, {"vectors": True, "weighting": "binary"}])
def test_folding_changes_no_margin(settings):
    recipe, test = Recipe.of(settings).settled(0), np.arange(20, 32)
    dataset = Dataset.build(invented(8), recipe)
    part = TrainingPart(dataset, np.arange(20), recipe)
    space, folded = part.fit_linear(recipe)
    vectors = part.fold_vectors(part.feature_space(recipe), recipe, test)
    assert vectors.test.shape[1] > len(space.columns)
    assert folded.margins(space.term_vectors(dataset, test)) == pytest.approx(svm(vectors).margins(vectors.test))


def test_the_vector_weight_and_the_hints_each_matter():
    def margin(**settings):
        model = urdutc.train(EXAMPLES, EXAMPLES.values(), vectors=True, intercept=False, **settings)
        return model.explain("بولر کی وکٹیں").margin

    assert margin(vector_weight=0) == 0 < margin(vector_weight=0.3) < margin() / 2
    assert margin(topic_hints=True) > margin()


def test_unlabelled_rows_teach_words_that_neither_examples_nor_vectors_have(caplog):
    invented_words = {"ژوژو": SPORTS, "ڈژڈژ": COMMERCE}
    unlabelled = [f"{word} {text} {filler}" for word, text in invented_words.items() for filler in "ابپتٹثجچحخدڈذ"]
    texts, labels = [*EXAMPLES, *unlabelled], [*EXAMPLES.values(), *[None] * len(unlabelled)]
    model = urdutc.train(texts, labels, preset="few")
    assert [p.label for p in model.predict(invented_words)] == ["sport", "money"]
    assert "26 unlabelled" in model.card["summary"] and model.card["data"]["documents"] == 6 and not caplog.text
    without = urdutc.train(texts, labels, preset="few", self_training=False)
    assert [p.reason for p in without.predict(invented_words)] == ["no_known_words"] * 2
    assert "Left out 26 document(s) with no label" in caplog.text


def test_many_unlabelled_rows_are_sampled_and_copies_of_examples_skipped(caplog, monkeypatch):
    monkeypatch.setattr(preparation, "MOST_UNLABELLED", 10)
    texts = [d.text for d in invented(10)]
    model = urdutc.train([*EXAMPLES, *texts], [*EXAMPLES.values(), *[None] * 40], preset="few")
    assert "10 of the 40" in caplog.text and "10 unlabelled" in model.card["summary"]
    model = urdutc.train([*EXAMPLES] * 2, [*EXAMPLES.values(), *[None] * 6], preset="few")
    assert "self_training" not in model.card["recipe"]


def test_options_override_a_preset_and_paper_is_the_default(corpus_file, tmp_path):
    def recipe(*options):
        done = run("train", corpus_file, "-o", tmp_path / "m", *options)
        return urdutc.load(tmp_path / "m").card["recipe"], (tmp_path / "m").read_bytes(), done.stderr

    settings, _, said = recipe("--preset", "news", "--no-pairs", "--cost", 2)
    assert (settings["pairs"], settings["cost"], settings["stem"], settings["vectors"]) == (False, 2, True, True)
    assert "--preset few" not in said and "no effect" not in said
    _, default, said = recipe()
    assert default == recipe("--preset", "paper")[1] and "--preset few" in said.splitlines()[-1]


def test_the_preset_news_is_the_ready_models_settings(ready):
    recipe = Recipe.of({"preset": "news", "class_weights": ready.card["recipe"]["class_weights"]}).settled(10**5)
    assert all(getattr(recipe, name) == value for name, value in ready.card["recipe"].items())


def test_vectors_need_urdu_and_a_classifier_that_takes_them(caplog):
    with pytest.raises(urdutc.SettingError, match="Urdu only"):
        urdutc.train(EXAMPLES, EXAMPLES.values(), vectors=True, language="en")
    model = urdutc.train(EXAMPLES, EXAMPLES.values(), vectors=True, classifier="nb")
    assert "`vectors` has no effect" in caplog.text and len(parameters_of(model).terms) < 30


@pytest.mark.parametrize("preset", ["paper", "few"])
def test_a_later_files_label_wins(preset, tmp_path):
    documents = invented(10)
    corrected = [Document(f"c{n}", d.text + "۔", d.title, "sports") for n, d in enumerate(documents[:8:4])]
    write_corpus(documents, tmp_path / "all.csv")
    write_corpus(corrected, tmp_path / "corrections.csv")
    done = run("train", tmp_path / "all.csv", tmp_path / "corrections.csv", "-o", tmp_path / "m", "--preset", preset)
    assert "2 text(s) come with different labels" in done.stderr and "d0 has politics, and c0 has sports" in done.stderr
    assert [p.label for p in urdutc.load(tmp_path / "m").predict([d.full_text for d in corrected])] == ["sports"] * 2


def test_a_benchmark_measures_vectors_and_says_where_they_saw_the_corpus(monkeypatch, tmp_path):
    documents = invented(6, words=8)
    grid = {"scorers": ["ig"], "classifiers": ["svm", "knn", "nb"], "features": [20], "weighting": "tfidf", "folds": 2}
    plain, with_vectors = (urdutc.benchmark(documents, vectors=on, **grid) for on in (False, True))
    assert (with_vectors.results.selected > 20).tolist() == [True] * 4 + [False] * 2
    assert with_vectors.results.macro_f1.tolist()[4:] == plain.results.macro_f1.tolist()[4:]
    assert not any("word vectors" in warning for warning in with_vectors.warnings)

    monkeypatch.setattr(WordVectors, "were_learned_from", lambda self, texts: np.arange(len(texts)) < 12)
    assert not any("word vectors" in warning for warning in urdutc.benchmark(documents, **grid).warnings)
    ablation = urdutc.ablate(documents, steps=["vectors"], classifier="svm", folds=2, out=tmp_path)
    assert ablation.comparisons.change.tolist() == ["word vectors"]
    assert "About 50% of these documents" in str(json.loads((tmp_path / "settings.json").read_text())["warnings"])


def test_the_benchmarks_preset_few_is_trains():
    documents, test = invented(3, words=6), invented(15, seed=1, words=3)
    documents += [replace(d, label=None) for d in invented(15, seed=2, words=6)]
    model = urdutc.train([d.full_text for d in documents], [d.label for d in documents], preset="few")
    [score] = urdutc.benchmark(documents, preset="few", test=test).results.macro_f1
    assert score == pytest.approx(urdutc.evaluate(model, test, FOUR).macro_f1)


def test_floor_under_few_on_sib200():
    training, test = (urdutc.read_corpus(shared(f"sib200/{part}.tsv")) for part in ("train", "test"))
    model = urdutc.train([d.text for d in training], [d.label for d in training], preset="few")
    assert urdutc.evaluate(model, test).macro_f1 >= 0.77


@pytest.mark.parametrize(
    ("identifier", "title", "is_correction"), [("c", "", True), ("a", "نئی سرخی", True), ("c", "نئی سرخی", False)]
)
def test_a_correction_may_drop_or_change_the_title(identifier, title, is_correction):
    story = urdutc.Document("a", "قومی ٹیم نے میچ جیت لیا", "سرخی", "politics")
    corrected = preparation.with_corrections([story, urdutc.Document(identifier, story.text, title, "sports")], print)
    assert [document.label for document in corrected] == ["sports" if is_correction else "politics", "sports"]


def test_labels_that_look_joined_get_a_hint(caplog):
    documents = invented(5)
    urdutc.train([d.text for d in documents], ["sports; politics", *(d.label for d in documents[1:])])
    assert "'sports; politics' is taken as one label" in caplog.text and "label_separator" in caplog.text


@pytest.mark.parametrize(("settings", "is_advised"), [({}, True), ({"features": 50}, True), ({"scorer": "chi"}, False)])
def test_the_paper_is_credited_only_with_its_own_advice(settings, is_advised):
    documents = invented(5)
    model = urdutc.train([d.text for d in documents], [d.label for d in documents], **settings)
    assert ("Zia" in model.card["summary"]) == is_advised
