"""Growing and pruning a C4.5 tree. A tree over words can be thousands of levels deep, so nothing here is recursive."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import NormalDist
from typing import Any

import numpy as np

from urdutc.classifiers.c45_splits import Rows, Splitter


@dataclass(eq=False)
class Node:
    rows: list[int]
    counts: list[float]
    column: int = -1
    threshold: float = 0.0
    children: tuple["Node", ...] = ()  # at or below the threshold, then above it
    subtree_errors: float = 0.0

    def errors(self) -> float:
        return sum(self.counts) - max(self.counts)


def top_down(root: Node) -> Iterator[Node]:
    """Yield the nodes, parents before children. If the caller turns a node into a leaf, its children are skipped."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(node.children)


def grow(splitter: Splitter, rows: Rows, least_rows: int) -> Node:
    def leaf(rows: Rows) -> Node:
        return Node(rows.tolist(), splitter.class_counts(rows).tolist())

    root = leaf(rows)
    stack = [(root, rows, splitter.presence(rows))]
    while stack:
        node, rows, presence = stack.pop()
        if len(rows) < 2 * least_rows or not node.errors():
            continue
        if (test := splitter.best_test(rows, np.array(node.counts), presence)) is None:
            continue
        node.column, node.threshold = test
        above = splitter.above(rows, *test)
        sides = rows[~above], rows[above]
        node.children = leaf(sides[0]), leaf(sides[1])
        small = int(len(sides[1]) < len(sides[0]))
        counted = splitter.presence(sides[small])  # the larger side's counts come by subtraction
        stack.append((node.children[1 - small], sides[1 - small], presence - counted))
        stack.append((node.children[small], sides[small], counted))
    _collapse(root)
    return root


def _collapse(root: Node) -> None:
    """Undo splits that make no fewer training errors than a leaf would."""
    for node in reversed(list(top_down(root))):
        node.subtree_errors = sum(c.subtree_errors for c in node.children) if node.children else node.errors()
    for node in top_down(root):
        if node.subtree_errors >= node.errors() - 1e-3:
            node.children = ()


def error_estimator(confidence: float) -> Callable[[list[float]], float]:
    """Return a function for a leaf's pessimistic number of errors: the upper end of a binomial confidence interval."""
    z = NormalDist().inv_cdf(1 - confidence)

    @cache
    def estimate(rows: float, errors: float) -> float:
        if errors == 0:
            return rows * (1 - confidence ** (1 / rows))
        if errors + 0.5 >= rows:
            return rows
        rate = (errors + 0.5) / rows
        spread = z * math.sqrt(rate / rows - rate**2 / rows + z**2 / (4 * rows**2))
        return rows * (rate + z**2 / (2 * rows) + spread) / (1 + z**2 / rows)

    return lambda counts: estimate(sum(counts), sum(counts) - max(counts))


def row_values(matrix: Any) -> list[dict[int, float]]:
    columns, values, bounds = matrix.indices.tolist(), matrix.data.tolist(), matrix.indptr.tolist()
    return [dict(zip(columns[a:b], values[a:b], strict=True)) for a, b in pairwise(bounds)]


def prune(root: Node, values: list[dict[int, float]], classes: list[int], confidence: float, raising: bool) -> None:
    """Work from the bottom up.

    Replace a subtree by a leaf, or by its larger branch, if the estimated error is no worse.
    """
    estimate = error_estimator(confidence)
    stack = list(top_down(root))
    while stack:
        node = stack.pop()
        as_leaf = estimate(node.counts)
        if not node.children:
            node.subtree_errors = as_leaf
            continue
        smaller, larger = sorted(node.children, key=lambda child: len(child.rows))
        as_tree = node.subtree_errors = smaller.subtree_errors + larger.subtree_errors
        as_branch = math.inf
        if raising:
            recounted: dict[Node, list[float]] = {}
            for row in smaller.rows:
                leaf, value = larger, values[row].get
                while leaf.children:
                    leaf = leaf.children[value(leaf.column, 0.0) > leaf.threshold]
                recounted.setdefault(leaf, leaf.counts.copy())[classes[row]] += 1
            change = sum(estimate(counts) - leaf.subtree_errors for leaf, counts in recounted.items())
            as_branch = larger.subtree_errors + change
        if as_leaf <= min(as_tree, as_branch) + 0.1:
            node.children, node.subtree_errors = (), as_leaf
        elif as_branch <= as_tree + 0.1:
            node.column, node.threshold, node.children = larger.column, larger.threshold, larger.children
            changed = _send_down(node, smaller.rows, values, classes)
            stack.extend(below for below in top_down(node) if below is node or below in changed)


def _send_down(top: Node, rows: list[int], values: list[dict[int, float]], classes: list[int]) -> set[Node]:
    changed = set()
    for row in rows:
        node = top
        while node.children:
            node = node.children[values[row].get(node.column, 0.0) > node.threshold]
            node.rows.append(row)
            node.counts[classes[row]] += 1
            changed.add(node)
    return changed
