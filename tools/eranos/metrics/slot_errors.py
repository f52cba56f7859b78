"""The slot error rate (Makhoul and others, 1999), with the costs of the EMBEDDIA evaluation report."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from operator import itemgetter

from eranos.formats.iob import Entity

SLOT_ERROR_COSTS = {"I": 1, "D": 1, "T": 0.5, "F": 0.5, "TF": 0.8}


def count_slot_errors(gold: set[Entity], predicted: set[Entity]) -> dict[str, int]:
    """Match entities one to one, the closest first, and count each type of error.

    An unmatched entity is an insertion or deletion only if it overlaps nothing on the other side. Otherwise
    it is another boundary error, as when a name is predicted in two parts.
    """
    gold_index, predicted_index = _EntityIndex(gold), _EntityIndex(predicted)
    missed, spurious = gold - predicted, predicted - gold
    candidates = [
        (entity, other)
        for entity in missed
        for other in predicted_index.iter_overlapping(entity)
        if other in spurious
    ]
    errors = Counter[str]()
    for entity, other in sorted(candidates, key=lambda pair: (_compute_distance(*pair), pair)):
        if entity in missed and other in spurious:
            errors[_classify_error(entity, other)] += 1
            missed.remove(entity)
            spurious.remove(other)
    for unmatched, others, default_error in ((missed, predicted_index, "D"), (spurious, gold_index, "I")):
        for entity in unmatched:
            overlapping = [
                (_compute_distance(entity, other), other) for other in others.iter_overlapping(entity)
            ]
            errors[_classify_error(entity, min(overlapping)[1]) if overlapping else default_error] += 1
    return {name: errors[name] for name in SLOT_ERROR_COSTS}


def _compute_distance(entity: Entity, other: Entity) -> tuple[bool, int, bool]:
    shared = min(entity[1], other[1]) - max(entity[0], other[0])
    return entity[:2] != other[:2], -shared, entity[2] != other[2]


def _classify_error(entity: Entity, other: Entity) -> str:
    return ("T" if entity[2] != other[2] else "") + ("F" if entity[:2] != other[:2] else "")


class _EntityIndex:
    def __init__(self, entities: set[Entity]) -> None:
        self._entities = sorted(entities, key=itemgetter(0))
        self._starts = [start for start, _, _ in self._entities]
        self._max_ends = list(accumulate((end for _, end, _ in self._entities), max))

    def iter_overlapping(self, entity: Entity) -> Iterator[Entity]:
        index = bisect_left(self._starts, entity[1])
        while (index := index - 1) >= 0 and self._max_ends[index] > entity[0]:
            if self._entities[index][1] > entity[0]:
                yield self._entities[index]
