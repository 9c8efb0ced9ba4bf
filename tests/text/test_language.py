import json
import re
import urllib.parse
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ENGLISH, SPORTS, shared
from urdutc import read_corpus
from urdutc.model.model import predictor_of


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        "Team ne match jeet liya hai",
        "فاز الفريق الوطني في المباراة النهائية",
        "تیم ملی فوتبال در بازی نهایی پیروز شد",
        "قومي ٽيم آخري راند کٽي ورتي آهي",
        "ملي لوبډلې په وروستۍ لوبه کې بریا ترلاسه کړه",
        "टीम ने मैच जीत लिया",
    ],
)
def test_other_languages_are_declined(ready, text):
    assert ready.predict([text])[0].reason == "not_urdu"


@pytest.mark.parametrize(
    "text", ["PSL final میں Lahore Qalandars کی جیت", "پاكستاني ٹيم نے ميچ جيت ليا", "کرکٹ", "بابر اعظم"]
)
def test_urdu_is_not(ready, text):
    assert ready.predict([text])[0].label == "sports"


@pytest.mark.parametrize("language", ["arb_Arab", "pes_Arab", "snd_Arab", "pbt_Arab", "eng_Latn"])
def test_real_sentences_in_other_languages(ready, language):
    predictions = ready.predict([document.text for document in read_corpus(shared(f"other-languages/{language}.tsv"))])
    assert sum(prediction.reason == "not_urdu" for prediction in predictions) >= 0.95 * len(predictions)


@pytest.mark.parametrize("keyboard", [("", ""), ("یکہھ", "يكهه")])
def test_real_headlines(ready, keyboard):
    titles = [d.title.translate(str.maketrans(*keyboard)) for d in read_corpus(shared("news4.jsonl.gz")) if d.title]
    assert sum(prediction.label is None for prediction in ready.predict(titles)) < 0.005 * len(titles)


STORY = f"{SPORTS} اور کپتان نے شاندار سنچری بنائی"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (STORY[::-1], "reversed_text"),
        (" ".join(word[::-1] for word in STORY.split()), "reversed_text"),
        (re.sub("[بپتٹجچشقنیک]", "\0", STORY), "lost_letters"),
        (re.sub(r"[بپتٹچشقنیکسم](?=\w)", "", STORY), "lost_letters"),
        (" ".join(STORY), "lost_letters"),
        (json.dumps(STORY), "escaped_text"),
        (urllib.parse.quote(STORY), "escaped_text"),
        ("ذَہَبَ الْوَلَدُ اِلٰی بَیْتِہٖ وَقَرَاَ دَرْسَہٗ وَہُوَ مَسْرُوْرٌ", "not_urdu"),
        ("حسن علی مین آف دی سیریز قرار", None),
        ("قَومی کِرکَٹ ٹِیم نے مَیچ جِیت لِیا", None),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_ruined_text_gets_no_label_and_its_likely_cause(ready, text, reason):
    assert ready.predict([text])[0].reason == reason


def test_real_articles_backwards_are_declined_and_real_headlines_arent(ready):
    reasons = Counter(p.reason for p in ready.predict([d.text[::-1] for d in read_corpus(shared("transfer.jsonl.gz"))]))
    assert reasons["reversed_text"] >= 0.995 * reasons.total()
    headlines = [d.title for d in read_corpus(shared("topics/train.jsonl.gz")) if d.title]
    assert sum(p.reason in ("reversed_text", "lost_letters") for p in ready.predict(headlines)) <= 0.002 * len(
        headlines
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ٹیم بھی خود کوچ بھی خود کپتان بھی خود", None),
        ("ہا ہا ہا ہا ہا ہا کیا شاندار میچ", None),
        ("بین الصوبائی چوری کا گروہ گرفتار", None),
        ("بین الاضلاعی منشیات فروش گروہ گرفتار", None),
        ("Our cricket team has won the final ہے", "not_urdu"),
    ],
)
def test_repeated_or_borrowed_words_are_urdu_and_one_urdu_word_is_not(ready, text, reason):
    assert ready.predict([text])[0].reason == reason


WORDS = [
    "ہے",
    "کا،",
    "میں۔",
    "کرکٹ",
    "team",
    "won",
    "U.S.A",
    "टीम",
    "خود",
    "است",
    "الذی",
    "ہا",
    "\0",
    "2024",
    "هے",
    "(کو)",
]


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join), min_size=1, max_size=20))
def test_the_quick_path_and_the_full_check_agree(ready, texts):
    predictor = predictor_of(ready)
    for batch in (texts, [*texts, f"{SPORTS} " * 400]):  # the second is long enough to use the common chunks
        declined = predictor.score(batch).declined
        for place, text in enumerate(texts):
            reason = None if declined.get(place) in ("empty", "no_known_words") else declined.get(place)
            assert reason == predictor.language.objection(text), text
