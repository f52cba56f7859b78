"""Finding, adding and ending the leases that are stored on an item."""

from datetime import datetime

from eranos_rules.errors import ApiError
from eranos_rules.models.item import Item, Lease

MAX_ENDED_LEASES = 50
"""Per stage. Older leases are dropped, which bounds the size of the item and of its queue entry."""


def create_not_issued_error() -> ApiError:
    return ApiError("task_not_yours", "This task was not given to you.")


def find_lease(item: Item, stage: str, annotator_id: str) -> Lease | None:
    return next(
        (lease for lease in item.work.leases if (lease.stage, lease.annotator_id) == (stage, annotator_id)),
        None,
    )


def get_issued_lease(item: Item, stage: str, annotator_id: str) -> Lease:
    """Return the live or ended lease of `annotator_id` on `stage`.

    Raise `task_not_yours` if there is none.
    """
    lease = find_lease(item, stage, annotator_id)
    if not lease:
        raise create_not_issued_error()
    return lease


def add_lease(item: Item, stage: str, annotator_id: str, now: datetime) -> Lease:
    """Append a lease of zero duration, and drop the ended leases beyond `MAX_ENDED_LEASES`."""
    leases = item.work.leases
    ended = [lease for lease in leases if lease.stage == stage and lease.until <= now]
    # Forfeited leases go first, since a late response on any other may still count.
    for lease in sorted(ended, key=lambda lease: (not lease.forfeited, lease.until))[:-MAX_ENDED_LEASES]:
        leases.remove(lease)
    leases.append(Lease(stage=stage, annotator_id=annotator_id, since=now, until=now))
    return leases[-1]


def forfeit_lease(lease: Lease, now: datetime) -> None:
    lease.until, lease.forfeited = min(lease.until, now), True
