"""Correlation-based subset selection with best-first search, as in Weka's CfsSubsetEval -L."""

from dataclasses import dataclass

import numpy as np

from urdutc.features.arrays import Floats
from urdutc.features.count_table import CountTable, divide, x_log_x
from urdutc.features.formulas import symmetrical_uncertainty, term_entropy

_OPEN_SUBSETS = 5
_STALE_EXPANSIONS = 5
_LEAST_GAIN = 1e-5


@dataclass(frozen=True)
class _Subset:
    merit: float
    members: tuple[int, ...]


def _redundancy(table: CountTable, columns: np.ndarray) -> Floats:
    """Return the symmetrical uncertainty (SU) of each pair of these terms."""
    presence = (table.matrix[:, columns] != 0).astype(float)
    both = (presence.T @ presence).toarray()
    total, frequency = presence.shape[0], both.diagonal()
    cells = (both, frequency[:, None] - both, frequency - both, total - frequency[:, None] - frequency + both)
    joint = -sum(x_log_x(cell / total) for cell in cells)
    entropies = np.add.outer(*[term_entropy(frequency, total)] * 2)
    uncertainty = divide(2 * (entropies - joint), entropies)
    return np.where(uncertainty < 1e-6, 1, uncertainty)  # as Weka does


def search_subset(table: CountTable, candidates: int) -> tuple[list[int], float]:
    """Search the `candidates` terms with the highest SU.

    Return the best subset, in order of addition, and its merit.
    """
    relevance = symmetrical_uncertainty(table)
    ranked = np.argsort(-relevance, kind="stable")
    columns = np.sort(ranked[table.document_frequency[ranked] > 0][:candidates])
    # Weka keeps these in single precision, which decides near ties.
    relevance = relevance[columns].astype(np.float32).astype(float)
    redundancy = _redundancy(table, columns).astype(np.float32).astype(float)

    best = _Subset(0.0, ())
    frontier, expanded, stale = [best], set(), 0
    while frontier and stale < _STALE_EXPANSIONS:
        members = frontier.pop(0).members
        expanded.add(frozenset(members))
        inside = list(members)
        overlap = redundancy[inside].sum(axis=0)
        pairs = overlap[inside].sum() - redundancy[inside, inside].sum()
        merits = (relevance[inside].sum() + relevance) / np.sqrt(len(inside) + 1 + pairs + 2 * overlap)
        merits[inside] = -np.inf
        stale += 1
        for term in np.flatnonzero(merits > best.merit + _LEAST_GAIN).tolist():
            if merits[term] > best.merit + _LEAST_GAIN:
                best, stale = _Subset(float(merits[term]), (*members, term)), 0
        seen = expanded | {frozenset(subset.members) for subset in frontier}
        for term in np.argsort(-merits, kind="stable")[: 2 * _OPEN_SUBSETS].tolist():
            if term not in members and frozenset((*members, term)) not in seen:
                frontier.append(_Subset(float(merits[term]), (*members, term)))
        frontier = sorted(frontier, key=lambda subset: -subset.merit)[:_OPEN_SUBSETS]
    return columns[list(best.members)].tolist(), best.merit
