import io
import json
import pickle
import re
import zipfile

import numpy as np
import pytest

import urdutc
from tests.support import FIXTURES, json_rows

FORMAT_1 = FIXTURES / "format-1.urdutc"


def test_a_model_of_format_1_gives_its_stored_predictions():
    stored = json_rows((FIXTURES / "format-1-predictions.jsonl").read_text(encoding="utf-8"))
    for row, prediction in zip(stored, urdutc.load(FORMAT_1).predict([row["text"] for row in stored]), strict=True):
        assert (prediction.label, prediction.reason) == (row["label"], row["reason"])
        assert prediction.scores == pytest.approx(row["scores"], abs=1e-9)


def changed(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            if (data := members.get(name.partition(".")[0], old.read(name))) is not None:
                new.writestr(name, data)
    return buffer.getvalue()


def array(values):
    buffer = io.BytesIO()
    np.save(buffer, values)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FORMAT_1.read_bytes()[:5000], "truncated"),
        (b"", "truncated"),
        (pickle.dumps({}), "not a urdutc model"),
        (changed(urdutc=None), "not a urdutc model"),
        (changed(urdutc=json.dumps({"format": 99})), "too new.*format 99"),
        (changed(weights=array(np.zeros(3))), "not valid"),
        (changed(bias=array(np.array([print], object))), "not valid.*OBJECT"),
        (changed(words=None), "not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_file_has_its_own_message(tmp_path, data, message):
    (tmp_path / "m").write_bytes(data)
    with pytest.raises(urdutc.ModelFileError, match=message):
        urdutc.load(tmp_path / "m")


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def manifest_with(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("member", "edit"),
    [
        (
            "urdutc.json",
            lambda data: manifest_with(labels=[json.loads(data)["labels"][0]] * len(json.loads(data)["labels"]))(data),
        ),
        ("urdutc.json", manifest_with(calibration={"sharpness": float("nan"), "length_exponent": 0})),
        ("singles.npy", lambda data: saved(np.load(io.BytesIO(data)) - 1)),
        ("scale.npy", lambda data: saved(np.load(io.BytesIO(data)) * 0)),
        ("bias.npy", lambda data: re.sub(rb"\(\d,\), \} {12}", b"(9999999999999,), }", data)),
        ("card.json", lambda data: b"{}"),
        ("language.json", lambda data: b'["verbs 1 x"]'),
        ("words.json", lambda data: json.dumps([[]] * len(json.loads(data))).encode()),
    ],
)
def test_an_edited_model_is_refused(tmp_path, member, edit):
    with zipfile.ZipFile(FIXTURES / "format-1.urdutc") as sound, zipfile.ZipFile(tmp_path / "m", "w") as edited:
        for name in sound.namelist():
            edited.writestr(name, edit(sound.read(name)) if name == member else sound.read(name))
    with pytest.raises(urdutc.ModelFileError, match="not valid"):
        urdutc.load(tmp_path / "m")
