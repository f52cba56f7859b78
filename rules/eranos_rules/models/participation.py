"""One annotator's work on a shared item, stored separately so that the item's size is bounded.

An item is shared if any number of people respond to it: gold, and the items of a stage for everyone. A
participation has the item's own shape, limited to one person. The rules operate on the item merged with the
participations that a request needs, and `WorkflowState.detached` counts the content of the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field

from eranos_rules.models.base import DocumentModel, omit_when_empty
from eranos_rules.models.item import DetachedCounts, Item, WorkflowState

_WORK_LISTS = ("leases", "responses", "reports", "set_aside")


class Participation(DocumentModel):
    item: str
    annotator_id: str = Field(alias="by")
    records: list[dict[str, Any]] = omit_when_empty()
    """The annotator's elements of the item's `Item.RECORDS_FIELD`."""
    work: WorkflowState = Field(default_factory=WorkflowState)

    @property
    def is_excluded(self) -> bool:
        """Whether the annotator can never lease the item again."""
        return bool(self.work.responses or self.work.reports or self.work.set_aside)

    def count_content(self) -> Counter[str]:
        """Return this participation's share of `DetachedCounts`."""
        work = self.work
        return Counter(
            records=len(self.records),
            responses=len(work.responses),
            reports=len(work.open_reports),
            surplus=work.count_surplus(),
        )


def merge_participations(
    model: type[Item], data: Mapping[str, Any], participations: Iterable[Participation]
) -> dict[str, Any]:
    """Return a copy of the stored item `data` with `participations` in it, in order of response."""
    work = dict(data["work"])
    lists = {name: list(work.get(name) or ()) for name in _WORK_LISTS}
    records, quality_counts = list(data.get(model.RECORDS_FIELD, ())), dict(work.get("marks") or {})
    detached = Counter(work["detached"])
    for participation in sorted(participations, key=lambda other: [r.at for r in other.work.responses]):
        records += participation.records
        quality_counts |= participation.work.quality_counts or {}
        detached.subtract(participation.count_content())
        for name, elements in lists.items():
            elements.extend(getattr(participation.work, name) or ())
    work |= {name: elements for name, elements in lists.items() if elements}
    return {
        **data,
        model.RECORDS_FIELD: records,
        "work": work | {"marks": quality_counts or None, "detached": detached},
    }


def detach_participations(item_id: str, item: Item) -> tuple[Item, dict[str, Participation]]:
    """Split `item`, whose derived fields are current, into its remainder and its participations."""
    lists = defaultdict[str, dict[str, list[Any]]](lambda: defaultdict(list))
    for name in _WORK_LISTS:
        for element in getattr(item.work, name) or ():
            lists[element.annotator_id][name].append(element)
    records = defaultdict[str, list[dict[str, Any]]](list)
    imported = []
    for record in getattr(item, item.RECORDS_FIELD):
        if record.annotator_id in lists:
            records[record.annotator_id].append(record.model_dump(exclude_none=True))
        else:
            imported.append(record)

    quality_counts, participations = dict(item.work.quality_counts or {}), {}
    detached = Counter((item.work.detached or DetachedCounts()).model_dump())
    for annotator_id, fields in lists.items():
        work = WorkflowState.model_validate(
            {
                **fields,
                "marks": {annotator_id: quality_counts.pop(annotator_id)}
                if annotator_id in quality_counts
                else None,
            }
        )
        states = {
            "is:reported": work.open_reports,
            "is:surplus": work.count_surplus(),
            "is:telling": records[annotator_id],
        }
        work.keywords = [
            *(name for name, value in states.items() if value),
            *work.list_author_keywords(),
        ] or None
        participations[annotator_id] = Participation(
            item=item_id, annotator_id=annotator_id, records=records[annotator_id], work=work
        )
        detached.update(participations[annotator_id].count_content())

    empty: dict[str, Any] = {"leases": [], "responses": [], "reports": [], "set_aside": None}
    work = item.work.model_copy(
        update=empty | {"quality_counts": quality_counts or None, "detached": DetachedCounts(**detached)}
    )
    remainder = item.model_copy(update={item.RECORDS_FIELD: imported, "work": work})
    work.keywords = remainder.list_keywords() or None
    return remainder, participations
