import json
import pickle
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import FIXTURES, SAMPLE, json_rows, shared
from urdutc import Preprocessor, SettingError, read_corpus
from urdutc.text.normalize import normalize, strip_diacritics
from urdutc.text.tokenize import tokenize

words = Preprocessor(stopwords="none")
CASES = json_rows((FIXTURES / "urdu-cases.jsonl").read_text(encoding="utf-8"))
ARTICLES = [document.text for document in read_corpus(SAMPLE)]
ARABIC_BLOCK = st.text(st.characters(min_codepoint=0x600, max_codepoint=0x6FF) | st.sampled_from(" a1."), max_size=30)


@pytest.mark.parametrize("case", CASES, ids=[case["case"] for case in CASES])
def test_hard_cases(case):
    assert words(case["input"]) == case["tokens"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("کےلیے سےزیادہ میںشرکت", "کے لیے سے زیادہ میں شرکت"),
        ("ہےں نہےں کھےل", "ہیں نہیں کھیل"),
        ("گهر کچه وه بهت شهر", "گھر کچھ وہ بہت شہر"),
        ("ھوا لاھور رھا انھوں", "ہوا لاہور رہا انہوں"),
        ("ہوۓ آۓ ہوءے گئ", "ہوئے آئے ہوئے گئی"),
        ("اﷲ رسولﷺکا", "اللہ رسول کا"),
        ("۱۸٫۵فیصد T20", "18.5 فیصد t 20"),
        ("زمبابوے ناروے", "زمبابوے ناروے"),
    ],
)
def test_other_words_with_the_same_trouble(text, tokens):
    assert words(text) == tokens.split()


def presentation_forms(text, rng):
    forms = {}
    for code in [*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)]:
        forms.setdefault(unicodedata.normalize("NFKC", chr(code)), []).append(chr(code))
    return "".join(rng.choice(forms.get(letter, [letter])) for letter in text)


def sprinkled(extras):
    return lambda text, rng: "".join(c + rng.choice(extras) * (c.isalpha() and rng.random() < 0.4) for c in text)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text, rng: text.translate(str.maketrans("یکہ", "يكه")),
        lambda text, rng: unicodedata.normalize("NFD", text),
        presentation_forms,
        sprinkled("\N{ARABIC FATHA}\N{ARABIC KASRA}\N{ARABIC SHADDA}"),
        sprinkled("\N{RIGHT-TO-LEFT MARK}\N{POP DIRECTIONAL FORMATTING}\N{ARABIC TATWEEL}"),
    ],
)
def test_an_article_typed_another_way_gives_the_same_tokens(retype):
    rng = random.Random(1)
    for article in ARTICLES:
        assert words(retype(article, rng)) == words(article)


@given(st.text() | ARABIC_BLOCK)
def test_any_text_gives_clean_tokens_whatever_its_normal_form(text):
    tokens = words(text)
    assert all(token and token.split() == [token] for token in tokens)
    assert words(unicodedata.normalize("NFD", text)) == tokens


def test_each_step_can_be_switched_off():
    text = "حُکومت كي لڑکیاں"
    assert Preprocessor()(text) == ["حکومت", "لڑکیاں"]
    assert Preprocessor(stem=True)(text) == ["حکومت", "لڑکی"]
    assert Preprocessor(keep_diacritics=True)(text) == ["حُکومت", "لڑکیاں"]
    assert Preprocessor(normalizer="none")(text) == ["حکومت", "كي", "لڑکیاں"]
    assert Preprocessor(language="en")("The Cat's 2 hats") == ["cat", "hats"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_a_stop_list_file_is_normalized_like_the_text(tmp_path, encoding):
    (tmp_path / "stop.txt").write_bytes("# mine\r\nحكومت\r\nپاكستاني\r\n".encode(encoding))
    assert Preprocessor(stopwords=tmp_path / "stop.txt")("پاکستانی حکومت کا بجٹ") == ["کا", "بجٹ"]


@pytest.mark.parametrize("settings", [{"stopwords": "gone.txt"}, {"normalizer": "x"}, {"language": "en", "stem": True}])
def test_bad_settings(settings):
    with pytest.raises(SettingError):
        Preprocessor(**settings)


def test_pickling_keeps_the_settings():
    assert pickle.loads(pickle.dumps(Preprocessor(stem=True)))("کی کتابوں") == ["کتاب"]


def test_urduhack_back_end():
    assert Preprocessor(normalizer="urduhack", stopwords="none")("پاكستان ھے") == ["پاکستان", "ھے"]
    assert Preprocessor(stopwords="urduhack")("ارب کا بجٹ") == ["بجٹ"]


def test_spacy_back_end():
    assert Preprocessor(tokenizer="spacy", stopwords="none")("ٹیم جیتی، کل12افراد") == ["ٹیم", "جیتی", "کل12افراد"]
    assert Preprocessor(stopwords="spacy")("ٹیم اور کپتان نے") == ["ٹیم", "کپتان", "نے"]


def test_urduhacks_pairs_differ_only_where_documented():
    pairs = json.loads(shared("text/urduhack_test_pairs.json").read_text(encoding="utf-8"))
    assert all(words(pair["input"]) == words(pair["expected_by_upstream_test"]) for pair in pairs)
    differing = {
        token
        for pair in pairs
        for token in set(tokenize(pair["expected_by_upstream_test"].strip())) - set(words(pair["input"]))
    }
    assert differing == {"رھتی", "ھوئے", "نےایک", "جرأت", "کوجرأت", "أعظم", "سکیورٹی"}


def test_diacritics_are_a_step_of_their_own():
    assert normalize("كِتاب") == "کِتاب"
    assert strip_diacritics("آجَ") == "آج"
