"""Building on a base model."""

import pickle

import numpy as np
import pytest

import urdutc
from tests.support import COMMERCE, ENGLISH, FIXTURES, SAMPLE, SPORTS, invented, run, shared
from urdutc import Document
from urdutc.files.writing import write_corpus
from urdutc.model.card import render_card
from urdutc.model.model import parameters_of

ORDINARY = [document.full_text for document in urdutc.read_corpus(SAMPLE)]
WEDDING = "قومی کرکٹر کی شادی، ولیمے میں پوری ٹیم شریک"
POLIO = [
    "پولیو مہم کل سے شروع ہوگی",
    "بچوں کو پولیو کے قطرے پلائے جائیں گے",
    "پشاور میں پولیو کا نیا کیس",
    "انسداد پولیو ٹیم کی سیکیورٹی بڑھا دی گئی",
    "سیوریج کے نمونوں میں پولیو وائرس کی تصدیق",
    "والدین کا پولیو ویکسین پلانے سے انکار",
]
MORE_POLIO = ["کوئٹہ میں پولیو وائرس سے بچہ متاثر", "ضلع میں پانچ روزہ پولیو مہم"]
OTHER_HEALTH = "دل کے مریض ورزش کریں، ڈاکٹروں کا مشورہ"


def labels(model, texts):
    return [prediction.label for prediction in model.predict(texts)]


@pytest.fixture(scope="module")
def topics():
    return urdutc.load("topics")


@pytest.fixture(scope="module")
def with_polio():
    return urdutc.train(POLIO + ORDINARY, ["Polio"] * len(POLIO) + [None] * len(ORDINARY), base="topics")


def test_one_correction_is_learned_and_the_rest_stays(topics, caplog):
    assert labels(topics, [SPORTS]) == ["sport"]
    model = urdutc.train([SPORTS], ["Human Interest"], base=topics)
    assert model.labels == topics.labels and model.predict([SPORTS])[0].labels == ["human-interest"]
    assert labels(model, ORDINARY) == labels(topics, ORDINARY) and labels(topics, [SPORTS]) == ["sport"]
    assert "It would help to add 300 or more" in caplog.text and "as human-interest" in caplog.text


def test_a_new_section_needs_no_negative_examples(topics, with_polio):
    assert with_polio.labels == [*topics.labels, "Polio"]
    assert labels(with_polio, POLIO + MORE_POLIO) == ["Polio"] * 8
    others = [*ORDINARY, OTHER_HEALTH, SPORTS]
    for model in (with_polio, urdutc.train(POLIO[:1], ["Polio"], base=topics)):
        assert labels(model, others) == labels(topics, others)
        assert not any("Polio" in prediction.labels for prediction in model.predict([SPORTS, COMMERCE]))


def test_it_is_an_ordinary_model_and_a_base_in_turn(with_polio, tmp_path):
    with_polio.save(tmp_path / "mine.urdutc")
    for copy in (urdutc.load(tmp_path / "mine.urdutc"), pickle.loads(pickle.dumps(with_polio))):
        assert copy.predict(ORDINARY + POLIO) == with_polio.predict(ORDINARY + POLIO)
    explanation = with_polio.explain(MORE_POLIO[0])
    assert explanation.words[0][0] == "پولیو"
    assert explanation.bias + sum(value for _, value in explanation.words) == pytest.approx(explanation.margin)

    again = urdutc.train([WEDDING, MORE_POLIO[0]], ["medtop:01000000", "polio"], base=tmp_path / "mine.urdutc")
    assert again.labels == with_polio.labels and labels(again, [WEDDING, *POLIO]) == ["arts"] + ["Polio"] * 6
    assert (again.card["codes"]["sport"], again.card["urdu_names"]["sport"]) == ("medtop:15000000", "کھیل")
    card = render_card(again.card)
    assert "Built on mine.urdutc" in card and "Built on topics, with all of its labels. New label(s): Polio." in card
    assert (
        "no person has checked them" in card and "## Accuracy of the first base" in card and str(tmp_path) not in card
    )


def test_words_that_the_base_lacks_become_terms(topics):
    assert topics.predict(["ژوژو"])[0].reason == "no_known_words"
    assert labels(urdutc.train(["ژوژو"], ["weather"], base=topics), ["ژوژو"]) == ["weather"]


