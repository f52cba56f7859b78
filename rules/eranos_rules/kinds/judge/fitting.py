"""Estimation of each annotator's reliability from all the votes on a question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eranos_rules.kinds.judge.decisions import QuestionModel, Votes
lazy from eranos_rules.kinds.judge.dawid_skene import fit_dawid_skene


class VoteSet(NamedTuple):
    """The votes on one question of one item."""

    votes: Votes
    gold_label: str | None = None
    """The correct label, if the item is gold."""


def compute_gold_accuracies(vote_sets: Iterable[VoteSet]) -> dict[str, float]:
    """Return each annotator's accuracy on gold, in descending order of answer count."""
    correct, answered = Counter[str](), Counter[str]()
    for votes, gold_label in vote_sets:
        for annotator_id, label in votes.items() if gold_label else ():
            if label:
                answered[annotator_id] += 1
                correct[annotator_id] += label == gold_label
    return {annotator_id: correct[annotator_id] / count for annotator_id, count in answered.most_common()}


def fit_question_model(vote_sets: Iterable[VoteSet], choices: Sequence[str]) -> QuestionModel:
    """Fit Dawid-Skene. The result's `confusions` are in descending order of answer count."""
    label_indexes = {choice: index for index, choice in enumerate(choices)}
    worker_indexes: dict[str, int] = {}
    tasks, workers, labels = list[int](), list[int](), list[int]()
    gold_labels, task = dict[int, int](), 0
    for vote_set in vote_sets:
        valid_votes = {
            annotator_id: label_indexes[label]
            for annotator_id, label in vote_set.votes.items()
            if label in label_indexes
        }
        # A single vote carries no information about its annotator.
        if len(valid_votes) + (vote_set.gold_label in label_indexes) > 1:
            tasks += [task] * len(valid_votes)
            workers += [
                worker_indexes.setdefault(annotator_id, len(worker_indexes)) for annotator_id in valid_votes
            ]
            labels += valid_votes.values()
            if vote_set.gold_label in label_indexes:
                gold_labels[task] = label_indexes[vote_set.gold_label]
            task += 1
    if not tasks:
        return QuestionModel.create_default(choices)
    result, names = fit_dawid_skene(tasks, workers, labels, len(choices), gold_labels), list(worker_indexes)
    confusions = result.confusion.round(4).clip(1e-4).tolist()
    by_annotator = {names[worker]: confusions[worker] for worker, _ in Counter(workers).most_common()}
    return QuestionModel(choices, result.prior.tolist(), result.prior_confusion.tolist(), by_annotator)
