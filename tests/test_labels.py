import pytest
from hypothesis import given
from hypothesis import strategies as st

from urdutc.labels import Label, Vocabulary

SPORT = Label("sport", "کھیل", "medtop:15000000", meaning="Every sport")
PEOPLE = Label("human-interest", "انسانی دلچسپی", parent="society")


def test_the_first_spelling_stays_and_gains_the_details_of_later_ones():
    vocabulary = Vocabulary(["Sport", "Money", SPORT, "money."])
    assert vocabulary.names == ["Sport", "Money"] and vocabulary["SPORT"].code == SPORT.code
    assert vocabulary.all_spelled(["MONEY", "new", "money", "sport"]) == ["Money", "new", "Sport"]
    assert vocabulary.place(" money") == 1 and vocabulary.urdu_names == {"Sport": "کھیل"}


def test_the_most_common_spelling_wins():
    assert Vocabulary.of_most_common(["money", "Money", "Money", "كھيل", "کھیل", "کھیل"]).names == ["کھیل", "Money"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [("Sport", SPORT), ("كھيل", SPORT), ("MEDTOP:15000000", SPORT), ("Human Interest", PEOPLE), ("sports", None)],
)
def test_a_person_may_use_the_urdu_name_or_the_code(text, meant):
    assert Vocabulary([SPORT, PEOPLE]).meant_by(text) == meant


def test_a_name_comes_before_another_labels_urdu_name_and_a_shared_code_means_neither():
    assert Vocabulary([SPORT, "کھیل"]).meant_by("کھیل").name == "کھیل"
    assert Vocabulary([SPORT, Label("games", code=SPORT.code)]).meant_by(SPORT.code) is None


def test_a_card_holds_every_detail():
    card = Vocabulary([SPORT, PEOPLE, "plain"]).to_card()
    assert list(Vocabulary.of_card(["sport", "human-interest", "plain"], card)) == [SPORT, PEOPLE, Label("plain")]


@given(st.lists(st.text("aA bکكیي.۔", min_size=1, max_size=4)))
def test_every_spelling_has_one_name_which_is_its_own_spelling(spellings):
    vocabulary = Vocabulary(spellings)
    assert vocabulary.all_spelled(spellings) == vocabulary.names == vocabulary.all_spelled(vocabulary.names)
    assert [vocabulary.names[vocabulary.place(s)] for s in spellings] == list(map(vocabulary.spelled, spellings))
