"""Named sets of a recipe's settings. docs/training.md says how each was chosen."""

from typing import Any

_WITH_VECTORS = {"classifier": "svm", "stem": True, "drop_numbers": True, "vectors": True, "intercept": False}

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {},
    "few": _WITH_VECTORS
    | {"features": 20_000, "topic_hints": True, "self_training": True, "balance": 0.5, "cost": 0.5},
    "social": {
        "tokenizer": "social",
        "stopwords": "none",
        "language_check": False,
        "pairs": True,
        "subwords": True,
        "classifier": "svm",
        "features": 200_000,
        "concentration": 0.5,
        "cost": 0.5,
    },
    "tags": _WITH_VECTORS
    | {
        "features": 60_000,
        "concentration": 0.4,
        "balance": 0.2,
        "pairs": True,
        "title_rows": True,
        "topic_hints": True,
        "vector_weight": 0.6,
        "cost": 0.5,
        "intercept": True,
    },
    "news": _WITH_VECTORS
    | {
        "features": 60_000,
        "pairs": True,
        "title_rows": True,
        "concentration": 0.75,
        "balance": 0.5,
        "cost": 0.25,
    },
}
