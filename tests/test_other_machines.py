"""What differs on Windows, imitated."""

import os

import numpy as np

from urdutc.atomic import replacing
from urdutc.features.lookup import TermLookup
from urdutc.features.terms import Terms


def test_pair_keys_hold_with_32_bit_indices():
    count, none = 50_000, np.empty(0, np.int64)
    everything = Terms(list(map(str, range(count))), np.arange(count), np.array([count * count - 2]), none)
    terms = everything.subset(np.arange(count + 1, dtype=np.int32))
    assert terms.pairs.tolist() == [count * count - 2]
    lookup = TermLookup(terms)
    assert lookup.pairs(np.zeros(2, np.int32), lookup.positions(["49999", "49998"]))[1].tolist() == [count]


def test_an_empty_folder_is_replaced(tmp_path, monkeypatch):
    def replace_no_folder(source, target, replace=os.replace):
        if os.path.isdir(target):
            raise PermissionError(target)
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_no_folder)
    (tmp_path / "out").mkdir()
    with replacing(tmp_path / "out") as temporary:
        temporary.mkdir()
        (temporary / "a").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "a"]
