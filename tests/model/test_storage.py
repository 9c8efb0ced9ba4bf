import io
import json
import pickle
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
        (changed(urdutc=json.dumps({"format": 3})), "too new.*format 3"),
        (changed(weights=array(np.zeros(3))), "not valid"),
        (changed(bias=array(np.array([print], object))), "not valid.*pickle"),
        (changed(words=None), "not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_file_has_its_own_message(tmp_path, data, message):
    (tmp_path / "m").write_bytes(data)
    with pytest.raises(urdutc.ModelFileError, match=message):
        urdutc.load(tmp_path / "m")
