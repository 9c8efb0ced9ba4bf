"""The public `train`, and the choice between training from scratch and building on a base."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from urdutc.documents import Document, as_labels
from urdutc.errors import InputError, Message, Progress, SettingError, ignore, log_warning
from urdutc.labels import NO_LABEL
from urdutc.model.model import Model, is_tagger
from urdutc.text.values import as_list, as_texts
from urdutc.training.adapting.base import Base, BaseModel
from urdutc.training.adapting.building import build_on
from urdutc.training.recipe import Recipe, for_a_tagger
from urdutc.training.trainer import train_documents
from urdutc.validation import check_switch


class Training:
    """One training run.

    It checks the settings and loads the base first, to find mistakes before a large corpus is read.
    """

    def __init__(
        self, settings: Mapping[str, Any], base: BaseModel | None, independent: bool, source_field: str | None
    ) -> None:
        self.base = None if base is None else Base.of(base)
        self.is_tagger, self._source_field = check_switch("independent", independent), source_field
        if self.base:
            self.base.check_settings(settings, self.is_tagger)
            self.is_tagger = is_tagger(self.base.model)
            if source_field:
                fact = "Sources are not used when building on a base."
                raise SettingError(Message(fact, "Remove {source_field} or {base}."))
        elif self.is_tagger:
            settings = for_a_tagger(settings)
        self.recipe = Recipe.of(settings)

    def run(self, documents: Iterable[Document], warn: Callable[[str], None], progress: Progress = ignore) -> Model:
        if self.base:
            return build_on(self.base, documents, warn, self.recipe.seed, progress)
        return train_documents(documents, self.recipe, self._source_field, warn, self.is_tagger, progress=progress)


def train(
    texts: Iterable[str | None],
    labels: Iterable[Any],
    *,
    titles: Iterable[str | None] | None = None,
    sources: Iterable[str] | None = None,
    base: BaseModel | None = None,
    independent: bool = False,
    **settings: Any,
) -> Model:
    """Train a calibrated model.

    By default it is naive Bayes for under 1,000 texts, and otherwise a linear SVM. It selects its terms by information
    gain.

    A text's label may be a list, with the main label first. The model can then give several labels. `settings` are the
    options of `urdutc train`, with underscores: `scorer="chi"`, `title_rows=True`. `preset="few"` is the best for up to
    about 100 examples per class, and it also learns from texts whose label is None. `sources` names each text's outlet,
    for balancing and calibration. Any text that is left out is reported as a warning on the "urdutc" logger.
    `model.card` shows the settings that were used.

    `base` is a ready model's name, a path or a Model. The new model keeps all the labels and knowledge of the base,
    learns your corrections, and gains any new labels. Texts whose label is None show it what ordinary stories are like.

    With `independent`, the model is a tagger: a text gets any number of labels. [] marks an example that has none.
    """
    training = Training(settings, base, independent, None if sources is None else "source")
    label_sets = list(map(_as_tags if training.is_tagger else as_labels, as_list(labels)))
    columns: dict[str, list[Any]] = {"texts": as_texts(texts), "labels": label_sets}
    columns |= {
        name: as_texts(given) for name, given in (("titles", titles), ("sources", sources)) if given is not None
    }
    if len({len(values) for values in columns.values()}) > 1:
        sizes = ", ".join(f"{len(values)} {name}" for name, values in columns.items())
        raise InputError(f"The lengths differ: {sizes}. Give one of each for every text.")
    blank = [""] * len(columns["texts"])
    rows = zip(
        columns["texts"], columns.get("titles", blank), columns["labels"], columns.get("sources", blank), strict=True
    )
    documents = [
        Document(place, text, title, meta={"source": source}, labels=label_set)
        for place, (text, title, label_set, source) in enumerate(rows)
    ]
    return training.run(documents, log_warning)


def _as_tags(value: Any) -> list[str]:
    """Convert a value to a tagger's labels. They have no order, so a set is accepted too."""
    value = sorted(value) if isinstance(value, set | frozenset) else value
    is_list = isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1
    return as_labels(value) or ([NO_LABEL] if is_list else [])
