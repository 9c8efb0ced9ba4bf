"""What only saves time or memory changes no answer."""

import random
from dataclasses import replace

import numpy as np
import pytest

import urdutc
from tests.support import ENGLISH, SPORTS, invented
from urdutc.bundled import bundled
from urdutc.features.chunks import ALPHABET
from urdutc.model import predictor as predictor_module
from urdutc.model.common_chunks import CommonChunks
from urdutc.model.model import Model, parameters_of, predictor_of
from urdutc.model.ready import READY_MODELS
from urdutc.text import tokenize


@pytest.mark.parametrize("name", READY_MODELS)
def test_the_common_chunks_are_what_analysis_gives(name):
    model = urdutc.load(name)
    parameters = parameters_of(model)
    chunks = "".join(f" {ALPHABET}"[byte] for byte in CommonChunks(parameters.analyzed_chunks).analyzed.chunks).split()
    random.Random(0).shuffle(chunks)
    texts = [" ".join(chunks[start : start + 8]) for start in range(0, len(chunks), 8)]
    texts += [SPORTS, ENGLISH, SPORTS[::-1], "نےمیچ 12.5 \0"]
    plain = Model(replace(parameters, analyzed_chunks=None), model.card)
    assert model.predict(texts) == plain.predict(texts)
    assert predictor_of(model).matcher.cached_chunks < 10_000 < predictor_of(plain).matcher.cached_chunks
    assert bundled("resources", f"{name}.urdutc").stat().st_size < 5_000_000


@pytest.mark.parametrize("ending", ["", " \0", f" {ENGLISH}" * 900])
def test_a_long_text_in_pieces_is_the_text_whole(ready, ending, monkeypatch):
    text = " ".join(document.text for document in invented(5)) + ending
    whole = ready.predict([text])
    monkeypatch.setattr(predictor_module, "PIECE_CHARACTERS", 50)
    monkeypatch.setattr(tokenize.in_pieces, "__defaults__", (50,))
    assert ready.predict([text]) == whole


def test_the_margins_are_the_plain_product(ready):
    predictor = predictor_of(ready)
    _, vectors, scores = predictor.trace(["", *(d.text for d in invented(20, words=60)), "ژژژ", SPORTS, ""])
    expected = np.tile(predictor.parameters.bias.astype(float), (len(scores.margins), 1))
    np.add.at(expected, vectors.rows, (predictor.parameters.weights[:, vectors.columns] * vectors.values).T)
    assert scores.margins == pytest.approx(expected, abs=1e-12)
