"""Ordering a batch's checked stories so that the most likely mistakes come first."""

import numpy as np

from urdutc.desk.examples import documents_of
from urdutc.desk.jobs import Job
from urdutc.desk.shortlists import SUSPECTS, Shortlist
from urdutc.desk.workspace import Workspace
from urdutc.errors import InputError

_FEWEST_STORIES, MOST_STORIES = 10, 20_000


def find_suspects(workspace: Workspace, batch: int, job: Job) -> int:
    """Save the checked stories whose labels are probably wrong as the shortlist SUSPECTS. Return their number."""
    job.advance("Gathering your labels")
    from urdutc.experiments.audit import audit

    with workspace.store.lock:
        sheet, names_revision = workspace.sheet(batch), workspace.names_revision
        checked = np.flatnonzero(sheet.by_person).tolist()
        labels = [sheet.verdict(number)["labels"] for number in checked]
    if len(checked) < _FEWEST_STORIES or len({main for main, *_ in labels}) < 2:
        raise InputError(f"To find wrong labels, first check {_FEWEST_STORIES} stories, in two or more sections.")
    if len(checked) > MOST_STORIES:
        limit = f"The desk can look for wrong labels in up to {MOST_STORIES:,} checked stories."
        raise InputError(f"{limit} Download the checked stories, and use the command `urdutc corpus audit`.")
    documents = documents_of(workspace, batch, checked)
    for document, number, names in zip(documents, checked, labels, strict=True):
        document.id, document.labels = number, names
    suspects = audit(documents, progress=lambda done, total: job.advance("Judging each checked story", done / total))
    stories = np.array([suspect.document.id for suspect in suspects], np.int64)
    with workspace.store.changing() as database:
        workspace.sheet(batch)  # raises if the batch has been deleted meanwhile
        workspace.check_names(names_revision)
        Shortlist(SUSPECTS, stories, [suspect.suggested for suspect in suspects]).write(database, batch)
        workspace.changed(sheets_too=True)
    return len(suspects)
