"""The queue: a paged index of the unfinished items. A lease is always confirmed on the item itself."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from itertools import islice
from random import Random
from typing import NamedTuple

PAGE_SIZE = 100

PREFETCH_MARGIN = 8
"""Tasks are prefetched only if free items outnumber leased ones by at least this many."""

MAX_PREFETCH_PAGES = 4
"""The pages that are read to prefetch a task. A search for an annotator's first task reads every page."""

MAX_INDEXED_LEVEL = 5
"""Pages can be queried by their items' response count, for counts below this."""


@dataclass(frozen=True)
class Claimant:
    annotator_id: str
    stages: Collection[str]
    group: str | None = None


class Availability(Enum):
    FREE = auto()
    SKIPPED = auto()
    """Free, but the claimant skipped it before."""
    LEASED = auto()
    """Leased to as many annotators as it needs."""
    EXCLUDED = auto()


class BalanceInfo(NamedTuple):
    """The sort keys of an item at a stage that balances responses across items."""

    responses: int
    leased_until: float
    group: str


def format_bucket_name(stage: str, level: int) -> str:
    return f"{stage}_{level}"


class QueueEntry(NamedTuple):
    """One unfinished item. It is stored as a string, which decodes faster than a map."""

    stage: str
    remaining_responses: int
    free_at: float
    excluded: list[str]
    skipped_by: list[str]
    balance: BalanceInfo | None = None

    def encode(self) -> str:
        id_lists = " ".join(self.excluded), " ".join(self.skipped_by)
        return "|".join(
            map(str, [self.stage, self.remaining_responses, self.free_at, *id_lists, *(self.balance or ())])
        )

    @classmethod
    def decode(cls, text: str) -> QueueEntry:
        stage, remaining_responses, free_at, excluded, skipped_by, *rest = text.split("|")
        balance = None
        if rest:
            responses, leased_until, group = rest
            balance = BalanceInfo(int(responses), float(leased_until), group)
        return cls(
            stage, int(remaining_responses), float(free_at), excluded.split(), skipped_by.split(), balance
        )

    @property
    def buckets(self) -> list[str]:
        """The names by which a query finds the entry's page."""
        if self.balance and self.balance.responses < MAX_INDEXED_LEVEL:
            return [self.stage, format_bucket_name(self.stage, self.balance.responses)]
        return [self.stage]

    def get_level(self, timestamp: float) -> int:
        """Return the item's response count, plus one if it is leased at `timestamp`."""
        return self.balance.responses + (self.balance.leased_until > timestamp) if self.balance else 0

    @property
    def group(self) -> str:
        return self.balance.group if self.balance else ""

    def allows_claimant(self, claimant: Claimant) -> bool:
        return self.stage in claimant.stages and claimant.annotator_id not in self.excluded

    def get_availability(self, claimant: Claimant, timestamp: float) -> Availability:
        if not self.allows_claimant(claimant):
            return Availability.EXCLUDED
        if self.free_at > timestamp:
            return Availability.LEASED
        return Availability.SKIPPED if claimant.annotator_id in self.skipped_by else Availability.FREE


QueuePage = Mapping[str, QueueEntry]


@dataclass
class QueueScan:
    """The items on some pages, for one claimant.

    `free` is shuffled, so that concurrent claims seldom conflict.
    """

    free: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    leased_count: int = 0

    @property
    def allows_prefetch(self) -> bool:
        return len(self.free) >= PREFETCH_MARGIN + self.leased_count


def scan_queue(
    pages: Iterator[QueuePage], claimant: Claimant, now: datetime, random: Random, *, has_task: bool
) -> QueueScan:
    """Read `pages` until there is a free item and it is known whether tasks may be prefetched."""
    scan = QueueScan()
    timestamp = now.timestamp()
    for page_count, page in enumerate(pages, 1):
        ids_by_availability: dict[Availability, list[str]] = {
            availability: [] for availability in Availability
        }
        for item_id, entry in page.items():
            ids_by_availability[entry.get_availability(claimant, timestamp)].append(item_id)
        random.shuffle(ids_by_availability[Availability.FREE])
        scan.free += _sort_by_level(ids_by_availability[Availability.FREE], page, claimant, timestamp)
        scan.skipped += ids_by_availability[Availability.SKIPPED]
        scan.leased_count += len(ids_by_availability[Availability.LEASED])
        if scan.allows_prefetch or ((has_task or scan.free) and page_count >= MAX_PREFETCH_PAGES):
            break
    return scan


def _sort_by_level(item_ids: list[str], page: QueuePage, claimant: Claimant, timestamp: float) -> list[str]:
    """Sort `item_ids` by level, then by group, beginning with the claimant's own group."""
    if not item_ids or not page[item_ids[0]].balance:
        return item_ids
    groups = dict.fromkeys([claimant.group, *(page[item_id].group for item_id in item_ids)])
    group_ranks = {group: rank for rank, group in enumerate(groups)}
    return sorted(item_ids, key=lambda key: (page[key].get_level(timestamp), group_ranks[page[key].group]))


def is_stuck(entry: QueueEntry, team: Iterable[Claimant]) -> bool:
    """Return whether the item needs more annotators than `team` has available for it."""
    return (
        len(list(islice(filter(entry.allows_claimant, team), entry.remaining_responses)))
        < entry.remaining_responses
    )
