import csv
from dataclasses import replace

import pytest

import urdutc
from tests.support import invented, run
from urdutc.experiments.audit import audit
from urdutc.files.writing import write_corpus


def with_mistakes():
    documents = invented(15, words=20)
    documents[2].label, documents[9].label, documents[20].label = "politics", "sports", "poltics"
    return documents


def test_the_command_lists_the_wrong_labels_first_with_the_right_ones(tmp_path):
    write_corpus(with_mistakes(), tmp_path / "a.csv")
    assert "of the 60 documents" in run("corpus", "audit", tmp_path / "a.csv", "-o", tmp_path / "out.csv").stderr
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["id"]: row["suggested"] for row in rows[:3]} == {"d2": "sports", "d9": "commerce", "d20": "politics"}
    doubts = [float(row["doubt"]) for row in rows]
    assert doubts == sorted(doubts, reverse=True) and len(rows) < 8
    assert "also an input" in run("corpus", "audit", tmp_path / "a.csv", "-o", tmp_path / "a.csv", code=2).stderr


def test_copies_of_a_mistake_dont_vouch_for_it():
    documents = with_mistakes()
    suspects = audit(documents + [replace(documents[2], id=f"copy{n}") for n in range(6)])
    assert {"d2", "copy0", "copy5"} <= {suspect.document.id for suspect in suspects}


def test_two_right_labels_in_either_order_are_no_mistake():
    documents = invented(15, words=20)
    documents[2].text += " " + documents[1].text
    for labels in (["sports", "commerce"], ["commerce", "sports"]):
        documents[2].labels = labels
        assert "d2" not in {suspect.document.id for suspect in audit(documents)}


def test_what_cant_be_judged_is_reported():
    said = []
    audit([*invented(4), urdutc.Document("odd", "ژوژو", label="sports")], warn=said.append)
    assert said == ["Couldn't judge 1 document(s), such as odd. They are too different from all the others."]
    with pytest.raises(urdutc.InputError, match="at least 10"):
        audit(invented(2))
