"""Inter-annotator agreement on annotations that are not a choice among fixed labels."""

from collections.abc import Set

from eranos.metrics.precision_recall import compute_f1
from eranos_rules.kinds.natural.labels import Label, has_majority, is_unanimous


class PairwiseF1:
    """The F1 between two annotators' sets of spans or keywords, micro-averaged over texts."""

    text_count = shared_count = first_count = second_count = 0

    def add(self, first: Set[object], second: Set[object]) -> None:
        self.text_count += 1
        self.shared_count += len(first & second)
        self.first_count += len(first)
        self.second_count += len(second)

    @property
    def f1(self) -> float | None:
        counts = self.shared_count, self.first_count, self.second_count
        return compute_f1(*counts) if any(counts) else None


def measure_label_agreement(labels: list[Label]) -> dict[str, float]:
    """Return each agreement measure, from 0 to 1, for two or more `labels` of one TyDi-style question."""
    return {
        "answerable": len({label.answer == "none" for label in labels}) == 1,
        "unanimous": is_unanimous(labels),
        "majority": has_majority(labels),
        "pairs": sum(label.count_agreeing(labels) - 1 for label in labels)
        / (len(labels) * (len(labels) - 1)),
    }
