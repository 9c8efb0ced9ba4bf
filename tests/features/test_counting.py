import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import COMMERCE, SPORTS, invented
from urdutc import Preprocessor
from urdutc.features import counting, encoder
from urdutc.features.terms import merged

PREPROCESSOR = Preprocessor()


@pytest.mark.parametrize("characters", [1, 500])
def test_counting_in_parts_changes_nothing(characters, monkeypatch):
    texts = ["", *(document.full_text for document in invented(5)), ""]
    terms, counts = counting.count_all_terms(texts, Preprocessor(stem=True), pairs=True, subwords=True)
    monkeypatch.setattr(encoder, "_BATCH_CHARACTERS", characters)
    in_parts = counting.count_all_terms(texts, Preprocessor(stem=True), pairs=True, subwords=True)
    assert in_parts[0].words == terms.words and counts.nnz and (in_parts[1] != counts).nnz == 0


@given(st.lists(st.lists(st.sampled_from([*SPORTS.split(), *COMMERCE.split()]), max_size=6), min_size=1, max_size=3))
def test_merged_terms_keep_every_name(texts):
    parts = [counting.count_all_terms([" ".join(words)], PREPROCESSOR, True, len(words) > 4)[0] for words in texts]
    whole, columns = merged(parts)
    for part, places in zip(parts, columns, strict=True):
        assert list(map(whole.name, places)) == list(map(part.name, range(len(part))))
    assert len(whole) == len({part.name(column) for part in parts for column in range(len(part))})
