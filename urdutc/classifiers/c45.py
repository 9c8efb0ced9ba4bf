"""C4.5 as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from urdutc.classifiers import c45_tree
from urdutc.classifiers.c45_splits import Splitter
from urdutc.validation import check_number, check_switch


class C45Classifier(ClassifierMixin, BaseEstimator):
    """Quinlan's C4.5 as Weka's J48 builds it: gain ratio, pessimistic pruning and subtree raising.

    If the matrix has only 0 and 1, its columns are nominal attributes, unless `numeric` is set. Any other matrix is
    split at thresholds. After `fit`, `tree_size_` and `n_leaves_` count the nodes and leaves.
    """

    def __init__(
        self,
        confidence: float = 0.25,
        min_samples_leaf: int = 2,
        prune: bool = True,
        subtree_raising: bool = True,
        numeric: bool = False,
    ) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.prune = prune
        self.subtree_raising = subtree_raising
        self.numeric = numeric

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float)
        check_classification_targets(y)
        check_number("confidence", self.confidence, 1e-12, 0.5)
        check_number("min_samples_leaf", self.min_samples_leaf, 1)
        for switch in ("prune", "subtree_raising", "numeric"):
            check_switch(switch, getattr(self, switch))
        self.classes_, classes = np.unique(y, return_inverse=True)
        matrix = _canonical(X)
        nominal = not self.numeric and bool((matrix.data == 1).all())
        splitter = Splitter(matrix, classes, self.min_samples_leaf, nominal)
        root = c45_tree.grow(splitter, np.arange(len(classes)), self.min_samples_leaf)
        if self.prune:
            c45_tree.prune(root, c45_tree.row_values(matrix), classes.tolist(), self.confidence, self.subtree_raising)

        nodes = {node: number for number, node in enumerate(c45_tree.top_down(root))}
        self.tests_ = [(node.column, node.threshold, [nodes[child] for child in node.children]) for node in nodes]
        self.counts_ = np.array([node.counts for node in nodes])
        self.tree_size_ = len(nodes)
        self.n_leaves_ = sum(not node.children for node in nodes)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        leaves = []
        for values in c45_tree.row_values(_canonical(validate_data(self, X, accept_sparse="csr", reset=False))):
            number = 0
            while children := self.tests_[number][2]:
                column, threshold, _ = self.tests_[number]
                number = children[values.get(column, 0.0) > threshold]
            leaves.append(number)
        counts = self.counts_[leaves]
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _canonical(X: Any) -> Any:
    matrix = sparse.csr_matrix(X, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix
