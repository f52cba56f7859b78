"""Scoring named entities. As in conlleval, a prediction is correct if its boundaries and type both match."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eranos.errors import CommandError
from eranos.formats.iob import Entity, IobFile
from eranos.formats.options import ReadOptions
from eranos.formats.text import validate_same_tokens
from eranos.formats.token_columns import has_token_columns
from eranos.metrics.precision_recall import (
    CountedScores,
    SpanScores,
    compute_group_scores,
    compute_macro_scores,
    compute_scores,
)
from eranos.metrics.slot_errors import SLOT_ERROR_COSTS, count_slot_errors
lazy from eranos.metrics.pairing import iter_record_pairs

_EntitySets = tuple[set[Entity], set[Entity], list[int]]
"""The gold entities, the predicted entities and the document starts, in the concatenated texts."""


@dataclass
class NerScores(SpanScores):
    ser: float | None
    """The slot error rate, or None if there are no gold entities."""
    errors: dict[str, int]
    by_type: dict[str, CountedScores]


def score_ner(gold: Path, predicted: Path | None, column: int | None, options: ReadOptions) -> NerScores:
    notes: list[str] = []
    is_columns = has_token_columns(gold, options)
    if predicted and is_columns != has_token_columns(predicted, options):
        raise CommandError(
            f"{gold} and {predicted} must have the same format: both tag columns, or both JSON Lines."
        )
    if column and not (is_columns and predicted):
        raise CommandError("--column requires two files with tag columns.")
    if not is_columns:
        sides = _read_offset_files(gold, predicted, options, notes)
    elif predicted:
        sides = _read_separate_files(IobFile(gold, options), IobFile(predicted, options), column, notes)
    else:
        sides = _read_combined_file(IobFile(gold, options))
    return score_entities(*sides, notes)


def score_entities(
    gold: set[Entity], predicted: set[Entity], documents: list[int], notes: Sequence[str] = ()
) -> NerScores:
    sides, errors = (gold & predicted, predicted, gold), count_slot_errors(gold, predicted)
    cost = sum(SLOT_ERROR_COSTS[name] * count for name, count in errors.items())
    by_document = compute_group_scores(
        np.searchsorted(documents, [entity[0] for entity in side], "right").tolist() for side in sides
    )
    return NerScores(
        **vars(compute_scores(*map(len, sides))),
        ser=100 * cost / len(gold) if gold else None,
        errors=errors,
        by_type=dict(sorted(compute_group_scores([entity[2] for entity in side] for side in sides).items())),
        by_document=compute_macro_scores(by_document.values()),
        notes=notes,
    )


def _read_combined_file(file: IobFile) -> _EntitySets:
    if len(file.tag_columns) < 2:
        raise CommandError(
            f"{file.path} needs two columns of tags, gold and then predicted. Or specify two files."
        )
    gold, predicted = (set(file.parse_entities(column)) for column in file.tag_columns[-2:])
    return gold, predicted, file.documents or file.sentences


def _read_separate_files(
    gold: IobFile, predicted: IobFile, column: int | None, notes: list[str]
) -> _EntitySets:
    files = gold, predicted
    # Comparing the bytes first avoids creating a string for each token.
    if gold.join_cells(gold.token_column) != predicted.join_cells(predicted.token_column):
        validate_same_tokens(
            [gold.tokens, predicted.tokens],
            [gold.path, predicted.path],
            lambda side, index: files[side].get_location(index),
        )
    sides: list[set[Entity]] = []
    for file in files:
        if column and column - 1 not in file.tag_columns:
            raise CommandError(f"Column {column} of {file.path} has no tags. Columns count from 1.")
        chosen = column - 1 if column else file.find_layers()[0]
        # A system's file may repeat the gold tags before its own.
        is_wider = not column and len(file.tag_columns) > len(gold.tag_columns)
        if is_wider and set(file.parse_entities(chosen)) == sides[0]:
            chosen = file.tag_columns[-1]
        if len(file.tag_columns) > 1 and not column:
            notes.append(f"Of {file.path}, column {chosen + 1} is scored. --column selects another.")
        sides.append(set(file.parse_entities(chosen)))
    return sides[0], sides[1], gold.documents or gold.sentences


def _read_offset_files(
    gold: Path, predicted: Path | None, options: ReadOptions, notes: list[str]
) -> _EntitySets:
    sides: _EntitySets = set(), set(), []
    offset, document = 0, None
    for pair in iter_record_pairs(gold, predicted, options, notes):
        gold_record = pair[0].record
        if not document or gold_record.document != document:
            sides[2].append(offset)
        for side, (location, record) in zip(sides[:2], pair, strict=True):
            for span in record.spans or ():
                if not span.label:
                    raise CommandError(
                        f"{location}: the span {record.text[span.start : span.end]!r} has no label."
                    )
                side.add((offset + span.start, offset + span.end, span.label))
        offset, document = offset + len(gold_record.text), gold_record.document
    return sides
