import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.training import Example

from tests.support import COMMERCE, ENGLISH, FIXTURES, SPORTS
from urdutc import ModelFileError, load


def test_the_entry_point_works_without_importing_urdutc():
    program = f"import spacy; nlp = spacy.blank('ur'); nlp.add_pipe('urdutc'); print(nlp({SPORTS!a})._.urdutc_label)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "sports\n"


def test_pipe_gives_the_models_scores(ready):
    nlp, texts = spacy.blank("ur"), [SPORTS, ENGLISH, COMMERCE]
    nlp.add_pipe("urdutc")
    docs = list(nlp.pipe(texts, batch_size=2))
    assert [doc.cats for doc in docs] == [prediction.scores for prediction in ready.predict(texts)]
    assert docs[1]._.urdutc_reason == "not_urdu"


def test_a_saved_pipeline_carries_its_model(tmp_path):
    shutil.copy(FIXTURES / "format-1.urdutc", tmp_path / "mine")
    labels = ["sports", "commerce"]
    expected = load(tmp_path / "mine").predict([SPORTS], labels)[0].scores
    nlp = spacy.blank("ur")
    nlp.add_pipe("urdutc", config={"model": str(tmp_path / "mine"), "labels": labels})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "mine").unlink()
    assert spacy.load(tmp_path / "pipeline")(SPORTS).cats == expected
    assert spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())(SPORTS).cats == expected


def test_labels_and_scores():
    nlp = spacy.blank("ur")
    nlp.add_pipe("urdutc", config={"labels": ["sports", "commerce"]})
    assert nlp.pipe_labels == {"urdutc": ["commerce", "sports"]}
    cases = [(SPORTS, "sports"), (COMMERCE, "commerce"), (ENGLISH, "sports")]
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc(text), {"cats": {label: 1.0}}) for text, label in cases])
    assert scores["cats_f_per_type"]["sports"] == pytest.approx({"p": 1, "r": 1 / 2, "f": 2 / 3})
    assert scores["cats_score"] == pytest.approx(5 / 6)
    assert scores["cats_auc_per_type"]["commerce"] == 1


def test_the_error_handler_is_called(tmp_path):
    nlp, seen = spacy.blank("ur"), []
    nlp.add_pipe("urdutc", name="desk", config={"model": str(tmp_path / "gone")})
    with pytest.raises(ModelFileError):
        list(nlp.pipe([SPORTS]))
    nlp.set_error_handler(lambda name, component, docs, error: seen.append((name, len(docs), type(error))))
    assert list(nlp.pipe([SPORTS, COMMERCE])) == [] and nlp(SPORTS).cats == {}
    assert seen == [("desk", 2, ModelFileError), ("desk", 1, ModelFileError)]
