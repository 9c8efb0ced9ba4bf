"""The scorers' formulas, as pure functions of the count table. docs/methods.md gives their sources.

A whole-table score has shape (V,). A local score has shape (K, V), and `scorers` aggregates it.
"""

import numpy as np
from scipy.special import ndtri

from urdutc.features.arrays import Floats
from urdutc.features.count_table import CountTable, divide, x_log_x


def _class_entropy(table: CountTable) -> float:
    return float(-x_log_x(table.prior("documents")).sum())


def term_entropy(frequency: Floats, documents: float) -> Floats:
    share = frequency / documents
    return -x_log_x(share) - x_log_x(1 - share)


# Zia et al. 2015: over the whole 2 x K table, as Weka computes them.


def information_gain(table: CountTable) -> Floats:
    total = table.documents
    joint = np.log2(total) - (x_log_x(table.present) + x_log_x(table.absent)).sum(axis=0) / total
    return np.maximum(_class_entropy(table) + term_entropy(table.document_frequency, total) - joint, 0)


def gain_ratio(table: CountTable) -> Floats:
    return divide(information_gain(table), term_entropy(table.document_frequency, table.documents))


def symmetrical_uncertainty(table: CountTable) -> Floats:
    entropies = _class_entropy(table) + term_entropy(table.document_frequency, table.documents)
    return divide(2 * information_gain(table), entropies)


def chi_square(table: CountTable) -> Floats:
    """Return chi-square. A class's two cells differ from their expected counts by the same amount, so one is enough."""
    share = table.document_frequency / table.documents
    deviations = ((table.present - table.class_sizes * share) ** 2 / table.class_sizes).sum(axis=0)
    return divide(deviations, share * (1 - share))


def one_rule(table: CountTable) -> Floats:
    """The training accuracy, in percent, of the best rule that looks at this term alone."""
    return 100 * (table.present.max(axis=0) + table.absent.max(axis=0)) / table.documents


# Yang et al. 2014: each class against the rest.


def local_information_gain(table: CountTable) -> Floats:
    total = table.documents
    cells = (table.present, table.present_elsewhere, table.absent, table.absent_elsewhere)
    joint = np.log2(total) - sum(map(x_log_x, cells)) / total
    return np.maximum(term_entropy(table.class_sizes, total) + term_entropy(table.document_frequency, total) - joint, 0)


def local_chi_square(table: CountTable) -> Floats:
    """N (AD - BC)^2 over the four margins, where AD - BC = A N - df n."""
    total, sizes, frequency = table.documents, table.class_sizes, table.document_frequency
    squared = total * (table.present * total - frequency * sizes) ** 2
    return divide(divide(squared, sizes * (total - sizes)), frequency * (total - frequency))


def mutual_information(table: CountTable) -> Floats:
    lift = divide(table.true_positive_rate * table.documents, table.document_frequency)
    return np.log(np.where(table.present > 0, lift, 1))


def document_frequency(table: CountTable) -> Floats:
    return table.present


def dia_association(table: CountTable) -> Floats:
    return divide(table.present, table.document_frequency)


def gini_index(table: CountTable) -> Floats:
    return (table.true_positive_rate * dia_association(table)) ** 2


def comprehensive_measurement(table: CountTable) -> Floats:
    classes = len(table.present)
    return (table.present + 1) ** 2 / ((table.mass + table.vocabulary_size) * (table.document_frequency + classes))


def orthogonal_centroid(table: CountTable) -> Floats:
    distance = table.true_positive_rate - table.document_frequency / table.documents
    return table.prior("documents") * distance**2


def poisson_deviation(table: CountTable) -> Floats:
    """Return the deviation from Poisson. It assumes 0/1 vectors, so a term's total count is its document frequency."""
    absence = np.exp(-table.document_frequency / table.documents)
    inside, outside = table.class_sizes, table.documents - table.class_sizes
    deviations = (table.present - inside * (1 - absence)) ** 2 / inside
    deviations += divide((table.present_elsewhere - outside * (1 - absence)) ** 2, outside)
    return divide(deviations, absence * (1 - absence))


def expected_cross_entropy(table: CountTable, prior: Floats) -> Floats:
    given_term = dia_association(table)
    lift = np.where(given_term > 0, divide(given_term, prior), 1)
    return (table.present * np.log(lift)).sum(axis=0) / table.documents


# Newer scorers.


def binormal_separation(table: CountTable) -> Floats:
    def quantile(rate: Floats) -> Floats:
        """Return the normal quantiles of the clipped rates.

        Most are at the lower limit, so only the rest need `ndtri`.
        """
        lowest = 0.0005
        result = np.full(rate.shape, ndtri(lowest))
        above = np.flatnonzero(rate > lowest)
        result.ravel()[above] = ndtri(np.minimum(rate.ravel()[above], 1 - lowest))
        return result

    return np.abs(quantile(table.true_positive_rate) - quantile(table.false_positive_rate))


def distinguishing_feature(table: CountTable) -> Floats:
    return dia_association(table) / (2 - table.true_positive_rate + table.false_positive_rate)


def normalized_difference(table: CountTable) -> Floats:
    inside, outside = table.true_positive_rate, table.false_positive_rate
    lower = np.minimum(inside, outside)
    return np.abs(inside - outside) / np.where(lower > 0, lower, 0.001)
