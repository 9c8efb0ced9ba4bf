import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.desk.support import as_csv
from urdutc.desk import browsing, search
from urdutc.desk.index import Indexes


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    def find(typed, *texts, mode="words"):
        """The index and the highlighted matches in a story must agree."""
        indexes = Indexes(tmp_path_factory.mktemp("index"), lambda batch: iter([list(texts)]), str)
        query = search.parse(typed, mode)
        numbers = indexes.find(1, query).tolist()
        assert numbers == [n for n, text in enumerate(texts) if all(search.hits(text, [term]) for term in query)]
        return numbers

    return find


@pytest.mark.parametrize(
    "spellings",
    [
        ("کراچی", "كراچي", "کَراچِی", "کراچ\N{ARABIC TATWEEL}ی", "ﮐﺮﺍﭼﯽ"),
        ("وزیراعظم", "وزیر اعظم", "وزیر\N{ZERO WIDTH NON-JOINER}اعظم"),
        ("لیے", "لئے", "ليے"),
        ("کے لیے", "کےلیے", "کیلئے"),
        ("دھماکہ", "دہماکہ", "دهماكه"),
        ("آزاد", "ا\N{ARABIC MADDAH ABOVE}زاد"),
        ("اللہ", "ﷲ"),
        ("2024", "۲۰۲۴", "٢٠٢٤"),
        ("PSL", "psl"),
    ],
    ids=lambda spellings: ascii(spellings[0]),
)
def test_any_spelling_finds_the_first_and_the_first_finds_all(found, spellings):
    texts = [f"آج {spelling}، میں" for spelling in spellings]
    assert found(spellings[0], *texts, "کچھ اور") == list(range(len(texts)))
    assert all(0 in found(spelling, *texts) for spelling in spellings if spelling != "کیلئے")


def test_only_whole_words_match_unless_their_beginning_is_asked_for(found):
    texts = "یمن میں جنگ", "چیئرمین کی آمد", "پارلیمنٹ", "یمنی حکومت", "بحران اور", "رانا نے کہا"
    assert found("يمن", *texts) == [0] and found("رانا", *texts) == [5]
    assert found("يمن", *texts, mode="start") == found("يمن*", *texts) == [0, 3]
    assert found("حج", "صبح جلدی", "حج") == [1]


def test_all_the_words_are_needed_and_a_phrase_needs_their_order(found):
    texts = "کرکٹ کا میچ", "کرکٹ", "میچ", "آج کرکٹ میچ ہے", "میچ کرکٹ"
    assert found("کرکٹ میچ", *texts) == [0, 3, 4]
    assert (
        found("کرکٹ میچ", *texts, mode="phrase") == found('"کرکٹ میچ"', *texts) == found("“کرکٹ میچ” آج", *texts) == [3]
    )
    assert search.parse(' ۔ % "" * ') == []


@given(st.lists(st.text(), min_size=1, max_size=4), st.sampled_from(["words", "start", "phrase"]))
def test_any_text_finds_itself_and_nothing_typed_is_an_operator(found, texts, mode):
    for place, text in enumerate(texts):
        assert not search.parse(text, mode) or place in found(text, *texts, mode=mode)


def test_hits_are_marked_counts_follow_the_search_and_a_lost_index_is_made_again(desk):
    texts = "کرکٹ ٹیم نے كِركٹ کا میچ جیت لیا", "سونے کی قیمت میں اضافہ", "کرکٹر NOT near"
    batch = desk.add({"a.csv": as_csv(["text"], *zip(texts))})
    hits = browsing.story(desk.workspace, batch, 0, "کرکٹ")["hits"]
    assert [texts[0][start:end] for start, end in hits] == ["کرکٹ", "كِركٹ"]
    page = desk.page(batch, search="کرکٹ", label="commerce")
    assert (page["total"], page["in_view"]["all"], page["in_view"]["labels"]) == (0, 1, {"sports": 1})
    assert page["in_view"]["tags"] == {} and page["counts"]["all"] == 3
    [index] = (desk.workspace.folder / "urdutc-search").iterdir()
    index.write_bytes(b"x" * 5000)
    assert desk.page(batch, search="NOT NEAR")["total"] == 1
    desk.workspace.delete_batch(batch)
    assert not index.exists()
