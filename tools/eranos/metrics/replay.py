"""Replaying recorded judgements through a live campaign's stopping rule and refresh schedule."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from statistics import mean, multimode

from pydantic import ValidationError

from eranos.errors import CommandError
from eranos.formats.labels import LabelTable
from eranos.metrics.label_aggregation import validate_model_size
from eranos_rules.errors import format_validation_error
from eranos_rules.kinds.judge.decisions import (
    QuestionModel,
    count_remaining_answers,
    decide_by_model,
    is_confident,
)
from eranos_rules.kinds.judge.fitting import VoteSet, fit_question_model
from eranos_rules.kinds.judge.settings import MAX_ANSWERS, JudgeSettings
from eranos_rules.models.estimates import REFRESH_CHECK_INTERVAL, is_refresh_due


@dataclass
class _Task:
    remaining: list[tuple[str, str]]
    votes: dict[str, str] = field(default_factory=dict)


class Replay:
    """The simulation, which has no access to the true labels."""

    def __init__(self, labels: LabelTable, settings: JudgeSettings, seed: int) -> None:
        self._choices, self._settings, self._random = sorted(labels.choices), settings, Random(seed)
        recorded = sorted(zip(labels.tasks, labels.list_votes(), strict=True))
        self._tasks = {name: _Task(sorted(votes.items())) for name, votes in recorded}
        self._model = QuestionModel.create_default(self._choices)
        self.used = self.refreshes = 0
        self._run()
        self.uncertain = sum(not self._is_confident(task) for task in self._tasks.values())
        # An export refits the model on all collected judgements.
        self._fit_model()
        self.labels = {
            name: decide_by_model(task.votes, self._model).label for name, task in self._tasks.items()
        }

    def _run(self) -> None:
        """As in a campaign, tasks with the fewest answers go first, and a refresh may reopen a task."""
        done, refreshed_at = Counter[str](), 0
        while open_tasks := list(filter(self._is_open, self._tasks.values())):
            fewest = min(len(task.votes) for task in open_tasks)
            batch = [task for task in open_tasks if len(task.votes) == fewest]
            self._random.shuffle(batch)
            for task in filter(self._is_open, batch):
                worker, task.votes[worker] = task.remaining.pop(self._random.randrange(len(task.remaining)))
                self.used += 1
                done[worker] += 1
                if done[worker] % REFRESH_CHECK_INTERVAL == 0 and is_refresh_due(self.used, refreshed_at):
                    self._fit_model()
                    refreshed_at, self.refreshes = self.used, self.refreshes + 1

    def _is_open(self, task: _Task) -> bool:
        return bool(
            task.remaining
            and count_remaining_answers(len(task.votes), lambda: self._is_confident(task), self._settings)
        )

    def _is_confident(self, task: _Task) -> bool:
        return is_confident(decide_by_model(task.votes, self._model), self._settings)

    def _fit_model(self) -> None:
        self._model = fit_question_model(
            (VoteSet(task.votes) for task in self._tasks.values()), self._choices
        )


@dataclass
class ReplayResult:
    accuracy: float
    share_of_judgements: float
    majority_accuracy: float
    judgements: int
    uncertain: int
    refreshes: int
    confidence: float


def create_replay_settings(
    labels: LabelTable, min_answers: int | None, max_answers: int | None, confidence: float | None
) -> JudgeSettings:
    """`max_answers` defaults to the mean number of labels per task."""
    default_max = min(max(round(labels.rows.shape[1] / len(labels.tasks)), min_answers or 1), MAX_ANSWERS)
    try:
        return JudgeSettings(
            adaptive=True,
            least_answers=min_answers,
            most_answers=default_max if max_answers is None else max_answers,
            confidence=confidence,
        )
    except ValidationError as error:
        raise CommandError(f"{format_validation_error(error)}.") from None


def score_replay(
    labels: LabelTable, truth: Mapping[str, str], settings: JudgeSettings, seed: int
) -> ReplayResult:
    validate_model_size(labels)
    replay, votes = Replay(labels, settings, seed), dict(zip(labels.tasks, labels.list_votes(), strict=True))

    def score_majority(task: str) -> float:
        """Break a tie at random, and return the expected accuracy."""
        best = multimode(votes[task].values())
        return 1 / len(best) if truth[task] in best else 0

    return ReplayResult(
        accuracy=mean(float(replay.labels[task] == label) for task, label in truth.items()),
        share_of_judgements=replay.used / labels.rows.shape[1],
        majority_accuracy=mean(map(score_majority, truth)),
        judgements=replay.used,
        uncertain=replay.uncertain,
        refreshes=replay.refreshes,
        confidence=settings.threshold,
    )
