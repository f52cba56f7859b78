"""Writing IOB2: one token a line, with a tag column for each nesting layer."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from eranos.formats.token_columns import DOCUMENT_START
from eranos.languages.tokens import UNSPACED
from eranos_rules.kinds.spans.item import SpansItem
from eranos_rules.kinds.spans.markup import Markup, Span

_LETTERS = rf"[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d--[{UNSPACED}--\p{{M}}]]+"
_TOKEN = regex.compile(rf"{_LETTERS}(?:(?:-|(?<=\d)[.,:](?=\d)){_LETTERS})*|(?=\S)\X", regex.V1)


def split_layers(spans: Iterable[Span]) -> list[list[Span]]:
    """Put each span in the first layer in which it overlaps no other. Outer spans come first."""
    layers: list[list[Span]] = []
    for span in spans:
        if layer := next((layer for layer in layers if layer[-1].end <= span.start), None):
            layer.append(span)
        else:
            layers.append([span])
    return layers


def iter_iob_lines(
    entries: Iterable[tuple[SpansItem, Markup]], depth: int, separator: str, losses: Counter[str]
) -> Iterator[str]:
    """Count in `losses` the ids, keywords, tokens, spans and labels that IOB cannot represent exactly."""
    document = None
    for text, markup in entries:
        if text.document != document:
            yield separator.join([DOCUMENT_START, *"O" * depth]) + "\n\n"
        document = text.document
        losses.update(name=bool(text.name), keyword=len(markup.keywords))
        token_ranges = _compute_token_ranges(text, markup.spans, losses)
        columns = [_build_tags(token_ranges, layer, losses) for layer in split_layers(markup.spans)]
        columns += [["O"] * len(token_ranges)] * (depth - len(columns))
        tokens = [text.context[start:end] for start, end in token_ranges]
        yield "".join(f"{separator.join(cells)}\n" for cells in zip(tokens, *columns, strict=True)) + "\n"


def _compute_token_ranges(text: SpansItem, spans: list[Span], losses: Counter[str]) -> list[tuple[int, int]]:
    """Return the imported tokens, or else words and punctuation, split at every span boundary."""
    ranges = text.list_token_ranges() or [match.span() for match in _TOKEN.finditer(text.context)]
    boundaries = sorted({boundary for span in spans for boundary in (span.start, span.end)})
    split_ranges = []
    for start, end in ranges:
        inner = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        losses["token"] += bool(inner and text.tokens)
        split_ranges += [
            pair for pair in pairwise([start, *inner, end]) if not text.context[slice(*pair)].isspace()
        ]
    return split_ranges


def _build_tags(token_ranges: list[tuple[int, int]], layer: list[Span], losses: Counter[str]) -> list[str]:
    tags, starts = ["O"] * len(token_ranges), [start for start, _ in token_ranges]
    for span in layer:
        first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
        label = span.label.replace(" ", "_")
        losses.update(blank=first == last, label=label != span.label)
        tags[first:last] = [f"{'I' if index > first else 'B'}-{label}" for index in range(first, last)]
    return tags
