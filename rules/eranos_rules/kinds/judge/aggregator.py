"""Aggregation of an item's judgements under a campaign's settings and estimates."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Any

from eranos_rules.kinds.judge import decisions as deciding
from eranos_rules.kinds.judge.decisions import Decision, QuestionModel, Votes
from eranos_rules.kinds.judge.fitting import VoteSet, compute_gold_accuracies, fit_question_model
from eranos_rules.kinds.judge.item import CachedDecisions, JudgeItem, Proposal
from eranos_rules.kinds.judge.settings import YES, JudgeQuestion, JudgeSettings

_MAX_PARAMETERS = 50_000
"""The estimates are in the campaign's document.

Past this, the least active annotators use the default matrix.
"""
_MAX_ACCURACIES = 10_000


class LabelAggregator:
    def __init__(self, settings: JudgeSettings, estimates: str = "") -> None:
        self._settings, self._estimates = settings, estimates

    def fit_model(self, items: Iterable[JudgeItem]) -> str:
        examples, questions = defaultdict[str, list[VoteSet]](list), dict[str, JudgeQuestion]()
        for item in (item for item in items if not item.work.gold_error):
            for key, question in item.get_questions(self._settings).items():
                examples[question.name].append(VoteSet(item.get_votes(key), item.get_gold_label(key)))
                questions[question.name] = question
        if self._settings.method != "dawid-skene":
            accuracies = compute_gold_accuracies(example for group in examples.values() for example in group)
            return json.dumps({"accuracies": dict(islice(accuracies.items(), _MAX_ACCURACIES))})
        max_annotators = _MAX_PARAMETERS // (
            sum(len(question.choices) ** 2 for question in questions.values()) or 1
        )
        models = {
            name: fit_question_model(examples[name], question.choices) for name, question in questions.items()
        }
        truncated = {
            name: m._replace(confusions=dict(list(m.confusions.items())[:max_annotators]))
            for name, m in models.items()
        }
        return json.dumps({"models": truncated})

    def build_cached_decisions(self, item: JudgeItem) -> CachedDecisions | None:
        if self._settings.method == "majority" or item.gold or not item.judgements:
            return None
        return CachedDecisions(method=self._settings.method, decisions=self.compute_decisions(item))

    def compute_decisions(self, item: JudgeItem) -> dict[str, Decision]:
        """Return the decisions under the current estimates."""
        judgements = item.list_deciding_judgements(self._settings)
        return {
            key: self._decide_question(
                {judgement.annotator_id: judgement.answers.get(key) for judgement in judgements}, question
            )
            for key, question in item.get_questions(self._settings).items()
        }

    def get_cached_decisions(self, item: JudgeItem) -> dict[str, Decision]:
        """Return the decisions that are stored on `item`, regardless of later estimates."""
        cached = item.cached_decisions
        if cached and cached.method == self._settings.method:
            return {key: cached.decisions.get(key, Decision()) for key in item.get_questions(self._settings)}
        return LabelAggregator(self._settings).compute_decisions(item)

    def list_uncertain_keys(self, item: JudgeItem, decisions: dict[str, Decision]) -> list[str]:
        """Return the keys of the questions that have no confident decision."""
        return [
            key
            for key, question in item.get_questions(self._settings).items()
            if not (
                decisions[key].label
                if question.scale
                else deciding.is_confident(decisions[key], self._settings)
            )
        ]

    def get_accepted_proposal(self, item: JudgeItem, decisions: dict[str, Decision]) -> Proposal | None:
        """Return the token's proposal if it is the only one with the decision "yes"."""
        proposals = zip(item.token.proposals if item.token else (), decisions.values(), strict=False)
        chosen = [proposal for proposal, decision in proposals if decision.label == YES]
        return chosen[0] if len(chosen) == 1 else None

    def needs_review(self, item: JudgeItem, decisions: dict[str, Decision]) -> bool:
        return bool(
            self.list_uncertain_keys(item, decisions)
            or (item.token and not self.get_accepted_proposal(item, decisions))
        )

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        parameters: dict[str, Any] = json.loads(self._estimates or "{}")
        return parameters

    def _decide_question(self, votes: Votes, question: JudgeQuestion) -> Decision:
        if question.scale:
            return deciding.decide_by_median(votes, question.choices)
        if self._settings.method == "majority":
            return deciding.decide_by_majority(votes)
        if self._settings.method == "weighted":
            return deciding.decide_by_weight(votes, self._parameters.get("accuracies", {}))
        parameters = self._parameters.get("models", {}).get(question.name)
        return deciding.decide_by_model(
            votes,
            QuestionModel(*parameters) if parameters else QuestionModel.create_default(question.choices),
        )
