"""One attempt at an annotator's request: usually one read by key, and one commit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from random import Random
from threading import Lock

from cachetools import LRUCache

from eranos_rules.models.annotator import Annotator
from eranos_rules.models.item import Item
from eranos_rules.workflow.assignment import ReadAhead, TaskAssigner
from eranos_rules.workflow.permissions import is_member, list_allowed_stages
from eranos_rules.workflow.queue import QueuePage
from eranos_server.services.authenticated_user import AuthenticatedUser
from eranos_server.storage.addresses import get_participant_path, read_address_key
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.documents import dump_document, parse_document
from eranos_server.storage.queue_pages import apply_personal_page, get_personal_page_path, iter_queue_pages
from eranos_server.storage.store import Document, DocumentStore
from eranos_server.storage.unit_of_work import UnitOfWork, drop_zeros

_random = Random()
_lock = Lock()
_read_aheads: LRUCache[str, ReadAhead] = LRUCache(10_000)
"""By annotator path. A hit saves two round trips, and a miss costs only the extra reads."""


class AnnotatorTransaction:
    """Reads the user, the annotator and `item_id`, and is the `ItemSource` of the `assigner`."""

    def __init__(
        self, store: DocumentStore, campaign: StoredCampaign, user: AuthenticatedUser, item_id: str = ""
    ) -> None:
        self.campaign, self.workflow, self.now = campaign, campaign.workflow, datetime.now(UTC)
        self.unit_of_work = unit_of_work = UnitOfWork(store, campaign)
        self.annotator_id = annotator_id = user.get_annotator_id(store)
        annotator_path = campaign.get_annotator_path(annotator_id)
        paths = unit_of_work.list_item_paths([item_id] if item_id else [], [annotator_id])
        with _lock:
            read_ahead = _read_aheads.pop(annotator_path, None) if item_id else None
        if read_ahead:
            paths.append(campaign.get_queue_page_path(read_ahead.page_number))
            paths += unit_of_work.list_item_paths([read_ahead.item_id], [annotator_id])
        user_document, self._document, *_ = unit_of_work.read(user.path, annotator_path, *paths)

        self.profile = user.verify_profile(user_document, annotator_id)
        self.allowed_stages = list_allowed_stages(self.workflow, self.profile)
        self.annotator = parse_document(Annotator, self._document) if self._document.data else Annotator()
        self._participant: Document | None = None
        if self._document.data is None and is_member(campaign.fields, self.profile):
            path = get_participant_path(read_address_key(store), campaign.path, self.profile.email)
            (self._participant,) = unit_of_work.read(path)
            self.annotator.needs_approval = self._participant.data is not None or None
        self.permissions = campaign.get_permissions(self.profile, self.annotator)
        self.assigner = TaskAssigner(annotator_id, self.permissions, self, self.now, _random)
        self.assigner.read_ahead, self.assigner.excluded_ids = read_ahead, {item_id}
        # A user who has lost the reviewer role must not see the answers in a review task that they held.
        self.assigner.remove_tasks(
            [task for task in self.annotator.tasks if task.stage not in self.allowed_stages]
        )

    def record_gold(self, item_id: str, item: Item) -> None:
        """Apply the annotator's action on the gold `item` now, so that a pause prevents further leases."""
        self.unit_of_work.update_quality_counts(item_id, self.annotator_id, self.annotator)
        if self.campaign.gold and self.workflow.has_seen_gold(item, self.annotator_id):
            self.campaign.gold.record_seen(self.annotator, item_id)
        elif item_id not in self.annotator.skipped_gold_ids:
            self.annotator.skipped_gold_ids.append(item_id)

    def commit(self) -> None:
        """Write the annotator, the changed items and their queue entries atomically."""
        unit_of_work, counters = self.unit_of_work, Counter(self.annotator.counter_deltas)
        counters.update(unit_of_work.write_items())
        self.annotator.counter_deltas = drop_zeros(counters)
        unit_of_work.write_quality_counts({self.annotator_id: self.annotator})
        data = dump_document(self.annotator)
        if data != (self._document.data or dump_document(Annotator())):
            unit_of_work.batch.put(self._document, data)
            if self._participant and self._participant.data is None:
                unit_of_work.batch.put(self._participant, {})
        if self.assigner.next_read_ahead:
            with _lock:
                _read_aheads[self._document.path] = self.assigner.next_read_ahead
        unit_of_work.store.commit(unit_of_work.batch)

    def prefetch_items(self, item_ids: Iterable[str]) -> None:
        self.unit_of_work.read(*self.unit_of_work.list_item_paths(item_ids, [self.annotator_id]))

    def find_item(self, item_id: str) -> Item | None:
        return self.unit_of_work.get_valid_item(item_id, [self.annotator_id])

    def iter_pages(self, bucket: str, first_number: int | None) -> Iterator[tuple[int, QueuePage]]:
        campaign, read = self.campaign, self.unit_of_work.read
        for number, page in iter_queue_pages(
            self.unit_of_work.store, campaign, bucket, first_number, read, _random
        ):
            if campaign.has_personal_pages:
                (personal_page,) = read(get_personal_page_path(campaign, self.annotator_id, number))
                yield number, apply_personal_page(page, personal_page, self.annotator_id)
            else:
                yield number, page

    def remove_entry_if_deleted(self, page_number: int, item_id: str) -> None:
        if self.unit_of_work.read(self.campaign.get_item_path(item_id))[0].data is None:
            self.unit_of_work.remove_queue_entry(page_number, item_id)
