"""The route that classifies: its request, its reply, and the models that a request may choose."""

from functools import cache, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from urdutc.documents import Document
from urdutc.model.model import Model, load
from urdutc.model.panel import Panel
from urdutc.model.ready import ready_path
from urdutc.text.damage import printable

MAX_BATCH = 1000
ReadyName = Literal["news", "topics", "tags", "places"]  # never a path: these routes need no token


class GivenDocument(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str | int | None = None
    title: str | None = None
    text: str | None = None


class ClassifyRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: Annotated[list[str | None] | None, Field(description=f"At most {MAX_BATCH}.", max_length=MAX_BATCH)] = None
    documents: Annotated[list[GivenDocument] | None, Field(description="In place of texts.", max_length=MAX_BATCH)] = (
        None
    )
    labels: list[str] | None = None
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.0
    model: Annotated[ReadyName | None, Field(description="Default: the model that the server was started with.")] = None
    also: Annotated[list[ReadyName], Field(max_length=4)] = []
    names: Literal["key", "urdu", "iptc"] = "key"
    precision: Annotated[float | None, Field(ge=0.5, le=1)] = None

    @model_validator(mode="after")
    def _has_texts_or_documents(self) -> Self:
        if (self.texts is None) == (self.documents is None):
            raise ValueError("give either texts or documents")
        return self


class Labelled(BaseModel):
    """Each model in `also` adds a list of labels, under its name."""

    model_config = ConfigDict(extra="allow")
    id: Annotated[str | int | None, Field(description="Only for documents.")] = None
    label: str | None
    confidence: float
    scores: dict[str, float]
    reason: str | None
    labels: list[str]
    review: Annotated[bool | None, Field(description="Only with a precision.")] = None


class ClassifyReply(BaseModel):
    predictions: list[Labelled]


@cache
def _ready(name: str) -> Model:
    return load(ready_path(name))  # by path, because `load(name)` would prefer a local file of that name


@lru_cache(maxsize=4)
def _panel(model: Model, also: tuple[str, ...]) -> Panel:
    return Panel(model, {name: _ready(name) for name in also})


def classified(served: Model, body: ClassifyRequest) -> ClassifyReply:
    panel = _panel(_ready(body.model) if body.model else served, tuple(body.also))
    documents = body.documents or []
    texts = body.texts or [Document("", given.text or "", given.title or "").full_text for given in documents]
    verdicts = panel.decide(texts, panel.wishes(body.labels, body.min_confidence, body.precision, body.names))
    columns: dict[str, list[Any]] = dict(verdicts.also)
    if documents:
        columns["id"] = [printable(given.id) if isinstance(given.id, str) else given.id for given in documents]
    if verdicts.main.review is not None:
        columns["review"] = verdicts.main.review.tolist()
    rows = [
        Labelled(
            label=p.label,
            confidence=p.confidence,
            scores=p.scores,
            reason=p.reason,
            labels=p.labels,
            **{key: column[place] for key, column in columns.items()},
        )
        for place, p in enumerate(verdicts.main.predictions())
    ]
    return ClassifyReply(predictions=rows)
