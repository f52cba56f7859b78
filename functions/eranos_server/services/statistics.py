"""A campaign's totals: its base counters plus every annotator's deltas. No document is a write hot spot."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from threading import Lock

from cachetools import TTLCache

from eranos_rules.models.campaign import CampaignStats
from eranos_server.storage.campaigns import StoredCampaign, read_campaign
from eranos_server.storage.documents import dump_document
from eranos_server.storage.store import DocumentStore, StoreError, retry_operation

UPDATE_INTERVAL = timedelta(minutes=1)

_lock = Lock()
_recently_updated: TTLCache[str, bool] = TTLCache(10_000, UPDATE_INTERVAL.total_seconds())


def compute_stats(
    campaign: StoredCampaign, sum_deltas: Callable[[str], int], annotator_count: int
) -> CampaignStats:
    """`sum_deltas` returns the sum of the named counter over every `Annotator.counter_deltas`."""
    base = campaign.fields.base_counters
    totals = {name: base.get(name, 0) + sum_deltas(name) for name in ("begun", "finished", "annotations")}
    return campaign.fields.stats.model_copy(
        update=totals | {"items": base.get("items", 0), "annotators": annotator_count}
    )


@retry_operation
def update_stats(store: DocumentStore, campaign_id: str) -> CampaignStats:
    """Recompute and store the campaign's `stats`."""
    return _write_stats(store, read_campaign(store, campaign_id))


def update_stats_if_due(store: DocumentStore, campaign: StoredCampaign) -> CampaignStats:
    """Update `stats` at most once in UPDATE_INTERVAL. Storage errors do not fail the caller's request."""
    stats = campaign.fields.stats
    with _lock:
        if campaign.id in _recently_updated or (
            stats.updated and datetime.now(UTC) - stats.updated < UPDATE_INTERVAL
        ):
            return stats
        _recently_updated[campaign.id] = True
    with suppress(StoreError):
        stats = _write_stats(store, campaign)
    return stats


def _write_stats(store: DocumentStore, campaign: StoredCampaign) -> CampaignStats:
    """Store the totals if they have changed. Raise ConflictError if `campaign` is stale."""
    path = campaign.annotators_path
    annotator_count = store.aggregate(path, where=("counts.responses", "GREATER_THAN", 0))
    stats = compute_stats(campaign, lambda name: store.aggregate(path, f"tally.{name}"), annotator_count)
    if stats != campaign.fields.stats:
        stats.updated, batch = datetime.now(UTC), store.create_batch()
        batch.merge(campaign.path, {"stats": dump_document(stats)}, precondition=campaign.document)
        store.commit(batch)
    return stats
