import pytest

from tests.support import ENGLISH, shared
from urdutc import read_corpus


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
