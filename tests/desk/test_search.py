import pytest
from hypothesis import given
from hypothesis import strategies as st

from urdutc.desk.search import fold, matching_lines, query_words


def found(query, *texts):
    return matching_lines(fold(texts), query_words(query))


@pytest.mark.parametrize(
    "spellings",
    [
        ("کراچی", "كراچي", "کَراچِی", "کراچ\N{ARABIC TATWEEL}ی", "ﮐﺮﺍﭼﯽ"),
        ("وزیراعظم", "وزیر اعظم", "وزیر\N{ZERO WIDTH NON-JOINER}اعظم"),
        ("لیے", "لئے", "ليے"),
        ("دھماکہ", "دہماکہ", "دهماكه"),
        ("آزاد", "ا\N{ARABIC MADDAH ABOVE}زاد"),
        ("2024", "۲۰۲۴", "٢٠٢٤"),
        ("PSL", "psl"),
    ],
    ids=lambda spellings: ascii(spellings[0]),
)
def test_any_spelling_finds_every_other(spellings):
    texts = [f"آج {spelling} میں" for spelling in spellings]
    for spelling in spellings:
        assert found(spelling, *texts, "کچھ اور") == list(range(len(texts)))


def test_all_the_words_are_needed_and_none_is_made_from_two():
    assert found("میچ کرکٹ", "کرکٹ کا میچ", "کرکٹ", "میچ") == [0]
    assert found("حج", "صبح جلدی", "حج") == [1]
    assert query_words(" ۔ % ") == []


@given(st.lists(st.text(), min_size=1, max_size=5))
def test_each_text_is_one_line_that_finds_itself(texts):
    assert fold(texts) == b"".join(fold([text]) for text in texts) and fold(texts).count(b"\n") == len(texts)
    assert all(place in found(text, *texts) for place, text in enumerate(texts))
