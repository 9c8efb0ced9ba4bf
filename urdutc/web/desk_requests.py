"""The bodies of the desk's requests."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(max_length=300)]
_MOST_AT_ONCE = 5000


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(_Body):
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    lines: bool = False
    stories: bool = False


class LayoutChoice(Choice):
    leave_out: bool = False
    if_unclear: Annotated[
        Literal["final_label", "final_labels"] | None,
        Field(description="For an export: the label column to use if the two disagree. Default: final_label."),
    ] = None
    if_unrecorded: Annotated[
        Literal["model", "person"] | None,
        Field(
            description="For an export with no record column: whether the labels that are marked as the model's "
            "still count as the model's, or as checked by a person. Default: model."
        ),
    ] = None


class Layouts(_Body):
    layouts: Annotated[dict[str, LayoutChoice], Field(description="Choices, by the layout keys from the survey.")] = {}

    def by_layout(self) -> dict[str, dict[str, Any]]:
        return {key: choice.model_dump() for key, choice in self.layouts.items()}


class Reading(_Body):
    choices: list[Choice] = []

    def options(self) -> list[dict[str, Any]]:
        return [choice.model_dump() for choice in self.choices]


class NewBatch(Reading, Layouts):
    name: Name
    model: Name


class Corrections(_Body):
    labels: Annotated[dict[int, list[Name] | None], Field(max_length=_MOST_AT_ONCE)]
    expected: Annotated[
        dict[int, list[Name] | None],
        Field(description="The checked labels that you last saw. A story is skipped if its labels have changed since."),
    ] = {}


class Rows(_Body):
    stories: Annotated[list[int], Field(max_length=_MOST_AT_ONCE)]


class Section(_Body):
    name: Name
    old_name: Name | None = None
    merge: Annotated[bool | None, Field(description="Whether to merge if the new name is already a label.")] = None


class SectionChange(_Body):
    old_name: Name
    name: Annotated[Name | None, Field(description="Leave it out to ask about deleting the section.")] = None


class Relabelling(_Body):
    model: Name


class Teaching(_Body):
    this_batch_only: bool = False
    batches: Annotated[
        list[int] | None,
        Field(description="The batches to learn from. Default: those whose labels are like this batch's."),
    ] = None
    afresh: Annotated[
        bool | None,
        Field(description="Whether to train from scratch. Default: only if your sections replace the model's labels."),
    ] = None


class Export(_Body):
    format: Literal["xlsx", "csv", "jsonl"]
    checked_only: bool = False
    tag: Name | None = None
    place: Name | None = None
