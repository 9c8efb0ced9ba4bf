from hypothesis import given
from hypothesis import strategies as st

from urdutc import Document
from urdutc.corpus.copies import first_copies


@given(st.lists(st.lists(st.sampled_from(["پاکستان", "ٹیم", " ", " ", "۔"]), max_size=20).map("".join), max_size=8))
def test_copies_are_found_however_they_are_spaced(texts):
    texts += [text.replace(" ", "") for text in texts] + [f"{text} جیت" for text in texts]
    letters = [text.replace(" ", "").replace("۔", "") for text in texts]
    assert first_copies([Document(0, text) for text in texts]) == list(map(letters.index, letters))
