"""Precision, recall and F1. As in conlleval, a ratio whose denominator is 0 is 0."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum


@dataclass
class Scores:
    precision: float
    recall: float
    f1: float


@dataclass
class CountedScores(Scores):
    correct: int
    predicted: int
    gold: int


@dataclass
class MacroScores(Scores):
    documents: int


@dataclass
class SpanScores(CountedScores):
    """In percent. The inherited scores are micro-averaged."""

    by_document: MacroScores
    notes: Sequence[str]


def compute_f1(correct: int, predicted: int, gold: int, scale: int = 1) -> float:
    return 2 * scale * correct / (predicted + gold or 1)


def compute_scores(correct: int, predicted: int, gold: int, scale: int = 100) -> CountedScores:
    """Return the scores for these counts, from 0 to `scale`."""
    precision, recall = scale * correct / (predicted or 1), scale * correct / (gold or 1)
    return CountedScores(
        precision, recall, compute_f1(correct, predicted, gold, scale), correct, predicted, gold
    )


def compute_group_scores[GroupT: Hashable](groups: Iterable[Iterable[GroupT]]) -> dict[GroupT, CountedScores]:
    """`groups` is three iterables: the group of each correct, each predicted and each gold annotation."""
    correct, predicted, gold = map(Counter, groups)
    return {key: compute_scores(correct[key], predicted[key], gold[key]) for key in {**gold, **predicted}}


def compute_macro_scores(documents: Collection[CountedScores]) -> MacroScores:
    """Average each score over the `documents` for which it is defined."""
    return MacroScores(
        compute_mean([scores.precision for scores in documents if scores.predicted]),
        compute_mean([scores.recall for scores in documents if scores.gold]),
        compute_mean([scores.f1 for scores in documents]),
        len(documents),
    )


def compute_mean(values: Collection[float]) -> float:
    return fsum(values) / (len(values) or 1)
