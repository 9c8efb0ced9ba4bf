"""Labels from the tools that people label with. Each file has the same nine texts, and trains with no options."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import urdutc
from tests.desk.support import as_csv
from tests.files.test_tables import read
from tests.support import SPORTS
from urdutc.files.cells import listed_labels

CLASSES = ["sport", "money", "state"]
ROWS = [(f"{SPORTS} {number}", labels) for number, labels in enumerate([["sport", "money"], ["money"], ["state"]] * 3)]


def lines(make):
    return "".join(json.dumps(make(text, labels)) + "\n" for text, labels in ROWS)


def table(header, make):
    return as_csv(header, *(make(text, labels) for text, labels in ROWS))


def studio_task(text, labels):
    def annotation(choices, **more):
        return {"result": [{"from_name": "kind", "type": "choices", "value": {"choices": choices}}], **more}

    annotations = [annotation(["old"]), annotation(labels), annotation(["skipped"], was_cancelled=True)]
    return {"annotations": annotations, "predictions": [annotation(["guess"])], "data": {"text": text, "category": "x"}}


def studio_answer(labels):
    return {"choices": labels} if len(labels) > 1 else labels[0]


def hugging_face(feature, numbers):
    about = {"huggingface": json.dumps({"info": {"features": {"label": feature}}})}
    file = io.BytesIO()
    pyarrow.parquet.write_table(
        pyarrow.table({"text": [text for text, _ in ROWS], "label": numbers}, metadata=about), file
    )
    return file.getvalue()


CLASS_LABEL = {"_type": "ClassLabel", "names": CLASSES}
OPTIONS = [{"id": number, "text": name} for number, name in enumerate(CLASSES)]
FILES = {
    "studio.json": json.dumps([studio_task(*row) for row in ROWS]),
    "studio-min.json": json.dumps(
        [{"text": t, "kind": studio_answer(ls), "annotator": 1, "annotation_id": 5} for t, ls in ROWS]
    ),
    "studio.csv": table(
        ["annotation_id", "annotator", "text", "kind"],
        lambda t, ls: [5, 1, t, json.dumps(studio_answer(ls)).strip('"')],
    ),
    "doccano.csv": table(["id", "text", "label", "Comments"], lambda t, ls: [1, t, "#".join(ls), ""]),
    "doccano.jsonl": lines(lambda t, ls: {"id": 1, "text": t, "label": ls, "Comments": []}),
    "prodigy.jsonl": lines(
        lambda t, ls: {"text": t, "options": OPTIONS, "accept": list(map(CLASSES.index, ls)), "answer": "accept"}
    ),
    "cats.jsonl": lines(lambda t, ls: {"text": t, "cats": {name: float(name in ls) for name in CLASSES}}),
    "one-hot.csv": table(["Sentences", *CLASSES], lambda t, ls: [t, *(int(name in ls) for name in CLASSES)]),
    "truths.csv": table(["id", "text", *CLASSES], lambda t, ls: [1, t, *(name in ls for name in CLASSES)]),
    "numpy.csv": table(["text", "labels"], lambda t, ls: [t, str(np.array(ls))]),
    "pandas.csv": pd.DataFrame(ROWS, columns=["text", "category"]).to_csv(),
    "hub.parquet": hugging_face({"feature": CLASS_LABEL}, [list(map(CLASSES.index, labels)) for _, labels in ROWS]),
}


@pytest.mark.parametrize("name", FILES)
def test_the_labels_arrive_intact(tmp_path, name):
    assert [(document.text, document.labels) for document in read(tmp_path, name, FILES[name])] == ROWS


def test_minus_one_is_no_label_and_a_rejected_row_is_no_example(tmp_path, caplog):
    assert [d.label for d in read(tmp_path, "a.parquet", hugging_face(CLASS_LABEL, [2, -1, 0] * 3))][:3] == [
        "state",
        None,
        "sport",
    ]
    judged = lines(lambda t, ls: {"text": t, "label": ls[0], "answer": "reject" if ls == ["state"] else "accept"})
    assert {d.label for d in read(tmp_path, "a.jsonl", judged)} == {"sport", "money"}
    assert "left out 3 row(s) that were rejected" in caplog.text


def test_two_questions_in_label_studio_need_the_option_that_the_message_names(tmp_path, caplog):
    tasks = [studio_task(*row) for row in ROWS]
    for task in tasks:
        task["annotations"][1]["result"].append({"from_name": "tone", "value": {"choices": ["calm"]}})
    assert read(tmp_path, "a.json", json.dumps(tasks))[0].label is None and "`label_column`" in caplog.text
    assert read(tmp_path, "a.json", json.dumps(tasks), label_column="tone")[0].label == "calm"


def test_flags_and_objects_invent_no_classes(tmp_path):
    flags = table(["text", "is_retweet", "is_reply"], lambda t, ls: [t, int(len(ls) > 1), 0])
    assert {document.label for document in read(tmp_path, "a.csv", flags)} == {None}
    for label in ([{"name": "a"}], [[0, 5, "PERSON"]], '{"a": 1}'):
        with pytest.raises(urdutc.InputError, match="line 1: its label is an object or a list of lists"):
            read(tmp_path, "a.jsonl", lines(lambda t, ls, label=label: {"text": t, "label": label}))
    with pytest.raises(urdutc.SettingError, match="row of 0 and 1"):
        urdutc.train([text for text, _ in ROWS[:8]], [[0, 1], [1, 0]] * 4)


@given(
    st.lists(st.text("ab'\", کھ[]\\", min_size=1).filter(lambda name: name == name.strip()), min_size=1, max_size=30)
)
def test_a_list_reads_back_however_it_was_printed(labels):
    array = np.array(labels, object)
    for printed in (
        json.dumps(labels),
        str(labels),
        str(tuple(labels)),
        str(array),
        repr(array),
        str(list(np.array(labels))),
    ):
        assert listed_labels(printed) == labels, printed
