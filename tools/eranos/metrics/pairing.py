"""Pairing predicted texts with gold texts, in files with offsets."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eranos.errors import CommandError
from eranos.formats.options import TEXT_COLUMNS, ReadOptions
from eranos.formats.span_records import (
    SPAN_COLUMNS,
    TextRecord,
    iter_text_rows,
    parse_text_record,
)
from eranos.formats.tables import Row
from eranos.formats.tool_exports import describe_discarded, parse_versions
from eranos.messages import describe_counts
from eranos_rules.text.normalization import normalize_number

_PREDICTION_COLUMNS = ("entity_mentions", "predicted", "predictions")
"""The names of the predicted spans in a file that also has the gold. The first is ELEVANT's."""


class LocatedRecord(NamedTuple):
    location: str
    record: TextRecord


def iter_record_pairs(
    gold: Path, predicted: Path | None, options: ReadOptions, notes: list[str]
) -> Iterator[tuple[LocatedRecord, LocatedRecord]]:
    """Yield each gold record with its prediction, matched by id or else by order."""
    gold_rows = _read_rows(gold, options, notes)
    predicted_rows = _read_rows(predicted, options, notes) if predicted else gold_rows
    # A rejected text has no gold, so its prediction is neither right nor wrong.
    annotated_rows = [row for row in gold_rows if row.cells.get("versions") != []]
    if len(predicted_rows) == len(annotated_rows) or not predicted:
        gold_rows = annotated_rows
    _require_spans(gold, gold_rows)
    name = next(
        (name for name in _PREDICTION_COLUMNS if any(name in row.cells for row in predicted_rows)), None
    )
    if not predicted and not name:
        raise CommandError(
            f"{gold} has no list named `predicted` beside its spans. Specify the PREDICTED file."
        )
    if predicted and not name:
        _require_spans(predicted, predicted_rows)
    for row, other in zip(
        gold_rows, _match_rows(gold_rows, predicted_rows, notes) if predicted else gold_rows, strict=True
    ):
        if row.cells.get("versions") == []:
            continue
        record, cells = parse_text_record(row, options), dict(other.cells)
        if name:
            cells["spans"] = cells.get(name, [])
        if not any(column in cells for column in TEXT_COLUMNS):
            cells["text"] = record.text
        prediction = parse_text_record(Row(other.location, cells), options)
        if prediction.text != record.text:
            raise CommandError(
                f"{other.location} has a different text from {row.location}, so their offsets "
                "are not comparable."
            )
        if extent := record.evaluation_span:
            prediction.spans = [
                span for span in prediction.spans or () if extent[0] <= span.start and span.end <= extent[1]
            ]
        yield LocatedRecord(row.location, record), LocatedRecord(other.location, prediction)


def _read_rows(path: Path, options: ReadOptions, notes: list[str]) -> list[Row]:
    """Give a row of an annotation tool's export the `spans` of its only version."""
    discarded = Counter[str]()
    rows = list(iter_text_rows(path, options, discarded))
    for row in rows:
        if versions := parse_versions(row):
            if len(versions) > 1:
                raise CommandError(
                    f"{row.location}: the text has {len(versions)} annotators' versions. To "
                    "combine them, import the file into a campaign."
                )
            row.cells["spans"] = versions[0].spans
    notes += [f"Not scored in {path.name}: {entry}." for entry in describe_discarded(discarded)]
    return rows


def _require_spans(path: Path, rows: list[Row]) -> None:
    if not any(name in row.cells for row in rows for name in (*SPAN_COLUMNS, "ner_tags")):
        raise CommandError(f"{path} has no text with a list named `spans`, of `start`, `end` and `label`.")


def _match_rows(gold_rows: list[Row], predicted_rows: list[Row], notes: list[str]) -> list[Row]:
    ids = [[normalize_number(row.get_text("id")) for row in rows] for rows in (gold_rows, predicted_rows)]
    if not all(all(side_ids) and len(set(side_ids)) == len(side_ids) for side_ids in ids):
        require_equal_counts(len(gold_rows), len(predicted_rows))
        return predicted_rows
    by_id = dict(zip(ids[1], predicted_rows, strict=True))
    notes += describe_unmatched(set(ids[0]), set(by_id))
    return [by_id.get(name, Row("", {})) for name in ids[0]]


def require_equal_counts(gold: int, predicted: int) -> None:
    """Raise CommandError unless texts can be matched by order."""
    if gold != predicted:
        raise CommandError(
            f"The gold file has {gold:,} texts, and the predicted file {predicted:,}. "
            "Give both the same texts in one order, or give every text an id of its own."
        )


def describe_unmatched(gold: set[str], predicted: set[str]) -> list[str]:
    """Return notes on the document ids that only one side has."""
    if predicted and gold.isdisjoint(predicted):
        raise CommandError(
            f"The two sides share no id: one has {min(gold)!r}, and the other {min(predicted)!r}."
        )
    counts = {
        "Texts with no prediction, whose gold annotations count as missed": len(gold - predicted),
        "Predictions for no gold text, which are ignored": len(predicted - gold),
    }
    return describe_counts(counts)
