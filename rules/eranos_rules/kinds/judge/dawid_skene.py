"""Dawid and Skene (1979): EM estimation of workers' confusion matrices and tasks' true labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from eranos_rules.kinds.judge.decisions import build_default_confusion

Floats = NDArray[np.float64]

_ITERATIONS = 100
_TOLERANCE = 1e-6
_SMOOTHING = 4
"""Each worker's pseudo-count for each label.

Without it, a worker with three answers appears infallible, and adaptive stopping closes items too early.
"""


@dataclass(frozen=True)
class DawidSkeneFit:
    posterior: Floats
    """By task and label."""
    prior: Floats
    confusion: Floats
    """By worker, label given, and true label."""
    prior_confusion: Floats
    """The matrix toward which each worker's confusion matrix is shrunk."""


def fit_dawid_skene(
    tasks: ArrayLike, workers: ArrayLike, labels: ArrayLike, class_count: int, gold_labels: dict[int, int]
) -> DawidSkeneFit:
    """`tasks`, `workers` and `labels` hold each judgement's zero-based indexes.

    `gold_labels` is by task index.
    """
    tasks, workers = np.asarray(tasks), np.asarray(workers)
    columns = workers * class_count + labels
    shape = int(tasks.max()) + 1, (int(workers.max()) + 1) * class_count
    task_answers = csr_array((np.ones(len(columns)), (tasks, columns)), shape)
    answer_tasks = task_answers.T.tocsr()
    gold, truth = list(gold_labels), np.eye(class_count)[list(gold_labels.values())]
    posterior = _normalize_counts(
        task_answers @ np.tile(np.eye(class_count), (shape[1] // class_count, 1)), axis=1
    )
    posterior[gold] = truth
    for _ in range(_ITERATIONS):
        counts = (answer_tasks @ posterior).reshape(-1, class_count, class_count)
        default = np.array(build_default_confusion(class_count))
        prior_confusion = (_normalize_counts(counts.sum(axis=0) + default, axis=0) + default) / 2
        confusion = _normalize_counts(
            counts + _SMOOTHING * _compute_pseudo_counts(counts, prior_confusion), axis=1
        )
        prior = _normalize_counts(np.einsum("tc->c", posterior) + 5 * _SMOOTHING, axis=0)
        scores = task_answers @ np.log(confusion).reshape(-1, class_count) + np.log(prior)
        # NumPy is slow to reduce along a short last axis.
        scores -= np.maximum.reduce(list(scores.T))[:, None]
        np.exp(scores, out=scores)
        previous, posterior = posterior, scores / (scores @ np.ones(class_count))[:, None]
        posterior[gold] = truth
        if np.abs(posterior - previous).mean() < _TOLERANCE:
            break
    return DawidSkeneFit(posterior, prior, confusion, prior_confusion)


def _compute_pseudo_counts(counts: Floats, prior_confusion: Floats) -> Floats:
    """With many labels each has few answers, so a worker's overall accuracy is shared across labels."""
    class_count, prior_weight = len(prior_confusion), 3 * _SMOOTHING
    correct = np.einsum("wcc->w", counts) + prior_weight * prior_confusion.diagonal().mean()
    accuracy = (correct / (counts.sum(axis=(1, 2)) + prior_weight))[:, None, None]
    errors = _normalize_counts(prior_confusion * (1 - np.eye(class_count)), axis=0)
    pseudo_counts: Floats = prior_confusion + 2 * (class_count - 2) * (
        accuracy * np.eye(class_count) + (1 - accuracy) * errors
    )
    return pseudo_counts


def _normalize_counts(counts: Floats, axis: int) -> Floats:
    shares: Floats = counts / counts.sum(axis=axis, keepdims=True)
    return shares
