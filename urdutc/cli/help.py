"""The layout of --help: the options that most people need come first, and the research settings come last."""

import inspect
from collections.abc import Callable
from typing import Any

import click

_MAIN = "Options"
# An option that isn't listed here is one of its command's main options.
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
    def get_short_help_str(self, limit: int = 45) -> str:
        """The whole first paragraph. Click would cut it off to fit one line."""
        return " ".join(inspect.cleandoc(self.help or "").partition("\n\n")[0].split())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option)]
        records = {option.name: row for option in options if (row := option.get_help_record(ctx))}
        section_of = _SECTION_OF if len(records) > _MOST_IN_ONE_LIST else {}
        for section in (_MAIN, *_SECTIONS):
            if rows := [row for name, row in records.items() if section_of.get(name or "", _MAIN) == section]:
                with formatter.section(section):
                    formatter.write_dl(rows)


class OptionWithNames(click.Option):
    """Its help has {names}, which come from a table. The table is slow to import, so that waits for --help."""

    def __init__(self, *arguments: Any, names: Callable[[], list[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._names = names

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (record[0], record[1].replace("{names}", ", ".join(self._names())))
