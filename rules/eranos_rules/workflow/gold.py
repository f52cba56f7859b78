"""Gold items, whose correct response is known. They are mixed into the tasks or form the entry quiz."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from eranos_rules.models.annotator import Annotator
from eranos_rules.models.campaign import CampaignSettings, Counters
from eranos_rules.models.item import GoldUse

MAX_GOLD_ITEMS = 2000
"""Per campaign. The campaign's document lists them all."""

MAX_QUIZ_ATTEMPTS = 2

_INITIAL_GOLD_SHARE = 1 / 3
"""The minimum share of gold in a new annotator's tasks, so that low accuracy is detected early."""

GoldBlockReason = Literal["quiz_first", "quiz_failed", "paused"]


class GoldSettings(CampaignSettings):
    gold_share: float = Field(
        default=0.1,
        ge=0,
        le=0.5,
        description="The share of tasks that are gold, until the annotator has seen every gold item.",
    )
    gold_floor: float = Field(
        default=0.6, ge=0, le=1, description="An annotator whose accuracy on gold is lower is paused."
    )
    gold_least: int = Field(
        default=8,
        ge=1,
        description="How many gold tasks an annotator does before gold_floor applies, or all if fewer.",
    )
    quiz_length: int = Field(
        default=10, ge=1, le=30, description="The maximum number of tasks in the entry quiz, if it has any."
    )
    quiz_pass: float = Field(
        default=0.7, ge=0, le=1, description="The share of correct answers that passes the quiz."
    )


class Grade(NamedTuple):
    """The result of a response to a gold item, in the kind's own unit. Abstentions do not affect accuracy."""

    correct: int
    incorrect: int
    abstained: int = 0

    def to_quality_counts(self) -> Counters:
        counts = {"gold": 1, "gold_right": self.correct, "gold_wrong": self.incorrect}
        return counts | {"gold_abstained": 1} if self.abstained > self.correct + self.incorrect else counts


def compute_gold_accuracy(quality_counts: Mapping[str, int]) -> float | None:
    correct, incorrect = quality_counts.get("gold_right", 0), quality_counts.get("gold_wrong", 0)
    return correct / (correct + incorrect) if correct + incorrect > 0 else None


@dataclass(frozen=True)
class GoldPolicy:
    settings: GoldSettings
    base_counters: Counters

    @cached_property
    def _groups(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {"gold": {}, "quiz": {}}
        for name, count in self.base_counters.items():
            use, *parts = name.split(":")
            if count > 0 and parts and use in groups:
                groups[use][parts[0]] = parts[-1]
        return groups

    def get_groups(self, use: GoldUse) -> dict[str, str]:
        """Return by item id the `Item.group_key` of each gold item for `use`."""
        return self._groups[use]

    def draw_item(
        self, annotator: Annotator, group: str, held_ids: Collection[str], now: datetime, random: Random
    ) -> str | None:
        """With probability `gold_share`, return the id of a gold item to replace the next task, preferably in
        `group`.

        `held_ids` are never drawn. A skipped item is recognisable, so it is drawn only after a response at
        `now`, and only if the annotator has seen fewer than `gold_least` items and no other is left.
        """
        groups, share = self.get_groups("gold"), self.settings.gold_share
        if share and len({*annotator.seen_gold_ids, *(groups.keys() & held_ids)}) < self.settings.gold_least:
            share = max(share, _INITIAL_GOLD_SHARE)
        if random.random() >= share:
            return None
        unseen_ids = groups.keys() - annotator.seen_gold_ids - set(held_ids)
        candidates = sorted(unseen_ids - set(annotator.skipped_gold_ids))
        if annotator.last_response == now and len(annotator.seen_gold_ids) < self.settings.gold_least:
            candidates = candidates or sorted(unseen_ids)
        same_group_ids = [item_id for item_id in candidates if groups[item_id] == group]
        return random.choice(same_group_ids or candidates) if candidates else None

    def record_seen(self, annotator: Annotator, item_id: str) -> None:
        """Record that the annotator can never be given the gold item `item_id` again."""
        annotator.seen_gold_ids = list(dict.fromkeys([*annotator.seen_gold_ids, item_id]))
        annotator.skipped_gold_ids = [other for other in annotator.skipped_gold_ids if other != item_id]
        if self._is_exhausted(annotator) and self.get_block_reason(annotator) == "paused":
            annotator.has_exhausted_gold = True

    def _is_exhausted(self, annotator: Annotator) -> bool:
        gold_ids = self.get_groups("gold").keys()
        return len(annotator.seen_gold_ids) >= len(gold_ids) and gold_ids <= set(annotator.seen_gold_ids)

    def select_quiz_items(self, annotator_id: str, attempt: int) -> list[str]:
        """Return the item ids of quiz `attempt`. Successive attempts share as few items as possible."""
        items, length = sorted(self.get_groups("quiz")), self.settings.quiz_length
        Random(annotator_id).shuffle(items)
        start = attempt * length % len(items) if items else 0
        return (items[start:] + items[:start])[:length]

    def has_passed_quiz(self, annotator: Annotator) -> bool:
        return any(score >= self.settings.quiz_pass for score in annotator.quiz_scores)

    def get_block_reason(self, annotator: Annotator) -> GoldBlockReason | None:
        """Return why `annotator` may not work.

        It is derived from the counts, so correcting a gold item can lift it.
        """
        counts = Counter(annotator.quality_counts)
        counts.subtract(annotator.gold_baseline)
        gold_accuracy = compute_gold_accuracy(counts)
        is_inaccurate = gold_accuracy is not None and gold_accuracy < self.settings.gold_floor
        # A single abstention or report does not pause an annotator, even if there is no other gold.
        mostly_abstains = 2 * counts["gold_abstained"] > max(counts["gold"], 2)
        if (is_inaccurate or mostly_abstains) and (
            counts["gold"] >= self.settings.gold_least
            or annotator.has_exhausted_gold
            or self._is_exhausted(annotator)
        ):
            return "paused"
        is_new = not (annotator.counts.responses or annotator.tasks or self.has_passed_quiz(annotator))
        if is_new and self.get_groups("quiz"):
            return "quiz_first" if len(annotator.quiz_scores) < MAX_QUIZ_ATTEMPTS else "quiz_failed"
        return None
