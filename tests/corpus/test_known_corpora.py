import shutil
from collections import Counter

import pandas as pd
import pytest

from tests.support import invented, run, shared
from urdutc import Document, read_corpus
from urdutc.corpus.passages import split_passages
from urdutc.training.folds import groups_of

CATEGORIES = {"politics": "legal", "commerce": "social", "sports": "health", "entertainment": "education"}


@pytest.fixture(scope="module")
def emille(tmp_path_factory):
    """An imitation of the corpus, with classes that are too small for ten folds."""
    root = tmp_path_factory.mktemp("emille") / "W0037"
    documents = invented(4, words=120)[:-2]
    names = [f"parallel/urdu/urd-w-{CATEGORIES[d.label]}-{d.id}.txt" for d in documents]
    names += [
        "parallel/urdu/urd-w-housing-rent.txt",
        "parallel/hindi/hin-w-health-x.txt",
        "annotated/urd-w-health-x.txt",
        "manual.htm",
    ]
    for name, document in zip(names, documents * 2, strict=False):
        stem = name.rpartition("/")[2]
        header = f'<cesHeader type="text"><fileDesc><h.title>{stem} </h.title></fileDesc></cesHeader>'
        markup = f'<cesDoc id="{stem}">\r\n{header}\r\n<body><p><s>{document.text} &amp; &<gap desc=x></body>'
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(markup.encode("utf-16"))
    return root


def test_emille_gives_the_papers_classes_without_the_header(emille, tmp_path):
    for path in (emille, shutil.make_archive(tmp_path / "emille", "zip", emille.parent)):
        documents = read_corpus(path)
        assert Counter(d.label for d in documents) == {"legal": 4, "social": 4, "health": 3, "education": 3}
        assert not any(d.label in d.text or "<" in d.text for d in documents)
    assert len(read_corpus(emille, categories=["all"])) == 15


def test_passages_keep_every_word_and_their_document(emille):
    documents = read_corpus(emille)
    passages = list(split_passages(documents, 40))
    assert " ".join(p.text for p in passages).split() == " ".join(d.text for d in documents).split()
    assert groups_of(passages).tolist() == [number for number in range(14) for _ in range(3)]


def test_train_and_the_zia_preset_run_on_emille(emille, tmp_path):
    assert "naive Bayes" in run("train", emille, "-o", tmp_path / "m").stderr
    done = run("benchmark", emille, "--preset", "zia", "--out", tmp_path / "out", "--jobs", 1)
    assert "the test part has no" in done.stderr
    assert len(pd.read_csv(tmp_path / "out/results.csv")) == 5 * 6 * 6 * 10


def test_english_look_alikes(tmp_path):
    files = {
        "news/sci.space/1": "Newsgroups: sci.space\nSubject: x\n\nOrbit \xe9",
        "webkb/course/texas/http_^^a": "MIME-Version: 1.0\nServer: x\n\n<h1>Syllabus &amp; notes</h1>",
        "reuters/reut2-000.sgm": '<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="1"><TOPICS><D>grain</D><D>tin</D>'
        "<D>corn</D></TOPICS><TITLE>Crop</TITLE><BODY>Up</BODY></REUTERS>",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(text.encode("latin-1"))
    found = [(d.label, d.full_text) for name in ("news", "webkb", "reuters") for d in read_corpus(tmp_path / name)]
    assert found == [
        ("sci.space", "Orbit é"),
        ("course", "Syllabus & notes"),
        ("grain", "Crop\nUp"),
        ("corn", "Crop\nUp"),
    ]


@pytest.mark.parametrize(
    ("name", "size", "classes"), [("20_newsgroups", 19_997, 20), ("reuters21578", 9980, 10), ("webkb4", 4199, 4)]
)
def test_real_english_corpora(name, size, classes):
    documents = read_corpus(shared(f"english/{name}.tar.xz"))
    assert (len(documents), len({document.label for document in documents})) == (size, classes)


@pytest.mark.parametrize(("group", "expected"), [("", [0, 0, 1, 1]), (None, [0, 0, 1, 1]), (0, [0, 0, 0, 0])])
def test_an_empty_group_is_no_group(group, expected):
    documents = [Document("same id", text, meta={"group": group}) for text in ("a b c d", "e f g h")]
    assert groups_of(list(split_passages(documents, 2))).tolist() == expected
