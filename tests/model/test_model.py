import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import urdutc
from tests.support import COMMERCE, ENGLISH, FIXTURES, FOUR, ROOT, SAMPLE, SPORTS, invented, shared
from urdutc.documents import corpus_hash
from urdutc.experiments.evaluation import evaluate
from urdutc.model import matching
from urdutc.model.card import render_card
from urdutc.model.model import predictor_of

TEXTS = [document.full_text for document in invented(10, words=12)]


def test_the_sample_is_classified_right(ready):
    documents = urdutc.read_corpus(SAMPLE)
    assert [p.label for p in ready.predict([d.text for d in documents])] == [d.label for d in documents]
    assert urdutc.classify(SPORTS).label == "sports"


def test_each_reason(ready):
    predictions = ready.predict(["", " ۔ ", ENGLISH, "کا کی ژژژ", SPORTS], min_confidence=1)
    assert [p.reason for p in predictions] == ["empty", "empty", "not_urdu", "no_known_words", "low_confidence"]
    assert [(p.label, bool(p.scores)) for p in predictions] == [(None, False)] * 4 + [(None, True)]


def test_predict_proba_is_the_scores_as_an_array(ready):
    texts = [*TEXTS, ENGLISH, None]
    expected = [[p.scores.get(label, 0) for label in ready.labels] for p in ready.predict(texts)]
    assert ready.predict_proba(texts).tolist() == expected
    assert ready.predict_proba(texts).sum(axis=1) == pytest.approx([1] * len(TEXTS) + [0, 0])
    assert (ready.predict_proba([]).shape, ready.predict([])) == ((0, 5), [])


def test_a_file_comes_before_the_ready_model_of_its_name(ready, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news").mkdir()
    assert urdutc.load("news").card == ready.card
    (tmp_path / "news").rmdir()
    shutil.copy(FIXTURES / "format-1.urdutc", tmp_path / "news")
    assert urdutc.load("news").card != urdutc.load().card == ready.card


def test_labels_narrow_the_choice(ready):
    [prediction] = ready.predict([SPORTS], labels=["Commerce", "politics"])
    assert set(prediction.scores) == {"commerce", "politics"}
    assert sum(prediction.scores.values()) == pytest.approx(1)
    with pytest.raises(urdutc.SettingError, match="no label 'weather'"):
        ready.predict([SPORTS], labels=["weather"])


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_series_with_missing_values(ready, dtype):
    series = pd.Series([SPORTS, None, float("nan"), pd.NA, COMMERCE], index=[9, 3, 3, 1, 0], dtype=dtype)
    assert [p.label or p.reason for p in ready.predict(series)] == ["sports", "empty", "empty", "empty", "commerce"]


@pytest.mark.parametrize("wrong", [SPORTS, pd.DataFrame({"text": [SPORTS]}), [SPORTS.encode()]])
def test_what_isnt_a_list_of_texts_is_refused(ready, wrong):
    with pytest.raises(urdutc.SettingError):
        ready.predict(wrong)


def test_results_depend_on_neither_batch_nor_cache_nor_thread(ready, monkeypatch):
    expected = ready.predict(TEXTS)
    monkeypatch.setattr(matching, "MOST_CHUNKS", 50)
    model = pickle.loads(pickle.dumps(ready))
    with ThreadPoolExecutor(8) as pool:
        assert [p for [p] in pool.map(lambda text: model.predict([text]), TEXTS[::-1])] == expected[::-1]
    assert predictor_of(model).matcher.cached_chunks <= 50


def test_a_document_without_spaces_isnt_kept(ready):
    assert ready.predict([SPORTS.replace(" ", ".") * 2000])[0].label == "sports"
    assert not predictor_of(ready).matcher.cached_chunks


@given(st.lists(st.sampled_from(" ".join(TEXTS).split()) | st.text(max_size=6), max_size=25).map(" ".join))
def test_contributions_add_up_to_the_margin(ready, text):
    explanation = ready.explain(text)
    assert explanation.prediction == ready.predict([text])[0]
    assert explanation.bias + sum(value for _, value in explanation.words) == pytest.approx(explanation.margin)
    assert explanation.margin >= 0
    assert all(word and word in text for word, _ in explanation.words)


def test_words_are_shown_as_they_were_spelled(ready):
    assert ready.explain("آج (كِركٹ) تھی۔").words[0][0] == "كِركٹ"


def test_the_ready_model_is_small_and_its_card_is_current(ready):
    assert (ROOT / "resources/news.urdutc").stat().st_size < 5_000_000
    assert (ROOT / "resources/model-card.md").read_text(encoding="utf-8") == render_card(ready.card)


def test_floor_under_the_headline_figures(ready):
    transfer = urdutc.read_corpus(shared("transfer.jsonl.gz"))
    assert corpus_hash(transfer)[:16] == "87f2621d741f74ce"
    articles = evaluate(ready, transfer, FOUR)
    titles = evaluate(ready, [replace(d, text="") for d in transfer if d.title], FOUR)
    assert articles.macro_f1 >= 0.915 and titles.macro_f1 >= 0.875
    assert max(articles.calibration_error, titles.calibration_error) <= 0.04
    called_other = [p.label == "other" for p in ready.predict([d.full_text for d in transfer])]
    shares = pd.Series(called_other).groupby([d.label == "other" for d in transfer]).mean()
    assert shares[True] >= 0.85 and shares[False] <= 0.03


@pytest.mark.parametrize("name", ["news", "topics"])
def test_a_text_has_the_same_digits_alone_and_in_a_batch(name):
    model, texts = urdutc.load(name), [document.full_text for document in urdutc.read_corpus(SAMPLE)]
    assert [model.predict([text])[0] for text in texts] == model.predict(texts)
