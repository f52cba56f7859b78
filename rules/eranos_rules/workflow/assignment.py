"""The assignment policy: which tasks an annotator holds after a request.

It is a function of the annotator, the queue, the items, `now` and `random`. It reads through `ItemSource`,
only as much as it needs, and modifies nothing but the annotator and the items that it has read.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple, Protocol

from eranos_rules.models.annotator import LeasedTask
from eranos_rules.models.item import Item
from eranos_rules.workflow.permissions import Permissions
from eranos_rules.workflow.queue import (
    MAX_INDEXED_LEVEL,
    MAX_PREFETCH_PAGES,
    Claimant,
    QueueEntry,
    QueuePage,
    format_bucket_name,
    scan_queue,
)
from eranos_rules.workflow.stage import UNLIMITED


class ItemSource(Protocol):
    """One annotator's view of a campaign's items and queue."""

    def prefetch_items(self, item_ids: Iterable[str]) -> None:
        """Read these items in one call, so that `find_item` needs no further read for them."""

    def find_item(self, item_id: str) -> Item | None:
        """Return the item, to be modified in place, or None if it is missing or invalid."""

    def iter_pages(self, bucket: str, first_number: int | None) -> Iterator[tuple[int, QueuePage]]:
        """Lazily yield the number and the entries of each queue page with items in `bucket`."""

    def remove_entry_if_deleted(self, page_number: int, item_id: str) -> None:
        """Remove the item's queue entry if its document no longer exists."""


class ReadAhead(NamedTuple):
    """The item that an annotator's next request will probably lease, and the number of its queue page."""

    item_id: str
    page_number: int


