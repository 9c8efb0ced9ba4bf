"""Each training setting does what it says, says when it does nothing, and refuses a value of the wrong type."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest

import urdutc
from tests.support import FOUR, SPORTS, invented, run
from urdutc.model.model import parameters_of, predictor_of
from urdutc.model.parameters import Calibration
from urdutc.training.recipe import Recipe

DOCUMENTS = invented(words=50)
UNEVEN = [d for n, d in enumerate(invented(60, words=6)) if d.label != "sports" or n < 30]
TEXTS = [d.text for d in invented(25, seed=1, words=5)]


def train(documents=DOCUMENTS, **settings):
    return urdutc.train(
        [d.text for d in documents], [d.label for d in documents], titles=[d.title for d in documents], **settings
    )


def parameters(documents=DOCUMENTS, **settings):
    return predictor_of(train(documents, **{"classifier": "svm"} | settings)).parameters


def names(found):
    return [found.terms.name(column) for column in range(len(found.terms))]


def with_word(word):
    return [replace(d, text=f"{d.text} {word}") if d.label == "sports" else d for d in DOCUMENTS]


@pytest.mark.parametrize(
    ("setting", "word", "without", "with_it"),
    [
        ({"stem": True}, "کتابوں", "کتابوں", "کتاب"),
        ({"stopwords": "none"}, "کیونکہ", None, "کیونکہ"),
        ({"normalizer": "none"}, "كتاب", "کتاب", "كتاب"),
        ({"keep_diacritics": True}, "کِتاب", "کتاب", "کِتاب"),
        ({"tokenizer": "spacy"}, "کتاب77", "77", "کتاب77"),
        ({"drop_numbers": True}, "7777", "7777", None),
        ({"pairs": True}, "کتاب قلم", None, "کتاب قلم"),
        ({"subwords": True}, "کتاب", None, "[_کتاب]"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_settings_that_make_the_terms(setting, word, without, with_it):
    before, after = (set(names(parameters(with_word(word), **given))) for given in ({}, setting))
    assert (before - after) & {without, with_it} == {without} - {None}
    assert (after - before) & {without, with_it} == {with_it} - {None}


@pytest.mark.parametrize(
    "selection",
    [
        {"scorer": "ig"},
        {"scorer": "mi"},
        {"scorer": "dfx", "prior": "documents"},
        {"scorer": "dfx", "prior": "mass"},
        {"scorer": "df", "aggregation": "sum"},
        {"scorer": "cfs", "cfs_candidates": 5},
    ],
    ids=str,
)
def test_selection_is_the_selectors(selection):
    documents = [replace(d, text=d.text * 4) if d.label == "sports" else replace(d, text=d.text[:20]) for d in UNEVEN]
    vectorizer = urdutc.UrduVectorizer()
    counts = vectorizer.fit_transform([d.full_text for d in documents])
    selector = urdutc.TermSelector(k=30, **selection).fit(counts, [d.label for d in documents])
    expected = vectorizer.get_feature_names_out()[selector.get_support()].tolist()
    assert names(parameters(documents, features=30, **selection)) == expected


def test_concentration_scales_down_a_word_of_every_class():
    documents = [replace(d, text=f"{d.text} قلم") for d in with_word("کتاب")]
    plain, scaled = parameters(documents), parameters(documents, concentration=1)
    factor = dict(zip(names(plain), scaled.scale / plain.scale, strict=True))
    assert factor["قلم"] == pytest.approx(0.02, abs=0.005) and factor["کتاب"] > 0.6


@pytest.mark.parametrize(("weighting", "growth"), [("binary", 1), ("counts", 3), ("tfidf", 1)])
def test_weighting(weighting, growth):
    model = train(classifier="svm", weighting=weighting, intercept=False)
    assert model.explain("کرکٹ " * 3).margin == pytest.approx(growth * model.explain("کرکٹ").margin)
    adds_up = model.explain("کرکٹ میچ", FOUR[1:3]).margin == pytest.approx(
        sum(model.explain(word, FOUR[1:3]).margin for word in ("کرکٹ", "میچ"))
    )
    assert adds_up == (weighting != "tfidf")


def test_a_low_cost_shrinks_the_weights():
    assert np.abs(parameters(cost=0.001).weights).max() < np.abs(parameters().weights).max() / 10


def test_no_intercept_no_bias():
    assert parameters().bias.all() and not parameters(intercept=False).bias.any()


def test_title_rows_weigh_up_the_titles_words():
    documents = [replace(d, title="کتاب") if d.label == "sports" else d for d in DOCUMENTS]
    plain, titled = (
        train(documents, classifier="svm", cost=0.1, title_rows=on).explain("کتاب").margin for on in (False, True)
    )
    assert titled > 1.1 * plain


@pytest.mark.parametrize("classifier", ["svm", "nb", "nb-bernoulli"])
@pytest.mark.parametrize("setting", [{"balance": 1}, {"class_weights": {"sports": 8}}], ids=str)
def test_weights_favour_the_small_class(classifier, setting):
    models = train(UNEVEN, classifier=classifier), train(UNEVEN, classifier=classifier, **setting)
    plain, weighted = (sum(p.label == "sports" for p in model.predict(TEXTS)) for model in models)
    assert weighted > plain


def test_balance_is_within_each_source():
    sources = ["small" if number < 8 else "large" for number in range(len(DOCUMENTS))]
    assert np.allclose(parameters().weights, parameters(balance=1).weights)
    assert not np.allclose(parameters().weights, parameters(balance=1, sources=sources).weights, atol=0.01)


def test_the_seed_deals_the_folds():
    assert len({parameters(UNEVEN, classifier="nb", seed=seed).calibration for seed in (0, 0, 1)}) == 2


@pytest.mark.parametrize("classifier", ["svm", "nb"])
def test_the_fitted_calibration_is_the_models(classifier):
    """Where many of the labels are noise, the typical scale is far off, and the fitted one close."""

    def noisy(seed):
        rng = random.Random(seed)
        return [replace(d, label=rng.choice(FOUR)) if rng.random() < 0.6 else d for d in invented(150, seed)]

    model = train(noisy(0), classifier=classifier)
    assert parameters_of(model).calibration not in (Calibration(2, 0), Calibration(1, -0.5), Calibration())
    assert urdutc.evaluate(model, noisy(1)).calibration_error < 0.1


def test_copies_of_a_text_dont_inflate_a_card_or_a_benchmark():
    rng = random.Random(0)
    documents = [replace(d, label=rng.choice(FOUR)) for d in invented(40)]
    doubled = documents + [replace(d, text=d.text.replace("ک", "ك").replace(" ", "  ") + "۔") for d in documents]
    for sources in (None, ["a"] * 160 + ["b"] * 160):
        assert train(doubled, classifier="svm", sources=sources).card["scores"]["accuracy"] < 0.4
    for number, document in enumerate(doubled):
        document.meta = {"outlet": number // 110}
    for split in ({"folds": 3}, {"group_by": "outlet"}):
        assert urdutc.benchmark(doubled, scorers=["ig"], features=["all"], **split).summary.accuracy.max() < 0.4


@pytest.mark.parametrize(
    "setting",
    [{"cost": 5}, {"intercept": False}, {"concentration": 1}, {"neighbours": 3}, {"prior": "mass"}, {"gamma": 1}],
    ids=str,
)
def test_a_setting_without_effect_is_named_and_not_recorded(setting, caplog):
    [name], model = setting, train(**setting)
    assert f"`{name}` has no effect" in caplog.text
    assert name not in model.card["recipe"]
    assert model.predict([SPORTS]) == train().predict([SPORTS])


def test_a_setting_with_effect_is_recorded_in_silence(caplog):
    settings = {"classifier": "svm", "cost": 5, "intercept": False, "concentration": 1}
    assert settings.items() <= train(**settings).card["recipe"].items()
    assert not caplog.text


def test_the_commands_name_an_idle_setting_by_its_flag(corpus_file, tmp_path):
    done = run("train", corpus_file, "-o", tmp_path / "m", "--no-intercept", "--cost", 3)
    assert "--no-intercept has no effect" in done.stderr and "--cost has no effect" in done.stderr
    assert "cost" not in run("info", "--model", tmp_path / "m").stdout


@pytest.mark.parametrize("name", [field.name for field in fields(Recipe)])
@pytest.mark.parametrize("value", ["nonsense", str.lower, [1], float("nan")], ids=["string", "function", "list", "nan"])
def test_the_type_of_every_setting_is_checked(name, value):
    value = 2.5 if (name, value) == ("stem", str.lower) else value  # a function is a stemmer
    with pytest.raises(urdutc.SettingError) as raised:
        train(DOCUMENTS[:8], **{name: value})
    assert raised.value.setting == name


@pytest.mark.parametrize(
    "make",
    [
        lambda: urdutc.Preprocessor(stem="none"),
        lambda: urdutc.Preprocessor(keep_diacritics=len),
        lambda: urdutc.UrduVectorizer(pairs="no").fit([SPORTS]),
        lambda: urdutc.TermSelector(k=True).fit([[1], [0]], [0, 1]),
        lambda: urdutc.C45Classifier(prune="no").fit([[1], [0]], [0, 1]),
        lambda: urdutc.read_corpus("a.txt", lines="no"),
        lambda: urdutc.load().predict([SPORTS], min_confidence="high"),
        lambda: urdutc.benchmark(DOCUMENTS, folds="3"),
        lambda: urdutc.ablate(DOCUMENTS, shuffle_labels="no"),
    ],
)
def test_and_of_the_other_doors_settings(make):
    with pytest.raises(urdutc.SettingError):
        make()
