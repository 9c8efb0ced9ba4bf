import sys

from hypothesis import given
from hypothesis import strategies as st

from urdutc import Preprocessor
from urdutc.features import chunks
from urdutc.features.encoder import Encoder

STEMMING = Preprocessor(stem=True)
SPACES = "".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))
TEXTS = st.lists(
    st.text(st.sampled_from("اب aé中\0\ud800😀") | st.sampled_from(SPACES), max_size=30)
    | st.text("ابaé中")
    | st.text("اب", min_size=7, max_size=18)
)


@given(st.lists(TEXTS, max_size=4))
def test_it_numbers_what_split_gives(batches):
    index = chunks.ChunkIndex("")
    for texts in batches:
        numbers, counts, _ = index.number(texts)
        assert counts.tolist() == [len(text.split()) for text in texts]
        assert numbers.tolist() == [index.numbers.get(chunk) for text in texts for chunk in text.split()]


def test_chunks_that_share_a_slot_keep_their_own_numbers(monkeypatch):
    monkeypatch.setattr(chunks, "_SLOT_BITS", 2)
    index, words = chunks.ChunkIndex(""), [str(number % 50) for number in range(200)]
    for _ in range(2):
        assert index.number(words)[0].tolist() == [index.numbers.get(word) for word in words]


@given(st.lists(st.text("ابےهھںئٔ ۔،.,1aZ(-’\n\N{ZERO WIDTH NON-JOINER}\N{ARABIC FATHA}ﷺﷲ") | st.text()))
def test_the_encoder_gives_the_preprocessors_tokens(texts):
    encoder = Encoder(STEMMING)
    encoded, words = encoder.encode(texts), list(encoder.words)
    found = [[words[word] for word in encoded.word[encoded.text == place]] for place in range(len(texts))]
    assert found == list(map(STEMMING, texts))