class TaskAssigner:
    def __init__(
        self, annotator_id: str, permissions: Permissions, source: ItemSource, now: datetime, random: Random
    ) -> None:
        self._annotator_id, self._permissions, self._source = annotator_id, permissions, source
        self._now, self._random = now, random
        self._annotator, self._workflow, self._gold = (
            permissions.annotator,
            permissions.workflow,
            permissions.gold,
        )
        self._candidates: dict[str, tuple[int, QueueEntry]] = {}
        self.excluded_ids: set[str] = set()
        """The items not to lease in this request."""
        self.past_target: Collection[str] = ()
        """The stages at which the annotator has asked to continue after reaching the target."""
        self.read_ahead: ReadAhead | None = None
        """If set, this item is tried first, since it has been read already."""
        self.next_read_ahead: ReadAhead | None = None

    def update_tasks(self, expiring_tasks: list[LeasedTask]) -> None:
        """Renew `expiring_tasks` and lease more, as far as permitted. A blocked annotator holds no task."""
        if self._permissions.get_block_reason():
            self.remove_tasks(self._annotator.tasks)
        elif not self._permissions.get_denial("renew"):
            self._renew_tasks(expiring_tasks)
            if not self._permissions.get_denial("lease"):
                self._lease_more_tasks()

    def set_preferred_stage(self, stage: str | None) -> None:
        """Store the preference. If `stage` has a task for the annotator, remove those of other stages."""
        annotator = self._annotator
        annotator.preferred_stage = stage
        other_tasks = [task for task in annotator.tasks if task.stage != stage]
        if stage and other_tasks:
            self.excluded_ids.update(task.item for task in annotator.tasks)
            annotator.tasks = [task for task in annotator.tasks if task.stage == stage]
            self._lease_candidates(self._lease_free_items(stage), stage, max_task_count=1)
            if annotator.tasks:
                self.remove_tasks(other_tasks)
            else:
                annotator.tasks = other_tasks

    def end_leases(self, tasks: list[LeasedTask]) -> None:
        """Free `tasks` for others. They stay listed, so the next claim leases them again if it can."""
        self._source.prefetch_items(task.item for task in tasks)
        for task in tasks:
            task.until = min(task.until, self._now)
            if item := self._source.find_item(task.item):
                self._workflow.release_lease(item, task.stage, self._annotator_id, self._now)

    def remove_tasks(self, tasks: list[LeasedTask]) -> None:
        self.end_leases(tasks)
        for task in tasks:
            self._annotator.remove_task(task.stage, task.item)

    def _renew_tasks(self, tasks: list[LeasedTask]) -> None:
        """Extend the leases of `tasks`, and remove those whose item is no longer available."""
        self._source.prefetch_items(task.item for task in tasks)
        renewed = {task.item: self._renew_task(task) for task in tasks}
        self._annotator.tasks = [
            kept for task in self._annotator.tasks if (kept := renewed.get(task.item, task))
        ]

    def _renew_task(self, task: LeasedTask) -> LeasedTask | None:
        # An expired prefetched task is not leased again, since another annotator may have no task at all.
        if task.until <= self._now and (
            task is not self._annotator.tasks[0]
            or self._permissions.get_surplus_cause(task.stage, False, self._now)
        ):
            return None
        return self._lease_task(task.item, task.stage, task.skipped, task.view)

    def _lease_more_tasks(self) -> None:
        """Lease at the first stage, by priority, that has a free item. Skipped items are the last resort."""
        tasks = self._annotator.tasks
        if len(tasks) > self._workflow.kind.prefetch_count // 2:
            return
        self.excluded_ids.update(task.item for task in tasks)
        skipped_ids: dict[str, list[str]] = {}
        for stage in self._permissions.list_open_stages(self.past_target):
            skipped_ids[stage] = self._lease_free_items(stage)
            if any(task.stage == stage for task in tasks):
                return
        for stage, item_ids in skipped_ids.items():
            self._random.shuffle(item_ids)
            self._lease_candidates(item_ids, stage, max_task_count=1)

    def _lease_free_items(self, stage: str) -> list[str]:
        """Lease free items at `stage`. Return the ids of the skipped items on the pages that were read."""
        tasks, prefetch_count = self._annotator.tasks, self._workflow.kind.prefetch_count
        pages, skipped_ids = self._iter_candidate_pages(stage), []
        claimant = Claimant(self._annotator_id, [stage], self._annotator.group)
        first_id = self.read_ahead and self.read_ahead.item_id
        while self._count_free_slots(stage, prefetch_count) > 0:
            scan = scan_queue(pages, claimant, self._now, self._random, has_task=bool(tasks))
            scan.free.sort(key=lambda item_id: item_id != first_id)
            self._lease_candidates(scan.free, stage, prefetch_count if scan.allows_prefetch else 1)
            # Skip the read-ahead if `prefetch_count` > 2: most requests lease no item.
            if scan.allows_prefetch and prefetch_count <= 2:
                leased_ids = {task.item for task in tasks}
                if next_id := next((item_id for item_id in scan.free if item_id not in leased_ids), None):
                    self.next_read_ahead = ReadAhead(next_id, self._candidates[next_id][0])
            skipped_ids += scan.skipped
            if tasks or not scan.free:
                break
        return skipped_ids

    def _lease_candidates(self, candidate_ids: list[str], stage: str, max_task_count: int) -> None:
        annotator, remaining_ids = self._annotator, iter(candidate_ids)
        while batch := list(islice(remaining_ids, max(self._count_free_slots(stage, max_task_count), 0))):
            # Gold only replaces a real task, so a finished campaign serves no gold.
            item_ids = [self._draw_gold_item(item_id, stage) or item_id for item_id in batch]
            self._source.prefetch_items(item_ids)
            for candidate_id, item_id in zip(batch, item_ids, strict=True):
                page_number, entry = self._candidates[candidate_id]
                task = self._lease_task(item_id, stage, skipped=self._annotator_id in entry.skipped_by)
                annotator.tasks += [task] if task else []
                if item_id != candidate_id:
                    if not task and self._gold:
                        self._gold.record_seen(annotator, item_id)
                        remaining_ids = chain([candidate_id], remaining_ids)
                elif task:
                    annotator.pages[stage], annotator.group = page_number, entry.group or None
                    if entry.balance:
                        annotator.levels[stage] = entry.get_level(self._now.timestamp())
                else:
                    self._source.remove_entry_if_deleted(page_number, item_id)

    def _count_free_slots(self, stage: str, max_task_count: int) -> int:
        leasable_count = self._permissions.count_leasable_tasks(stage, self.past_target)
        return min(max_task_count - len(self._annotator.tasks), leasable_count)

    def _draw_gold_item(self, replaced_id: str, stage: str) -> str | None:
        if not (self._gold and self._workflow.stages[stage].has_gold):
            return None
        group = self._candidates[replaced_id][1].group
        gold_id = self._gold.draw_item(self._annotator, group, self.excluded_ids, self._now, self._random)
        self.excluded_ids.update([gold_id] if gold_id else [])
        return gold_id

    def _iter_candidate_pages(self, stage: str) -> Iterator[QueuePage]:
        """Yield each entry once. A balanced stage yields the items with the fewest responses first."""
        timestamp, seen_ids = self._now.timestamp(), set[str]()
        for bucket, max_level, max_page_count in self._list_buckets(stage):
            pages = self._source.iter_pages(bucket, self._annotator.pages.get(stage))
            for page_number, page in islice(pages, max_page_count):
                entries = {
                    item_id: entry
                    for item_id, entry in page.items()
                    if item_id not in self.excluded_ids and item_id not in seen_ids
                    if entry.get_level(timestamp) <= max_level
                }
                seen_ids.update(entries)
                self._candidates.update({item_id: (page_number, entry) for item_id, entry in entries.items()})
                if max_level == UNLIMITED or any(
                    self._annotator_id not in entry.excluded for entry in entries.values()
                ):
                    yield entries

    def _list_buckets(self, stage: str) -> list[tuple[str, int, int | None]]:
        """Return the buckets to search in order, each with the maximum level and the maximum page count."""
        buckets: list[tuple[str, int, int | None]] = []
        if self._workflow.stages[stage].is_balanced:
            # The annotator's current page is read by key, so its level is finished before any query.
            if stage in self._annotator.levels:
                buckets.append((stage, self._annotator.levels[stage], 1))
            buckets += [
                (format_bucket_name(stage, level), level, MAX_PREFETCH_PAGES)
                for level in range(MAX_INDEXED_LEVEL)
            ]
        return [*buckets, (stage, UNLIMITED, None)]

    def _lease_task(
        self, item_id: str, stage_name: str, skipped: bool, previous_view: dict[str, Any] | None = None
    ) -> LeasedTask | None:
        item = self._source.find_item(item_id)
        lease = item and self._workflow.grant_lease(item, stage_name, self._annotator_id, self._now)
        if not item or not lease:
            return None
        stage = self._workflow.stages[stage_name]
        # A lease that stayed live keeps its content hash, so it also keeps the view that the hash describes.
        if previous_view and lease.since < self._now:
            view = stage.view_model.model_validate(previous_view)
        else:
            view = stage.build_view(item, self._annotator_id)
        return LeasedTask(
            item=item_id,
            stage=stage_name,
            until=lease.until,
            skipped=skipped,
            view=view.model_dump(mode="json"),
        )