@pytest.mark.parametrize(
    "settings",
    [{}, {"classifier": "nb-bernoulli"}, {"classifier": "logistic", "subwords": True}, {"preset": "few"}, None],
    ids=str,
)
def test_every_kind_of_model_can_be_a_base(settings):
    documents, test = invented(10, words=15), [d.full_text for d in invented(25, seed=1, words=15)]
    base = urdutc.load(FIXTURES / "format-2.urdutc")
    if settings is not None:
        base = urdutc.train([d.full_text for d in documents], [d.label for d in documents], **settings)
    model = urdutc.train([test[0], *POLIO], ["sports", *["polio"] * 6], base=base)
    assert labels(model, [test[0], *POLIO, MORE_POLIO[1]]) == ["sports"] + ["polio"] * 7
    assert np.mean(np.equal(labels(model, test[1:]), labels(base, test[1:]))) >= 0.93


def test_an_english_base():
    texts = ["the team won the match", "a goal in the final", "shares fell today", "the bank raised rates"]
    base = urdutc.train(texts, ["sport", "sport", "money", "money"], language="en")
    model = urdutc.train(["heavy rain and wind"], ["weather"], base=base)
    assert labels(model, [*texts, "wind, rain and more heavy rain"]) == ["sport", "sport", "money", "money", "weather"]


def test_several_labels_are_learned_even_if_the_base_gives_one(ready):
    model = urdutc.train([WEDDING], [["entertainment", "sports"]], base=ready)
    assert [p.labels for p in model.predict([WEDDING, COMMERCE])] == [["entertainment", "sports"], ["commerce"]]


def test_the_later_label_wins_and_a_story_counts_once(ready):
    model = urdutc.train([WEDDING, WEDDING + "۔", WEDDING], ["other", "politics", None], base=ready)
    assert labels(model, [WEDDING]) == ["politics"]
    assert (model.card["data"]["documents"], model.card["base"]["unlabelled"]) == (1, 0)


def test_unlabelled_rows_hold_their_labels(ready):
    near = [d.full_text for d in invented(60, words=6, labels=["sports"])]
    alone, held = (urdutc.train([SPORTS, *rows], ["other"] + [None] * len(rows), base=ready) for rows in ([], near))
    drifts = [np.abs(model.predict_proba(near) - ready.predict_proba(near)).sum() for model in (alone, held)]
    assert drifts[1] < 0.9 * drifts[0]


def test_the_same_rows_give_the_same_weights(topics, with_polio):
    again = urdutc.train(POLIO + ORDINARY, ["Polio"] * len(POLIO) + [None] * len(ORDINARY), base=topics)
    assert np.array_equal(parameters_of(again).weights, parameters_of(with_polio).weights)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"base": "topic"}, "can't open the model.*Set `base` to a model file, or one of: news, topics"),
        ({"base": SAMPLE / "sports/cricket.txt"}, "not a urdutc model"),
        ({"base": 3}, "Can't use 3"),
        ({"base": "news", "preset": "few"}, "news has preset = news. Remove `preset`"),
        ({"base": "news", "stem": False}, "news has stem = True. Remove `stem`"),
        ({"base": "news", "language": "en"}, "Remove `language`"),
        ({"base": "news", "sources": ["a"]}, "Sources are not used"),
        ({"base": "news", "texts": [ENGLISH]}, "declines every labelled text.*Not Urdu"),
        ({"base": "news", "labels": [None]}, "No document has a label"),
    ],
)
def test_what_it_cant_do_gets_a_clear_message(arguments, message):
    with pytest.raises(urdutc.UrdutcError, match=message):
        urdutc.train(**{"texts": [SPORTS], "labels": ["other"]} | arguments)


def test_it_warns_of_what_a_user_may_not_have_meant(ready, caplog):
    urdutc.train([SPORTS, COMMERCE, ENGLISH], ["sport", "money", "money"], base=ready, stem=True)
    for warning in (
        "'sport' became a new label, but it looks like 'sports'",
        "Left out 1 labelled",
        "No example has a label of",
    ):
        assert warning in caplog.text
    documents = invented(5)
    texts, names = [d.text for d in documents], [d.label for d in documents]
    urdutc.train(texts, names, base=urdutc.train(texts, names))
    assert "trained from scratch with word vectors is often more accurate" in caplog.text


def test_the_command_takes_unlabelled_files_and_may_replace_its_base(tmp_path):
    write_corpus([Document(n, text, label="polio") for n, text in enumerate(POLIO)], tmp_path / "polio.csv")
    write_corpus([Document(n, text) for n, text in enumerate(ORDINARY)], tmp_path / "week.csv")
    write_corpus([Document(1, SPORTS, label="other")], tmp_path / "fix.csv")
    said = run("train", "polio.csv", "week.csv", "--base", "news", "-o", "m", cwd=tmp_path).stderr
    assert "6 documents: polio 6\n" in said and "0 of 15 unlabelled texts" in said and "--preset few" not in said
    run("train", "fix.csv", "--base", "m", "-o", "m", cwd=tmp_path)
    assert labels(urdutc.load(tmp_path / "m"), [SPORTS, MORE_POLIO[1]]) == ["other", "polio"]
    refused = run("train", "fix.csv", "--base", "m", "--features", 9, "-o", "x", cwd=tmp_path, code=2)
    assert "Remove --features, or remove --base" in refused.stderr and not (tmp_path / "x").exists()


