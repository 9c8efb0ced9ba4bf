import numpy as np
import pytest

from tests.support import SAMPLE, invented, shared
from urdutc import read_corpus
from urdutc.features.fingerprints import fingerprints
from urdutc.features.vector_learning import learn_vectors
from urdutc.features.word_vectors import WordVectors, shipped_vectors, vectors_path

TEXTS = [document.text for document in invented(200, words=25)]


@pytest.fixture(scope="module")
def learned():
    return learn_vectors(TEXTS, dimensions=4)


def closeness(vectors, first, second):
    a, b = (vectors.matrix[vectors.forms[word]] for word in (first, second))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_words_of_one_topic_come_out_close(learned):
    for vectors in (learned, shipped_vectors()):
        assert closeness(vectors, "کرکٹ", "میچ") > closeness(vectors, "کرکٹ", "ڈالر") + 0.3


def test_the_file_holds_them_whole_and_is_the_same_each_time(learned, tmp_path):
    learned.save(tmp_path / "a.npz")
    learn_vectors(TEXTS, dimensions=4).save(tmp_path / "b.npz")
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    loaded = WordVectors.load(tmp_path / "a.npz")
    assert (loaded.stems, loaded.forms) == (learned.stems, learned.forms)
    assert np.array_equal(loaded.matrix, learned.matrix) and np.array_equal(loaded.idf, learned.idf)


def test_inflections_and_a_plain_heh_share_their_words_row():
    vectors = shipped_vectors()
    assert vectors.forms["کھلاڑیوں"] == vectors.forms["کہلاڑی"] == vectors.stems["کھلاڑی"]
    assert vectors.forms["بہار"] != vectors.forms["بھار"]  # each is a word of its own


def test_they_are_small():
    assert vectors_path().stat().st_size <= 4_000_000


def test_their_own_texts_are_known_again(learned):
    assert learned.were_learned_from([text.replace("ک", "ك") + "۔" for text in TEXTS]).all()
    assert not learned.were_learned_from([d.text for d in read_corpus(SAMPLE)] + ["", "میچ"]).any()


def test_a_fingerprint_doesnt_depend_on_the_neighbours():
    assert fingerprints(TEXTS[:9]).tolist() == [fingerprints([text])[0] for text in TEXTS[:9]]


def test_they_saw_neither_the_bbc_nor_the_measuring_sets():
    news4 = read_corpus(shared("news4.jsonl.gz"))
    share = {
        outlet: shipped_vectors().were_learned_from([d.full_text for d in news4 if d.meta["outlet"] == outlet]).mean()
        for outlet in ("BBC", "Geo")
    }
    assert share["BBC"] < 0.02 and share["Geo"] > 0.8
    for name in ("transfer.jsonl.gz", "topics/test.jsonl.gz", "sib200/test.tsv"):
        assert shipped_vectors().were_learned_from([d.full_text for d in read_corpus(shared(name))]).mean() < 0.02
