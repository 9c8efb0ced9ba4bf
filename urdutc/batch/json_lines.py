"""A batch's decisions as JSON Lines.

Each column is encoded first, and then the lines are joined. orjson encodes the ids, and numpy writes the digits.
Encoding an object for each row would add a fifth to the time of `classify` on headlines. It would also write 0.000004
as 4e-6, which changes the released output.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from urdutc.features.arrays import Floats
from urdutc.files.guards import to_json
from urdutc.model.decisions import Decisions
from urdutc.model.panel import Verdicts

_PADDING = b"\0"  # JSON text never has this byte


def json_lines(ids: Sequence[str | int], verdicts: Verdicts, top_k: int | None) -> str:
    decisions = verdicts.main
    columns = {
        "id": _ids(ids),
        "label": _few_values(decisions.main_labels()),
        "confidence": _six_decimals(decisions.confidence).view("S8").ravel().tolist(),
        "scores": _scores(decisions, top_k),
        "reason": _few_values(map(decisions.reasons.get, range(len(ids)))),
        "labels": _few_values(map(tuple, decisions.label_sets())),
    }
    if decisions.review is not None:
        columns["review"] = _few_values(decisions.review.tolist())
    columns |= {name: _few_values(map(tuple, label_sets)) for name, label_sets in verdicts.also.items()}
    line = b"{" + b", ".join(_encoded(key).replace(b"%", b"%%") + b": %b" for key in columns) + b"}\n"
    return b"".join([line % row for row in zip(*columns.values(), strict=True)]).decode()


@lru_cache(maxsize=20_000)
def _encoded(value: Any) -> bytes:
    return to_json(value).encode(errors="replace")


def _few_values(values: Iterable[Any]) -> list[bytes]:
    """Encode a column that has only a few distinct values. A cache encodes each of them once."""
    return list(map(_encoded, values))


def _ids(ids: Sequence[str | int]) -> list[bytes]:
    try:
        return list(map(orjson.dumps, ids))
    except orjson.JSONEncodeError:  # a number of over 64 bits, or a lone surrogate
        return list(map(_encoded, ids))


def _six_decimals(probabilities: Floats) -> NDArray[np.uint8]:
    """Write each probability as eight characters, such as 0.250000. They are on a new last axis."""
    characters = np.full((*probabilities.shape, 8), ord("."), np.uint8)
    rest = np.rint(probabilities * 1e6).astype(np.uint32)
    for place in (7, 6, 5, 4, 3, 2, 0):
        shorter = rest // 10
        characters[..., place] = rest - 10 * shorter + ord("0")
        rest = shorter
    return characters


def _scores(decisions: Decisions, top_k: int | None) -> list[bytes]:
    """Return each text's JSON object of labels and probabilities, with the most likely label first."""
    order, probabilities = decisions.ranked(top_k)
    entries = _blank_entries(decisions.names).take(order, axis=0)  # (texts, ranks, bytes)
    entries[:, :, -10:-2] = _six_decimals(probabilities)
    entries[:, -1, -2:] = list(b"}\n")
    scores = [b"{" + line for line in entries.tobytes().translate(None, _PADDING).splitlines()]
    for place in decisions.reasons:
        if not decisions.is_scored(place):
            scores[place] = b"{}"
    return scores


def _blank_entries(names: list[str]) -> NDArray[np.uint8]:
    """Return a row of bytes for each label, with a probability of 0.

    Padding at the start makes all rows equally long.
    """
    entries = [_encoded(name) + b": 0.000000, " for name in names]
    width = max(map(len, entries))
    return np.frombuffer(b"".join(entry.rjust(width, _PADDING) for entry in entries), np.uint8).reshape(-1, width)
