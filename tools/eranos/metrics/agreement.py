"""Inter-annotator agreement. `rows` is three integer arrays: each judgement's task, worker and label."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

MIN_SHARED_ITEMS = 5
"""The number of items that two workers must share for their kappa to be computed."""

JudgementRows = NDArray[np.int64]


@dataclass(frozen=True)
class PairAgreement:
    first: int
    second: int
    shared: int
    observed: float
    kappa: float | None
    """None if both workers always gave the same single label."""


def compute_observed_agreement(rows: JudgementRows) -> float | None:
    """Return the share of agreeing label pairs, averaged over the items with two or more labels."""
    counts, sizes = _count_labels(rows)
    return float(np.mean((counts * (counts - 1)).sum(axis=1) / (sizes * (sizes - 1)))) if len(sizes) else None


def compute_krippendorff_alpha(rows: JudgementRows, *, ordinal: bool = False) -> float | None:
    """Return Krippendorff's (2004) alpha, or None if all labels are the same."""
    counts, sizes = _count_labels(rows)
    totals = counts.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distance = np.subtract.outer(ranks, ranks) ** 2 if ordinal else 1 - np.eye(len(totals))
    expected = totals @ distance @ totals
    if not expected:
        return None
    coincidences = (counts / (sizes - 1)[:, None]).T @ counts
    return float(1 - (totals.sum() - 1) * (coincidences * distance).sum() / expected)


def compute_cohen_kappas(rows: JudgementRows) -> list[PairAgreement]:
    """Return Cohen's (1960) kappa for each pair of workers, on the items that both judged."""
    if not rows.size:
        return []
    tasks, workers, labels = rows
    shape = workers.max() + 1, tasks.max() + 1
    judged = csr_array((np.ones(len(tasks)), (workers, tasks)), shape)
    shared = (judged @ judged.T).toarray()
    agreed, by_chance = np.zeros_like(shared), np.zeros_like(shared)
    for label in np.unique(labels):
        with_label = csr_array(((labels == label).astype(float), (workers, tasks)), shape)
        agreed += (with_label @ with_label.T).toarray()
        on_shared = (with_label @ judged.T).toarray()
        by_chance += on_shared * on_shared.T
    pairs = []
    for first, second in np.argwhere(np.triu(shared, 1) >= MIN_SHARED_ITEMS).tolist():
        count = int(shared[first, second])
        observed_share, chance = (
            float(agreed[first, second] / count),
            float(by_chance[first, second] / count**2),
        )
        pairs.append(
            PairAgreement(
                first,
                second,
                count,
                observed_share,
                (observed_share - chance) / (1 - chance) if chance < 1 else None,
            )
        )
    return pairs


def _count_labels(rows: JudgementRows) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the label counts of each item that has two or more labels, and their sums."""
    tasks, _, labels = rows
    counts = np.zeros((tasks.max(initial=0) + 1, labels.max(initial=0) + 1))
    np.add.at(counts, (tasks, labels), 1)
    sizes = counts.sum(axis=1)
    return counts[sizes > 1], sizes[sizes > 1]
