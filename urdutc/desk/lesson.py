"""What teaching changed in a batch, what to check next, and a fair comparison of the new model with the earlier one."""

import math
from collections import Counter
from typing import Any

import numpy as np

from urdutc.corpus.copies import first_copies
from urdutc.desk.examples import documents_of
from urdutc.desk.guesses import Guesses
from urdutc.desk.sheet import Sheet
from urdutc.desk.shortlists import MOVED, NEXT, SAMPLE, Shortlist
from urdutc.desk.workspace import Workspace
from urdutc.documents import Document
from urdutc.features.arrays import Floats, Integers
from urdutc.model.decisions import Decisions
from urdutc.model.model import Model
from urdutc.training.adapting.next_checks import distance_from_border, most_worth_checking

SAMPLE_SIZE = 30
_SAMPLE_CANDIDATES = 300
_YOUNG_BELOW = 100  # an added section with fewer examples gets a list of stories to check next
_MOST_YOUNG = 8  # the most sections that get such a list
_Z, _ALPHA = 1.96, 0.05


class Borders:
    """Each story's distance from the decision boundary of each added section that has few examples."""

    def __init__(self, model: Model) -> None:
        sizes, added = model.card["data"]["labels"], model.card.get("base", {}).get("added_labels", [])
        young = [label for label in reversed(added) if sizes[label] < _YOUNG_BELOW][:_MOST_YOUNG]
        self.distances: dict[str, list[Floats]] = {label: [] for label in young}

    def add(self, decisions: Decisions) -> None:
        for label, parts in self.distances.items():
            parts.append(distance_from_border(decisions.probabilities, decisions.names.index(label)))


def shortlists_for(
    workspace: Workspace,
    batch: int,
    guesses: Guesses,
    borders: Borders,
    examples: list[Document],
    merged: dict[str, str],
) -> list[Shortlist]:
    """Make the shortlists to show after teaching. They contain only unchecked stories.

    Call it just before `guesses` replace the batch's current guesses.
    """
    sheet = workspace.sheet(batch)
    before = np.array(sheet.main_guesses(np.arange(len(sheet))), object)
    after = np.array(
        guesses.main_labels(lambda label: workspace.vocabulary().spelled(merged.get(label, label))), object
    )
    moved = np.flatnonzero((before != after) & ~sheet.by_person)
    sample = _sample(workspace, batch, np.flatnonzero((after != "") & ~sheet.by_person), examples)
    shortlists = [Shortlist(MOVED, moved, before[moved].tolist()), Shortlist(SAMPLE, sample, before[sample].tolist())]
    for section, parts in borders.distances.items():
        if section in merged:
            continue
        stories = most_worth_checking(np.where(sheet.by_person, np.inf, np.concatenate(parts)))
        shortlists.append(Shortlist(NEXT, stories, [""] * len(stories), section))
    return shortlists


def _sample(workspace: Workspace, batch: int, stories: Integers, examples: list[Document]) -> Integers:
    """Draw a random sample of the stories, without copies.

    A copy of a training example would make the new model look too good. A copy of another story in the sample would
    count twice.
    """
    drawn = np.random.RandomState(len(examples)).permutation(stories)[:_SAMPLE_CANDIDATES]
    firsts = first_copies([*examples, *documents_of(workspace, batch, drawn.tolist())])
    is_first = np.equal(firsts, np.arange(len(firsts)))[len(examples) :]
    return drawn[is_first][:SAMPLE_SIZE]


def moves(sheet: Sheet) -> list[dict[str, Any]]:
    """How many stories teaching moved between each pair of labels. "" stands for no label."""
    if (moved := sheet.shortlists.get((MOVED, ""))) is None:
        return []
    pairs = Counter(zip(moved.hints, sheet.main_guesses(moved.stories), strict=True))
    return [{"from": before, "to": after, "stories": count} for (before, after), count in pairs.most_common()]


def comparison(sheet: Sheet) -> dict[str, Any] | None:
    """Compare the new model with the earlier one on the random sample.

    Return None until the whole sample is checked, because the stories that a person checks first are not random.
    """
    sample = sheet.shortlists.get((SAMPLE, ""))
    if sample is None or not len(sample.stories) or not sheet.by_person[sample.stories].all():
        return None
    truth = np.array(sheet.main_labels(sample.stories))
    earlier, new = truth == np.array(sample.hints), truth == np.array(sheet.main_guesses(sample.stories))
    return {
        "stories": len(truth),
        "earlier_right": int(earlier.sum()),
        "right": int(new.sum()),
        "interval": wilson_interval(float(new.mean()), len(truth)),
        "is_clear": _sign_test(int((new & ~earlier).sum()), int((earlier & ~new).sum())) < _ALPHA,
    }


def _sign_test(wins: int, losses: int) -> float:
    """Return the two-sided p-value: the chance of a result this uneven if the two models are equally good."""
    return 2 * sum(math.comb(wins + losses, count) for count in range(min(wins, losses) + 1)) / 2 ** (wins + losses)


def wilson_interval(share: float, size: int) -> list[float]:
    spread = _Z * (share * (1 - share) / size + _Z**2 / (4 * size**2)) ** 0.5
    return [round((share + _Z**2 / (2 * size) + side * spread) / (1 + _Z**2 / size), 3) for side in (-1, 1)]