def test_floor_under_corrections_of_real_mistakes(topics):
    test = urdutc.read_corpus(shared("topics/test.jsonl.gz"))
    batch, others = test[::2], test[1::2]
    corrected = {id(document) for document, _ in urdutc.evaluate(topics, batch).errors[::2]}
    model = urdutc.train(
        [d.full_text for d in batch], [d.labels if id(d) in corrected else None for d in batch], base=topics
    )
    assert urdutc.evaluate(model, [d for d in batch if id(d) in corrected]).accuracy >= 0.97
    assert urdutc.evaluate(model, others).accuracy >= urdutc.evaluate(topics, others).accuracy - 0.005


def test_the_ready_tags_carry_a_new_section_to_words_that_no_example_has(topics, monkeypatch):
    examples = ["کرکٹ ٹیم نے ٹیسٹ میچ جیت لیا", "بلے باز نے سنچری بنا دی", "ون ڈے سیریز کے لیے اسکواڈ کا اعلان"]
    cricket, hockey = "شاہین آفریدی کی پانچ وکٹیں", "ہاکی کے فائنل میں تین گول"

    def lead():
        model = urdutc.train(examples + ORDINARY, ["Cricket"] * 3 + [None] * len(ORDINARY), base=topics)
        share = model.predict_proba([cricket, hockey])[:, -1]
        return np.subtract(*np.log(share / (1 - share)))

    with_hints = lead()
    for name in ("_TAG_LENGTH", "_LIKE_TAGS_LENGTH"):
        monkeypatch.setattr(f"urdutc.training.adapting.new_labels.{name}", 0)
    assert with_hints > lead() + 0.5


@pytest.mark.parametrize("given", [["inbox"], ["--unlabelled", "inbox"]], ids=" ".join)
def test_a_folder_of_stories_beside_corrections_is_no_new_label(given, tmp_path):
    (tmp_path / "inbox").mkdir()
    for number, document in enumerate(invented(3)):
        (tmp_path / f"inbox/{number}.txt").write_text(document.text, encoding="utf-8")
    (tmp_path / "fixed.csv").write_text(f"text,label\n{SPORTS},commerce\n", encoding="utf-8")
    run("train", "fixed.csv", *given, "--base", "news", "-o", "m", cwd=tmp_path)
    model = urdutc.load(tmp_path / "m")
    assert model.labels == urdutc.load().labels and model.card["base"]["unlabelled"] == 12
    (tmp_path / "plain.csv").write_text(f"text\n{SPORTS}\n", encoding="utf-8")
    run("train", "plain.csv", "inbox", "--base", "news", "-o", "m", cwd=tmp_path)
    assert "inbox" in urdutc.load(tmp_path / "m").labels  # here the folder has the only examples


def test_an_output_of_classify_can_be_edited_and_learned_from(tmp_path):
    (tmp_path / "a.csv").write_text(f"text\n{SPORTS}\n", encoding="utf-8")
    run("classify", "a.csv", "--keep-columns", "--also", "places", "--model", "topics", "-o", "b.csv", cwd=tmp_path)
    (tmp_path / "b.csv").write_bytes((tmp_path / "b.csv").read_bytes().replace(b",sport,", b",health,", 1))
    assert "has a model's labels" in run("train", "b.csv", "--base", "topics", "-o", "m", cwd=tmp_path).stderr
    assert urdutc.load(tmp_path / "m").predict([SPORTS])[0].label == "health"


@pytest.mark.parametrize("options", ["--label-column right", "--for a.csv label-column=right --for b.csv delimiter=;"])
def test_unlabelled_stories_need_no_label_column_and_their_folder_may_be_empty(options, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.csv").write_text(f"text,right\n{SPORTS},commerce\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text(f"text\n{invented(1)[0].text}\n", encoding="utf-8")
    arguments = ["a.csv", *options.split(), "--unlabelled", "b.csv", "--unlabelled", "empty", "--base", "news"]
    assert "No file matches" not in run("train", *arguments, "-o", "m", cwd=tmp_path).stderr
    assert urdutc.load(tmp_path / "m").card["base"]["unlabelled"] == 1
