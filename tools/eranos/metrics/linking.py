"""Scoring entity linking. A link is correct if its boundaries and id both match."""

from pathlib import Path

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.metrics.pairing import iter_record_pairs
from eranos.metrics.precision_recall import (
    SpanScores,
    compute_group_scores,
    compute_macro_scores,
    compute_scores,
)
from eranos_rules.kinds.spans.markup import NIL

Link = tuple[str, int, int, int, str]
"""Document, text index, start, end and id."""


def score_linking(
    gold_file: Path, predicted_file: Path | None, options: ReadOptions, *, with_nil: bool
) -> SpanScores:
    notes: list[str] = []
    pairs = list(iter_record_pairs(gold_file, predicted_file, options, notes))

    def collect_links(side: int, file: Path) -> set[Link]:
        spans = [
            (pair[0].record.document or pair[0].location, number, span)
            for number, pair in enumerate(pairs)
            for span in pair[side].record.spans or ()
        ]
        # A system may predict no spans.
        if (spans or not side) and not any(span.id for _, _, span in spans):
            raise CommandError(f"No span in {file} has an id, so there are no links to score.")
        all_links = {(document, n, span.start, span.end, span.id or NIL) for document, n, span in spans}
        return {link for link in all_links if with_nil or link[-1] != NIL}

    gold, predicted = collect_links(0, gold_file), collect_links(1, predicted_file or gold_file)
    sides = gold & predicted, predicted, gold
    by_document = compute_macro_scores(
        compute_group_scores([link[0] for link in side] for side in sides).values()
    )
    return SpanScores(**vars(compute_scores(*map(len, sides))), by_document=by_document, notes=notes)
