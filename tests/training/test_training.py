from dataclasses import replace

import numpy as np
import pytest

import urdutc
from tests.support import FOUR, SPORTS, invented, shared
from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.experiments.evaluation import evaluate
from urdutc.model.parameters import Calibration
from urdutc.training.calibration import fit_calibration
from urdutc.training.dataset import Dataset
from urdutc.training.folds import stratified_splits
from urdutc.training.recipe import Recipe
from urdutc.training.training_part import TrainingPart, document_weights

RICH = {
    "classifier": "svm",
    "stem": True,
    "pairs": True,
    "subwords": True,
    "drop_numbers": True,
    "concentration": 0.5,
    "title_rows": True,
    "balance": 0.5,
    "features": 900,
}


def train(documents, **settings):
    return urdutc.train(
        [d.text for d in documents], [d.label for d in documents], titles=[d.title for d in documents], **settings
    )


@pytest.mark.parametrize(("per_class", "classifier", "features"), [(249, "nb", 500), (250, "svm", 5000)])
def test_the_papers_advice(per_class, classifier, features):
    recipe = train(invented(per_class, words=10)).card["recipe"]
    assert (recipe["classifier"], recipe["scorer"], recipe["features"]) == (classifier, "ig", features)


def test_the_same_seed_gives_the_same_file_which_stands_alone(tmp_path):
    (tmp_path / "stop.txt").write_text("کرکٹ", encoding="utf-8")
    for name in "ab":
        model = train(invented(), **RICH, stopwords=str(tmp_path / "stop.txt"))
        model.save(tmp_path / name)
    (tmp_path / "stop.txt").unlink()
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert urdutc.load(tmp_path / "a").predict([SPORTS, "کرکٹ"]) == model.predict([SPORTS, "کرکٹ"])
    assert model.predict(["کرکٹ"])[0].reason == "no_known_words"


@pytest.mark.parametrize(
    "settings", [RICH, {"classifier": "nb"}, {"classifier": "nb-bernoulli"}, {"classifier": "svm", "intercept": False}]
)
@pytest.mark.parametrize("labels", [FOUR, FOUR[:2]])
def test_what_is_measured_is_what_is_shipped(settings, labels):
    """Margins from a benchmark's fold, whose matrix also holds the test rows, equal the saved model's."""
    documents, test = invented(labels=labels), invented(3, seed=1, labels=labels)
    recipe = Recipe(**settings).settled(0)
    part = TrainingPart(Dataset.build(documents + test, recipe), np.arange(len(documents)), recipe)
    vectors = part.fold_vectors(part.feature_space(recipe), recipe, len(documents) + np.arange(len(test)))
    margins = np.sort(CLASSIFIERS[recipe.classifier].fit(vectors).margins(vectors.test))
    model = train(documents, **settings)
    assert [model.explain(d.full_text).margin for d in test] == pytest.approx(margins[:, -1] - margins[:, -2], abs=1e-3)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([SPORTS] * 5, "aaaaa", "single class"),
        ([SPORTS] * 2, "ab", "Too few"),
        ([SPORTS] * 5, "ab", "lengths differ"),
        (["کا", "کی", "کے", "نے"], "aabb", "no terms"),
    ],
)
def test_too_little_to_learn_from(texts, labels, message):
    with pytest.raises(urdutc.InputError, match=message):
        urdutc.train(texts, list(labels))


@pytest.mark.parametrize(
    "settings", [{"classifier": "knn"}, {"features": 0}, {"colour": 1}, {"cost": -1}, {"class_weights": {"x": 2}}]
)
def test_bad_settings(settings):
    with pytest.raises(urdutc.SettingError):
        train(invented(3), **settings)


def test_thin_data_gets_a_stated_fallback(caplog):
    assert "not true probabilities" in train(invented(1)).card["calibration"]
    documents = invented()
    model = train([*documents, replace(documents[0], label="rare"), replace(documents[0], label=None)])
    assert "Too thin to calibrate alone, and scaled like the other classes: rare" in model.card["calibration"]
    assert "Left out 1 document(s) with no label" in caplog.text


def test_calibration_holds_out_whole_sources():
    documents = invented()
    assert "one source at a time" in train(documents, sources=[d.meta["outlet"] for d in documents]).card["calibration"]


def test_many_small_sources_are_all_held_out():
    assert "on 120 documents" in train(invented(), sources=list(map(str, range(120)))).card["calibration"]


@pytest.mark.parametrize(("labels", "names"), [([True, False], ["False", "True"]), ([1, 2, np.nan], ["1", "2"])])
def test_numpys_values_as_labels_and_settings(tmp_path, labels, names):
    urdutc.train([d.text for d in invented(3)], np.resize(labels, 12), features=np.int64(50)).save(tmp_path / "m")
    assert urdutc.load(tmp_path / "m").labels == names


def test_calibration_recovers_known_parameters():
    rng = np.random.default_rng(0)
    margins, matches = rng.normal(size=(20_000, 3)), rng.integers(1, 200, 20_000)
    classes = (Calibration(4, -0.3).probabilities(margins, matches).cumsum(axis=1) < rng.random((20_000, 1))).sum(
        axis=1
    )
    found = fit_calibration(margins, matches, classes, np.ones(20_000), Calibration())
    assert (found.sharpness, found.length_exponent) == pytest.approx((4, -0.3), rel=0.15)


def test_balance_evens_out_the_classes():
    documents = invented(10)[:4] + invented(10)[::4]
    dataset = Dataset.build(documents, Recipe())
    weights = document_weights(dataset, np.arange(14), Recipe(balance=1, class_weights={"Sports": 2}))
    assert np.bincount(dataset.classes, weights) == pytest.approx([2.8, 2.8, 2.8, 5.6])


def test_english_skips_the_language_check():
    model = urdutc.train(["goal match", "team goal", "bank loan", "loan rate"], list("aabb"), language="en")
    assert model.predict(["a late goal"])[0].label == "a"


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified_and_keep_groups_together(seed):
    classes = np.repeat([0, 1, 2], [60, 30, 6])
    groups = np.arange(96) // 3
    splits = stratified_splits(classes, groups, 10, seed)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(96))
    for split in splits:
        assert not set(groups[split.train]) & set(groups[split.test])
        assert np.bincount(classes[split.test])[:2].tolist() == [6, 3]


def test_default_training_on_news4_transfers():
    model = train(urdutc.read_corpus(shared("news4.jsonl.gz")))
    assert evaluate(model, urdutc.read_corpus(shared("transfer.jsonl.gz")), FOUR).macro_f1 >= 0.86
