"""Decision rules for the votes on one question, and the stopping rule."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.models.base import DocumentModel

Votes = Mapping[str, str | None]
"""The choice by annotator id. None means "don't know"."""

Confusion = list[list[float]]
"""The probability of giving the row's label when the column's label is true."""

DEFAULT_ACCURACY = 0.5
"""In a weighted vote, the weight of an annotator who has answered no gold."""


class Decision(DocumentModel):
    label: str | None = None
    """None for a tie, or if every vote is "don't know"."""
    confidence: float = 0


class QuestionModel(NamedTuple):
    """The Dawid-Skene parameters for one question."""

    choices: Sequence[str]
    prior: Sequence[float]
    prior_confusion: Confusion
    confusions: Mapping[str, Confusion]

    @classmethod
    def create_default(cls, choices: Sequence[str]) -> QuestionModel:
        return cls(choices, [1 / len(choices)] * len(choices), build_default_confusion(len(choices)), {})


def build_default_confusion(class_count: int) -> Confusion:
    """Model an unknown annotator, who knows the label with probability 0.4 and otherwise guesses."""
    return [
        [0.4 * (label == true) + 0.6 / class_count for true in range(class_count)]
        for label in range(class_count)
    ]


def decide_by_majority(votes: Votes) -> Decision:
    return _select_best(Counter(filter(None, votes.values())), len(votes))


def decide_by_weight(votes: Votes, accuracies: Mapping[str, float]) -> Decision:
    """Choose the label whose voters have the highest total accuracy."""
    sums: dict[str, float] = {}
    for annotator_id, label in votes.items():
        if label:
            sums[label] = sums.get(label, 0) + accuracies.get(annotator_id, DEFAULT_ACCURACY)
    return _select_best(sums, sum(accuracies.get(annotator_id, DEFAULT_ACCURACY) for annotator_id in votes))


def decide_by_model(votes: Votes, model: QuestionModel) -> Decision:
    posterior = model.prior
    valid_votes = {annotator_id: label for annotator_id, label in votes.items() if label in model.choices}
    for annotator_id, label in valid_votes.items():
        row = model.confusions.get(annotator_id, model.prior_confusion)[model.choices.index(label)]
        posterior = [probability * likelihood for probability, likelihood in zip(posterior, row, strict=True)]
    # The prior alone must not close an item that most people could not judge.
    if 2 * len(valid_votes) <= len(votes):
        return decide_by_majority(votes)
    return _select_best(dict(zip(model.choices, posterior, strict=True)), sum(posterior))


def decide_by_median(votes: Votes, choices: Sequence[str]) -> Decision:
    """Decide a question with ordered `choices`. Of two middle values, take the lower."""
    valid_votes = sorted((label for label in votes.values() if label in choices), key=choices.index)
    if not valid_votes:
        return Decision()
    label = valid_votes[(len(valid_votes) - 1) // 2]
    return Decision(label=label, confidence=valid_votes.count(label) / len(votes))


def is_confident(decision: Decision, settings: JudgeSettings) -> bool:
    return bool(decision.label) and decision.confidence > 0.5 and decision.confidence >= settings.threshold


def count_remaining_answers(
    answer_count: int, is_decided: Callable[[], bool], settings: JudgeSettings
) -> int:
    """The stopping rule. After `settings.min_responses`, answers are requested one at a time."""
    if answer_count < settings.min_responses:
        return settings.min_responses - answer_count
    return int(answer_count < settings.max_responses and not is_decided())


def _select_best(scores: Mapping[str, float], total: float) -> Decision:
    top = max(scores.values(), default=0)
    best = [label for label, score in scores.items() if math.isclose(score, top)]
    return Decision(label=best[0] if len(best) == 1 else None, confidence=top / total if total else 0)
