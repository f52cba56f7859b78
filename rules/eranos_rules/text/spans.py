"""Spans of a text. Offsets count Unicode code points, as SQuAD and Python do."""

import re
import unicodedata
from typing import Protocol

from eranos_rules.errors import ApiError
from eranos_rules.text.normalization import UNSPACED_SCRIPTS

MAX_SPAN_LENGTH = 2000

MIN_AGREEMENT_F1 = 0.5

MAX_REPAIR_DISTANCE = 10


_TOKEN = re.compile(rf"[{UNSPACED_SCRIPTS}]|[^\s{UNSPACED_SCRIPTS}]+")


class TextSpan(Protocol):
    text: str
    start: int


def is_at_offset(context: str, text: str, start: int) -> bool:
    return 0 <= start <= len(context) and context.startswith(text, start)


def compute_overlap_f1(text: str, start: int, other_text: str, other_start: int) -> float:
    """Return the token F1 of two spans of one text. Only tokens at the same offset are shared."""
    overlap = text[max(other_start - start, 0) : max(other_start + len(other_text) - start, 0)]
    shared_count, *counts = (len(_TOKEN.findall(part)) for part in (overlap, text, other_text))
    return 2 * shared_count / sum(counts) if shared_count else 0


def find_unique_offset(context: str, text: str) -> int | None:
    """Return the offset of `text` in `context` if it occurs exactly once, and otherwise None."""
    first = context.find(text)
    return first if first == context.rfind(text) >= 0 else None


def find_repaired_offset(context: str, text: str, start: int) -> int | None:
    """Return the only occurrence of `text`, or else the single nearest one within `MAX_REPAIR_DISTANCE`."""
    for distance in range(1, MAX_REPAIR_DISTANCE + 1):
        if offsets := [
            offset for offset in (start - distance, start + distance) if is_at_offset(context, text, offset)
        ]:
            return offsets[0] if len(offsets) == 1 else None
    return find_unique_offset(context, text)


def validate_span(context: str, text: str, start: int) -> None:
    """Raise an ApiError unless an annotator may submit this span. Imported spans need only `is_at_offset`."""
    if len(text) > MAX_SPAN_LENGTH:
        raise ApiError(
            "span_too_long", f"An answer may have {MAX_SPAN_LENGTH:,} characters.", maximum=MAX_SPAN_LENGTH
        )
    if all(character.isspace() or unicodedata.category(character) == "Cf" for character in text):
        raise ApiError("span_blank", "The answer is blank.")
    if not is_at_offset(context, text, start):
        raise ApiError(
            "span_mismatch",
            f"The passage does not have the answer's text at position {start}, counting code points from 0.",
        )
    if text != text.strip():
        raise ApiError("span_padded", "The answer begins or ends with white space.")
    if _is_before_combining_mark(context, start) or _is_before_combining_mark(context, start + len(text)):
        raise ApiError("span_splits_character", "The answer separates a letter from its combining mark.")


def _is_before_combining_mark(context: str, offset: int) -> bool:
    return (
        0 < offset < len(context)
        and unicodedata.category(context[offset]).startswith("M")
        and not context[offset - 1].isspace()
    )
