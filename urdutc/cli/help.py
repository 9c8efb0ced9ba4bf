"""The layout of --help: the options that most people need come first, and the research settings come last."""

import inspect
from collections.abc import Callable, Collection
from typing import Any

import click

_MAIN = "Options"
# An option that isn't listed here is one of its command's main options, and comes in the first section.
_SECTIONS = {
    "Choosing labels": "labels min_confidence top_k",
    "Long and unattended runs": "resume summary date_column max_declined jobs scheduler",
    "Reading the input": "format encoding lines split stories sheet header_row delimiter text_column title_column "
    "id_column per_file label_column label_separator label_pattern categories passages",
    "Testing": "repeats test group_by sample shuffle_labels corrections tune predictions baseline",
    "Preprocessing": "stem stemmer stopwords normalizer tokenizer keep_diacritics language language_check",
    "Research settings: terms": "pairs subwords drop_numbers min_df prior aggregation cfs_candidates weighting "
    "concentration vectors vector_weight topic_hints",
    "Research settings: classifiers": "cost intercept neighbours distance_weighted degree gamma self_training "
    "title_rows balance class_weights source_field seed",
}
_SECTION_OF = {name: section for section, names in _SECTIONS.items() for name in names.split()}
_MOST_IN_ONE_LIST = 12


class Command(click.Command):
    """A command whose --help has sections. `main_options` names options that it moves up to the first section."""

    def __init__(self, *arguments: Any, main_options: Collection[str] = (), **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._main_options = main_options

    def get_short_help_str(self, limit: int = 45) -> str:
        """Return the whole first paragraph of the help. Click would cut it to fit one line."""
        return " ".join(inspect.cleandoc(self.help or "").partition("\n\n")[0].split())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option)]
        records = {option.name or "": row for option in options if (row := option.get_help_record(ctx))}
        sections: dict[str, list[tuple[str, str]]] = {section: [] for section in (_MAIN, *_SECTIONS)}
        for name, row in records.items():
            is_main = len(records) <= _MOST_IN_ONE_LIST or name in self._main_options
            sections[_MAIN if is_main else _SECTION_OF.get(name, _MAIN)].append(row)
        for section, rows in sections.items():
            if rows:
                with formatter.section(section):
                    formatter.write_dl(rows)


class OptionWithNames(click.Option):
    """An option whose help has the placeholder {names}.

    The names come from a module that is slow to import, so they are filled in only when the help is shown.
    """

    def __init__(self, *arguments: Any, names: Callable[[], list[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._names = names

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (record[0], record[1].replace("{names}", ", ".join(self._names())))
