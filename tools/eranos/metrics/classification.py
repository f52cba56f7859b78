"""Scoring a classifier's labels against gold labels."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from eranos.errors import CommandError
from eranos.formats.labels import read_label_columns
from eranos.formats.options import ReadOptions
from eranos.formats.tables import Columns, match_by_id, normalize_label
from eranos.metrics.precision_recall import Scores, compute_scores

_KEY_COLUMNS = ("id", "item", "task", "text")
_GOLD_COLUMNS = ("label", "truth", "gold")
_PREDICTION_COLUMNS = ("prediction", "predicted", "label", "truth")


@dataclass
class ClassScores(Scores):
    support: int


@dataclass
class ClassificationScores:
    """Scores are from 0 to 1. `missing` counts items with no prediction, and `unknown` the reverse."""

    accuracy: float
    macro_f1: float
    classes: dict[str, ClassScores]
    total: int
    missing: int
    unknown: int


def score_labels(gold_path: Path, predicted_path: Path, options: ReadOptions) -> ClassificationScores:
    """A missing prediction counts as wrong. The classes are those of either file, as in scikit-learn."""
    gold, truths = _read_labels(gold_path, _GOLD_COLUMNS, options)
    predicted, predictions = _read_labels(predicted_path, _PREDICTION_COLUMNS, options)
    if "" in truths:
        gold.reject_rows({truths.index(""): "the row has no label."})
    unknown_count = 0
    if key := next((name for name in _KEY_COLUMNS if name in gold.cells and name in predicted.cells), None):
        truths_by_id, predictions_by_id = (
            _index_labels(gold, key, truths),
            _index_labels(predicted, key, predictions),
        )
        if not (matches := match_by_id(predictions_by_id, truths_by_id)):
            raise CommandError(f"No {key} in {predicted_path} is in {gold_path}.")
        unknown_count = max(len(predictions_by_id) - len(matches), 0)
        truths, predictions = list(truths_by_id.values()), [matches.get(item, "") for item in truths_by_id]
    elif all(table.cells.keys() & _KEY_COLUMNS for table in (gold, predicted)) or len(truths) != len(
        predictions
    ):
        raise CommandError(
            f"The {len(truths):,} rows of {gold_path} cannot be matched with the {len(predictions):,} of "
            f"{predicted_path}. Give both an id column."
        )
    # Report each label in the gold file's spelling.
    spellings = {
        normalize_label(label): label for label in [*dict.fromkeys(predictions), *dict.fromkeys(truths)]
    }
    support, predicted_counts, correct = Counter[str](), Counter[str](), Counter[str]()
    for pair, count in Counter(zip(truths, predictions, strict=True)).items():
        truth, prediction = (spellings[normalize_label(label)] for label in pair)
        support[truth] += count
        predicted_counts[prediction] += count
        correct[truth] += count if truth == prediction else 0
    missing_count = predicted_counts.pop("", 0)
    classes = {
        label: ClassScores(scores.precision, scores.recall, scores.f1, scores.gold)
        for label in sorted(support | predicted_counts)
        for scores in [compute_scores(correct[label], predicted_counts[label], support[label], scale=1)]
    }
    macro_f1 = sum(scores.f1 for scores in classes.values()) / len(classes)
    return ClassificationScores(
        correct.total() / len(truths), macro_f1, classes, len(truths), missing_count, unknown_count
    )


def _read_labels(path: Path, names: tuple[str, ...], options: ReadOptions) -> tuple[Columns, list[str]]:
    table = read_label_columns(path, names, options)
    if not (labels := next((table.cells[name] for name in names if name in table.cells), None)):
        raise CommandError(f"{path} has no labels. It needs rows with an id and a label.")
    return table, labels


def _index_labels(table: Columns, key: str, labels: list[str]) -> dict[str, str]:
    labels_by_id: dict[str, str] = {}
    for index, (item, label) in enumerate(zip(table.cells[key], labels, strict=True)):
        if not item:
            table.reject_rows({index: f"the row has no {key}."})
        if labels_by_id.setdefault(item, label) != label:
            table.reject_rows({index: f"{item!r} has another label in an earlier row."})
    return labels_by_id
