"""The public `classify_files`. The command `urdutc classify` calls it too."""

import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from urdutc.batch.feed import Feed
from urdutc.batch.labelling import Run, labeller_for
from urdutc.batch.summary import check_summary_name, summary_of, write_summary
from urdutc.errors import Message, Notice, SettingError, ignore, log_warning
from urdutc.files.options import FILE_OPTIONS
from urdutc.files.output import protect_inputs
from urdutc.model.model import Model, load, parameters_of
from urdutc.model.panel import Panel, load_further_models
from urdutc.model.ready import DEFAULT, model_hash
from urdutc.model.storage import to_bytes
from urdutc.text.values import as_texts
from urdutc.validation import check_count, check_number, unusable

PathName = str | os.PathLike[str]


def classify_files(
    paths: PathName | Iterable[PathName],
    output: PathName | None,
    *,
    texts: Iterable[str] = (),
    model: PathName | Model | None = None,
    also: PathName | Iterable[PathName] = (),
    labels: Sequence[str] | None = None,
    min_confidence: float = 0.0,
    precision: float | None = None,
    names: str = "key",
    top_k: int | None = None,
    output_format: str | None = None,
    keep_columns: bool = False,
    resume: bool = False,
    summary: PathName | None = None,
    date_column: str | None = None,
    max_declined: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    on_notice: Callable[[Notice], None] | None = None,
    on_progress: Callable[[int], None] | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """Label every document in the files or folders, write one row for each, and return the summary of the run.

    The arguments are the options of `urdutc classify`, and `reading` takes its input options, such as `text_column`.
    `model` and `also` are names of ready models, or paths. If `output` is None, the rows go to standard output.

    A document that can't be read gets a row with the reason "unreadable", and the run continues. `on_notice` is called
    with each message, which has a `severity`: "note", "warning", "error" or "result". Without `on_notice`, warnings and
    errors go to the "urdutc" logger. `on_progress` is called with the number of documents that are done.
    """
    feed = Feed(_names("paths", paths), as_texts(texts), _checked(reading), on_notice or _log_problem)
    further, model_file = _names("also", also), None if isinstance(model, Model) else _path("model", model)
    output_path, summary_path = _path("output", output), _path("summary", summary)
    _check_outputs(output_path, summary_path, [*feed.paths, *further, str(model_file or "")])
    check_count("jobs", jobs, 0)
    if max_declined is not None:
        check_number("max_declined", max_declined, 0, 1)

    # The models are hashed now, because a model's file may be replaced during the run.
    main, name, main_hash = _loaded(model)
    panel = Panel(main, load_further_models(further))
    wishes = panel.wishes(labels, min_confidence, precision, names)
    labeller = labeller_for(panel, wishes, output_path, output_format, top_k, keep_columns)
    hashes = [main_hash, *map(model_hash, further)]
    run = Run(labeller, hashes, feed, output_path, jobs, scheduler, resume, bool(summary or date_column), date_column)

    def report() -> dict[str, Any]:
        for line in run.tally.lines(has_review=bool(precision)):
            feed.tell(Notice("result", line))
        found = summary_of(run.tally, labeller, name, main_hash)
        if summary_path:
            write_summary(summary_path, found)
        if date_column and not run.tally.months:
            fact = f"No document has a date in a column {date_column!r}."
            feed.tell(Notice("warning", Message(fact, "Check {date_column}.")))
        return found

    try:
        run.write(on_progress or ignore)
    except (KeyboardInterrupt, SystemExit):
        if feed.is_piped() and not output:  # a live feed normally ends with an interruption
            feed.tell(Notice("result", ""))
            report()
        raise
    found = report()
    if max_declined is not None:
        run.tally.check_declined(max_declined)
    return found


def _log_problem(notice: Notice) -> None:
    if notice.severity in ("warning", "error"):
        log_warning(notice.message)


def _loaded(model: PathName | Model | None) -> tuple[Model, str, str]:
    """Return the model, its name for the summary, and the SHA-256 of its file."""
    if isinstance(model, Model):
        return model, "(in memory)", hashlib.sha256(to_bytes(parameters_of(model), model.card)).hexdigest()
    return load(model), Path(model or DEFAULT).name, model_hash(model)


def _path(setting: str, given: Any) -> Path | None:
    if not isinstance(given, str | os.PathLike | None):
        raise unusable(setting, given, "the path of a file")
    return None if given is None else Path(given)


def _names(setting: str, given: Any) -> list[str]:
    """Convert one path or several to a list of strings."""
    try:
        return [os.fsdecode(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    except TypeError:
        raise unusable(setting, given, "names or paths of files") from None


def _checked(reading: dict[str, Any]) -> dict[str, Any]:
    *own, _ = inspect.signature(classify_files).parameters  # the last one is **reading
    known = (*own, *FILE_OPTIONS, "per_file")
    if unknown := [name for name in reading if name not in known]:
        raise SettingError(f"Unknown option {unknown[0]!r}. The options are: {', '.join(known)}.")
    return reading


def _check_outputs(output: Path | None, summary: Path | None, inputs: list[str]) -> None:
    if summary:
        check_summary_name(summary)
        if output and summary.resolve() == output.resolve():
            raise SettingError(Message("", "{summary} and {output} name the same file. Change one of them."))
    for path in filter(None, (output, summary)):
        protect_inputs(path, inputs)
