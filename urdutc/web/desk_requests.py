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
        Field(description="In an export: the column to believe where the two disagree. Default: final_label."),
    ] = None
    if_unrecorded: Annotated[
        Literal["model", "person"] | None,
        Field(description="In an export with no record: whose the model's rows are now. Default: the model's."),
    ] = None


class Layouts(_Body):
    layouts: Annotated[dict[str, LayoutChoice], Field(description="By the keys that the survey gives.")] = {}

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
        Field(description="The labels of people that you last saw. A story that has others now is left as it is."),
    ] = {}


class Rows(_Body):
    stories: Annotated[list[int], Field(max_length=_MOST_AT_ONCE)]


class Section(_Body):
    name: Name
    old_name: Name | None = None
    merge: Annotated[bool | None, Field(description="Whether it may be merged with a label of the new name.")] = None


class SectionChange(_Body):
    old_name: Name
    name: Annotated[Name | None, Field(description="Leave it out to ask about deleting the section.")] = None


class Relabelling(_Body):
    model: Name


class Teaching(_Body):
    this_batch_only: bool = False
    batches: Annotated[list[int] | None, Field(description="Default: those that follow this batch's scheme.")] = None
    afresh: Annotated[bool | None, Field(description="Default: only if the labels are a scheme of their own.")] = None


class Export(_Body):
    format: Literal["xlsx", "csv", "jsonl"]
    checked_only: bool = False
    tag: Name | None = None
    place: Name | None = None
