"""Urdu text classification. The names in `__all__` are the public interface; each loads on first use."""

import importlib
from typing import TYPE_CHECKING, Any

from urdutc.errors import InputError, MissingExtraError, ModelFileError, SettingError, UrdutcError
from urdutc.version import __version__

if TYPE_CHECKING:
    from urdutc.batch.classify_files import classify_files
    from urdutc.classifiers.c45 import C45Classifier
    from urdutc.corpus.loading import read_corpus
    from urdutc.documents import Document
    from urdutc.experiments.comparison import Comparison, compare
    from urdutc.experiments.evaluation import Evaluation, evaluate
    from urdutc.experiments.findings import Experiment
    from urdutc.experiments.workflows import ablate, benchmark
    from urdutc.features.estimators import TermSelector, UrduVectorizer
    from urdutc.model.explanation import Explanation
    from urdutc.model.model import Model, classify, load
    from urdutc.model.prediction import Prediction
    from urdutc.text.preprocessor import Preprocessor
    from urdutc.training.train import train

_HOMES = {
    "C45Classifier": "classifiers.c45",
    "Document": "documents",
    "Evaluation": "experiments.evaluation",
    "Experiment": "experiments.findings",
    "Comparison": "experiments.comparison",
    "compare": "experiments.comparison",
    "Explanation": "model.explanation",
    "Model": "model.model",
    "Prediction": "model.prediction",
    "Preprocessor": "text.preprocessor",
    "TermSelector": "features.estimators",
    "UrduVectorizer": "features.estimators",
    "ablate": "experiments.workflows",
    "benchmark": "experiments.workflows",
    "classify": "model.model",
    "classify_files": "batch.classify_files",
    "evaluate": "experiments.evaluation",
    "load": "model.model",
    "read_corpus": "corpus.loading",
    "train": "training.train",
}

__all__ = [
    "C45Classifier",
    "Comparison",
    "Document",
    "Evaluation",
    "Experiment",
    "Explanation",
    "InputError",
    "MissingExtraError",
    "Model",
    "ModelFileError",
    "Prediction",
    "Preprocessor",
    "SettingError",
    "TermSelector",
    "UrduVectorizer",
    "UrdutcError",
    "__version__",
    "ablate",
    "benchmark",
    "classify",
    "classify_files",
    "compare",
    "evaluate",
    "load",
    "read_corpus",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'urdutc' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"urdutc.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
