"""Best-worst scaling: split-half reliability, and each annotator's agreement with the others."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator, default_rng

from eranos.formats.bws_judgements import PADDING, IntArray, Judgements
from eranos.metrics.bws_scores import SCORERS, BoolArray, FloatArray, ScoringMethod, divide_or_nan

DEFAULT_TRIALS = 100
_MODEL_BUDGET = 1_000_000
"""Judgements times trials. Each trial fits the model twice, and large data varies little between trials."""
_MIN_JUDGEMENTS_TO_FLAG = 10
_MAX_PARTITIONS = 5000
_MAX_THREADS = 4


@dataclass(frozen=True)
class SplitHalf:
    spearman: float
    pearson: float
    trials: int
    split: Literal["within tuples", "by annotator"]


@dataclass(frozen=True)
class AnnotatorAgreement:
    annotator: str
    judgements: int
    agreement: float | None
    """The share of their pairs that the other annotators' scores order the same way. Chance is 0.5."""
    is_doubtful: bool
    """Whether `agreement` is closer to chance than to the median annotator's."""


def compute_split_half(
    judgements: Judgements, method: ScoringMethod, trials: int | None, seed: int
) -> SplitHalf | None:
    """Return the mean correlation between the scores of random halves: Kiritchenko and Mohammad (2017)."""
    count = len(judgements.shown)
    order, sizes = _sort_by_tuple(judgements.shown)
    is_within_tuples = 2 * np.count_nonzero(sizes > 1) >= count
    if not is_within_tuples and len(judgements.annotators) < 2:
        return None
    judgements = Judgements(
        judgements.items, judgements.shown[order], judgements.annotators, judgements.annotator_indices[order]
    )
    draw = _create_tuple_splitter(sizes) if is_within_tuples else _create_annotator_splitter(judgements)
    scorer = SCORERS[method](judgements)

    def run_trial(generator: Generator) -> tuple[float | None, float | None]:
        first, second = scorer.score_halves(draw(generator))
        if (is_missing := np.isnan(first + second)).any():
            first, second = first[~is_missing], second[~is_missing]
        return compute_pearson(_compute_ranks(first), _compute_ranks(second)), compute_pearson(first, second)

    default_trials = (
        min(DEFAULT_TRIALS, max(2, _MODEL_BUDGET // count)) if method == "model" else DEFAULT_TRIALS
    )
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        correlations = [
            pair
            for pair in pool.map(run_trial, default_rng(seed).spawn(trials or default_trials))
            if None not in pair
        ]
    if not correlations:
        return None
    by_rank, by_value = np.array(correlations).mean(axis=0).tolist()
    return SplitHalf(
        by_rank, by_value, len(correlations), "within tuples" if is_within_tuples else "by annotator"
    )


def compute_pearson(first: FloatArray, second: FloatArray) -> float | None:
    if len(first) < 3 or not (np.ptp(first) and np.ptp(second)):
        return None
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / np.sqrt((first * first).sum() * (second * second).sum()))


def _compute_ranks(values: FloatArray) -> FloatArray:
    """Ties get their mean rank. scipy.stats does the same, but takes most of a second to import."""
    counts, ranks = np.unique(values, return_counts=True)[1], np.empty_like(values)
    ranks[values.argsort()] = np.repeat(counts.cumsum() - (counts - 1) / 2, counts)
    return ranks


def _sort_by_tuple(shown: IntArray) -> tuple[IntArray, IntArray]:
    """Return an order that groups judgements by tuple, and in that order the size of each one's group."""
    members = np.sort(shown)
    tuple_indices = members[:, 0]
    for column in members.T[1:]:
        tuple_indices = np.unique(tuple_indices * (column.max() + 2) + column, return_inverse=True)[1]
    sizes = np.bincount(tuple_indices)[tuple_indices]
    order = np.argsort(sizes * len(tuple_indices) + tuple_indices, kind="stable")
    return order, sizes[order]


def _create_tuple_splitter(sizes: IntArray) -> Callable[[Generator], BoolArray]:
    blocks = [
        np.broadcast_to(np.arange(size) % 2, (count // size, size))
        for size, count in zip(*np.unique(sizes, return_counts=True), strict=True)
    ]

    def split_block(block: IntArray, generator: Generator) -> BoolArray:
        # Each tuple draws a partition or its complement, so an odd judgement can go to either half.
        partitions = generator.permuted(block[:_MAX_PARTITIONS], axis=1) == 0
        drawn = generator.integers(2 * len(partitions), size=len(block))
        return np.asarray(np.vstack([partitions, ~partitions]).take(drawn, axis=0)).ravel()

    return lambda generator: np.concatenate([split_block(block, generator) for block in blocks])


def _create_annotator_splitter(judgements: Judgements) -> Callable[[Generator], BoolArray]:
    return lambda generator: (generator.permutation(len(judgements.annotators)) % 2 == 0)[
        judgements.annotator_indices
    ]


def compute_agreements(judgements: Judgements) -> list[AnnotatorAgreement]:
    """Compare each annotator with counting scores that exclude their own judgements. The lowest is first."""
    shown, annotators, annotator_count = (
        judgements.shown,
        judgements.annotator_indices,
        len(judgements.annotators),
    )
    if annotator_count < 2:
        return []
    items = shown - PADDING
    own = np.unique(items * annotator_count + annotators[:, None], return_inverse=True)[1].reshape(
        shown.shape
    )

    def count_by_others(positions: slice) -> IntArray:
        totals = np.bincount(items[:, positions].ravel(), minlength=items.max() + 1)
        return totals[items] - np.bincount(own[:, positions].ravel(), minlength=own.max() + 1)[own]

    scores = divide_or_nan(
        count_by_others(slice(1)) - count_by_others(slice(1, 2)), count_by_others(slice(None))
    )
    scores[shown == PADDING] = np.nan
    signs = np.sign(np.hstack([scores[:, :1] - scores[:, 1:], scores[:, 2:] - scores[:, 1:2]]))
    compared = np.bincount(annotators, np.isfinite(signs).sum(axis=1), annotator_count)
    shares = (
        divide_or_nan(np.bincount(annotators, np.nansum(signs, axis=1), annotator_count), compared) + 1
    ) / 2
    threshold = (0.5 + np.nanmedian(shares)) / 2 if compared.any() else 0
    counts = np.bincount(annotators, minlength=annotator_count)
    return [
        AnnotatorAgreement(
            annotator=judgements.annotators[index],
            judgements=int(counts[index]),
            agreement=float(shares[index]) if compared[index] else None,
            is_doubtful=bool(counts[index] >= _MIN_JUDGEMENTS_TO_FLAG and shares[index] < threshold),
        )
        for index in np.argsort(shares, kind="stable")
    ]
