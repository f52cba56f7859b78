"""The decision state of each item of a `judge` campaign, and the method section of its card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from eranos.exports.annotator_codes import get_annotator_code
from eranos.exports.dataset_card import format_range
from eranos.exports.exclusions import ExclusionCounts
from eranos.messages import format_count
from eranos_rules.kinds.judge.aggregator import LabelAggregator
from eranos_rules.kinds.judge.decisions import Decision
from eranos_rules.kinds.judge.item import Analysis, JudgeItem
from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.models.annotator import IMPORTED_PREFIX
from eranos_rules.models.item import DONE
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.store import DocumentStore

DecisionSource = Literal["crowd", "reviewer", "gold", "judge", "review", "undecided"]
"""Who decided the item, or else its current stage."""

_FIELDS = [
    *(name for name in JudgeItem.model_fields if name != "work"),
    "work.position",
    "work.closed",
    "work.waived",
]
_EXCLUSION_REASONS = {
    "judge": ("item", "awaiting more judgements"),
    "review": ("item", "awaiting a reviewer"),
    "undecided": ("item", "closed with no decision"),
    "unreviewed": ("item", "that no reviewer decided"),
}


@dataclass(frozen=True)
class ItemResult:
    id: str
    item: JudgeItem
    source: DecisionSource
    decisions: dict[str, Decision]
    """By question. Empty until the item is decided."""
    analysis: Analysis | None = None

    def get_task_name(self, key: str) -> str:
        """Return the name of the question `key` in an exported table."""
        return f"{self.id}:{key}" if self.item.token else self.item.name or self.id


class CampaignResults:
    def __init__(self, store: DocumentStore, campaign: StoredCampaign) -> None:
        self.settings = JudgeSettings.model_validate(campaign.fields.settings)
        self._campaign_id, self.exclusions = campaign.id, ExclusionCounts(_EXCLUSION_REASONS)
        items = dict(self.exclusions.parse_documents(JudgeItem, campaign.scan_items(store, fields=_FIELDS)))
        # Refit the model: the campaign's stored estimates date from its last refresh.
        self._aggregator = LabelAggregator(
            self.settings, LabelAggregator(self.settings).fit_model(items.values())
        )
        for item in items.values():
            campaign.workflow.update_stage(item)
        in_order = sorted(
            items.items(), key=lambda entry: (bool(entry[1].gold), entry[1].work.position, entry[0])
        )
        self.items = [self._build_result(item_id, item) for item_id, item in in_order]

    @cached_property
    def annotator_codes(self) -> dict[str, str]:
        """The public code of each pseudonym."""
        pseudonyms = sorted(
            {judgement.annotator_id for result in self.items for judgement in result.item.judgements}
        )
        return {pseudonym: get_annotator_code(self._campaign_id, pseudonym) for pseudonym in pseudonyms}

    def _build_result(self, item_id: str, item: JudgeItem) -> ItemResult:
        aggregator, verdict = self._aggregator, item.verdict
        if not item.gold and item.work.stage != DONE:
            return ItemResult(item_id, item, "judge" if item.work.stage == "judge" else "review", {})
        decisions = aggregator.compute_decisions(item)
        if aggregator.needs_review(item, decisions):
            decisions = aggregator.get_cached_decisions(item)
        if item.gold:
            known = {
                key: Decision(label=item.get_gold_label(key), confidence=1)
                for key in decisions
                if item.get_gold_label(key)
            }
            return ItemResult(item_id, item, "gold", known, verdict.analysis if verdict else None)
        if verdict:
            analysis = verdict.analysis
            answers = (
                item.token.get_expected_answers(analysis) if item.token and analysis else verdict.answers
            )
            decisions |= {key: Decision(label=label, confidence=1) for key, label in answers.items()}
            return ItemResult(item_id, item, "reviewer", decisions, verdict.analysis)
        accepted = aggregator.get_accepted_proposal(item, decisions)
        if not all(decision.label for decision in decisions.values()) or (item.token and not accepted):
            return ItemResult(item_id, item, "undecided", {})
        return ItemResult(item_id, item, "crowd", decisions, accepted)


_METHOD_DESCRIPTIONS = {
    "majority": "by majority",
    "weighted": "by a vote weighted with each annotator's accuracy on gold items",
    "dawid-skene": "by a smoothed Dawid-Skene model",
}


def describe_method(results: Sequence[ItemResult], settings: JudgeSettings) -> Iterator[str]:
    # An abstention has no answers, and is not exported.
    are_imported = [
        [
            judgement.annotator_id.startswith(IMPORTED_PREFIX)
            for judgement in result.item.judgements
            if judgement.answers
        ]
        for result in results
        if result.source != "gold"
    ]
    if imported_count := sum(map(sum, are_imported)):
        yield f"Judgements that were imported from another tool: {imported_count:,}."
    if judged_counts := [flags.count(False) for flags in are_imported if not all(flags)]:
        yield (
            f"{format_count(len(judged_counts), 'item')} had blind judgements, from "
            f"{format_range(judged_counts, 'volunteer')} each."
        )
    if crowd_results := [result for result in results if result.source == "crowd"]:
        yield f"The crowd decided {format_count(len(crowd_results), 'item')}."
        yield from _describe_aggregation(crowd_results, settings)
    source_counts = Counter(result.source for result in results)
    if reviewed_count := source_counts["reviewer"]:
        yield f"A reviewer, an admin or an imported verdict decided {format_count(reviewed_count, 'item')}."
    if source_counts["gold"]:
        yield f"{format_count(source_counts['gold'], 'gold item')} had a known label."


def _describe_aggregation(results: Sequence[ItemResult], settings: JudgeSettings) -> Iterator[str]:
    confidences, has_scale = [], False
    for result in results:
        for key, question in result.item.get_questions(settings).items():
            if question.scale:
                has_scale = True
            else:
                confidences.append(result.decisions[key].confidence)
    if confidences:
        yield (
            f"A choice was decided {_METHOD_DESCRIPTIONS[settings.method]}. "
            f"The lowest confidence is {round(min(confidences), 4):g}."
        )
    if has_scale:
        yield "A scale was decided by its median."
