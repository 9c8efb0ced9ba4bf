"""What users stored with a release, beyond the model file, loads and gives the answers that it gave then."""

import pickle
import tarfile

import numpy as np
import pytest
import spacy

import urdutc
from tests.releases import Release
from tests.support import COMMERCE, SPORTS

RELEASE = Release("1.0.0")
ANSWERS = RELEASE.answers
TEXTS = ANSWERS["texts"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture(scope="module")
def stored():
    return RELEASE.objects()


def assert_answers(found, name):
    for (label, scores, reason), answer in zip(found, ANSWERS[name], strict=True):
        assert (label, reason) == (answer["label"], answer["reason"])
        assert scores == pytest.approx(answer["scores"], abs=1e-9)


def test_a_pickled_model_predicts_explains_and_saves(stored, tmp_path):
    stored["model"].save(tmp_path / "m")
    for model in (stored["model"], urdutc.load(tmp_path / "m"), pickle.loads(pickle.dumps(stored["model"]))):
        assert_answers([(p.label, p.scores, p.reason) for p in model.predict(TEXTS)], "model")
        assert model.explain(SPORTS).margin == pytest.approx(ANSWERS["margin"])


def test_pickled_pipelines_predict_and_fit_again(stored):
    assert stored["tree"].predict(TEXTS).tolist() == ANSWERS["tree"]
    assert np.allclose(stored["svm"].decision_function(TEXTS), ANSWERS["svm"])
    again = pickle.loads(pickle.dumps(stored["svm"])).fit([SPORTS, COMMERCE], ["a", "b"])
    assert again.predict([COMMERCE]).tolist() == ["b"]


def test_pickled_records(stored):
    assert stored["documents"] == [
        urdutc.Document("7", SPORTS, COMMERCE, "sports", {"outlet": "jang"}),
        urdutc.Document("8", COMMERCE, "", None, {"outlet": "jang"}),
    ]
    assert_answers([(p.label, p.scores, p.reason) for p in stored["predictions"]], "model")
    assert [p.labels for p in stored["predictions"][:3]] == [["sports"], ["commerce"], []]
    assert [(d.labels, d.row["id"]) for d in stored["documents"]] == [(["sports"], "7"), ([], "8")]
    assert stored["explanation"].prediction == stored["predictions"][0]
    assert stored["explanation"].margin == pytest.approx(ANSWERS["margin"])
    assert list(map(stored["preprocessor"], TEXTS)) == ANSWERS["preprocessor"]
    assert (type(stored["error"]), str(stored["error"])) == (urdutc.SettingError, "Give --folds from 2.")


def test_a_saved_spacy_pipeline(tmp_path):
    with tarfile.open(RELEASE.folder / "spacy.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    nlp = spacy.load(tmp_path / "pipeline")
    from_bytes = spacy.util.load_model_from_config(nlp.config).get_pipe("urdutc")
    from_bytes.from_bytes((tmp_path / "component.bytes").read_bytes())
    for component in (nlp.get_pipe("urdutc"), from_bytes, pickle.loads((tmp_path / "component.pickle").read_bytes())):
        docs = component.pipe(map(nlp.make_doc, TEXTS))
        assert_answers([(doc._.urdutc_label, doc.cats, doc._.urdutc_reason) for doc in docs], "spacy")


def test_a_document_from_its_dictionary():
    stored = {"id": 1, "text": SPORTS, "title": "", "label": "sports", "meta": {}, "_row": {"body": SPORTS}}
    assert urdutc.Document(**stored).row == {"body": SPORTS}
