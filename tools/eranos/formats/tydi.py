"""Reading and writing the JSON Lines of TyDi QA's primary task. Offsets are UTF-8 bytes, or -1 for none."""

from collections.abc import Callable, Iterable, Sized
from itertools import accumulate, chain, pairwise
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from eranos_rules.kinds.natural.item import NaturalItem, RetrievedArticle
from eranos_rules.kinds.natural.labels import AnswerForm, Label, compute_numeric_id
from eranos_rules.models.attachment import Attachment, TextRange
from eranos_rules.models.item import Source

_YES_NO: dict[AnswerForm, str] = {"yes": "YES", "no": "NO"}
_REPAIR_HINT = "`--repair` extends the span to the whole character"
_TEXT_CHANGED_HINT = (
    "It is a paragraph boundary, so the article's line endings or Unicode form changed after the offsets "
    "were computed. Import the file as it was published"
)


def _reject_rounded_id(number: object) -> object:
    if isinstance(number, float) and abs(number) > 2**53:
        raise ValueError("it was saved as a float, and has lost its last digits")
    return number


_Id = Annotated[int, BeforeValidator(_reject_rounded_id)]


class _ByteRange(BaseModel):
    plaintext_start_byte: int = -1
    plaintext_end_byte: int = -1
    html_start_byte: int = Field(default=-1, ge=-1, lt=2**31)
    html_end_byte: int = Field(default=-1, ge=-1, lt=2**31)

    @property
    def offsets(self) -> tuple[int, int]:
        return self.plaintext_start_byte, self.plaintext_end_byte

    @property
    def html(self) -> TextRange:
        return TextRange(start=self.html_start_byte, end=self.html_end_byte)


class _Passage(BaseModel):
    candidate_index: int = Field(default=-1, ge=-1)


class _Annotation(BaseModel):
    annotation_id: _Id | None = Field(default=None, ge=-(2**63), lt=2**64)
    minimal_answer: _ByteRange = _ByteRange()
    passage_answer: _Passage = _Passage()
    yes_no_answer: Literal["NONE", "YES", "NO"] = "NONE"


class TydiExample(BaseModel):
    """Undeclared fields are ignored, so a file cannot set workflow state."""

    example_id: _Id = Field(ge=-(2**63), lt=2**63)
    language: str | None = Field(default=None, max_length=100)
    question_text: str = Field(max_length=2000, pattern=r"\S")
    document_title: str = Field(default="", max_length=2000)
    document_url: str | None = Field(default=None, max_length=10_000)
    document_plaintext: str = ""
    document_html: str | None = None
    passage_answer_candidates: list[_ByteRange]
    annotations: list[_Annotation] = Field(default=[], max_length=100)


def to_item_id(example_id: int) -> str:
    return f"{example_id % 2**64:x}"


def to_example_id(item_id: str) -> int:
    return (int(item_id, 16) + 2**63) % 2**64 - 2**63


def read_example(example: TydiExample, *, repair: bool) -> tuple[NaturalItem, list[Attachment]]:
    """Return the item, with no ranked paragraphs yet, and its attachments, of which the article is first."""
    text, candidates = example.document_plaintext, example.passage_answer_candidates
    spans = [
        annotation.minimal_answer
        for annotation in example.annotations
        if annotation.minimal_answer.offsets != (-1, -1)
    ]
    data = text.encode()
    paragraphs = _to_code_point_ranges(
        data, [candidate.offsets for candidate in candidates], _TEXT_CHANGED_HINT
    )
    extents = _to_code_point_ranges(data, [span.offsets for span in spans], "" if repair else _REPAIR_HINT)
    attachments = [
        Attachment(text=text, paragraphs=[paragraphs[candidate.offsets] for candidate in candidates])
    ]
    if example.document_html:
        attachments.append(
            Attachment(text=example.document_html, paragraphs=[candidate.html for candidate in candidates])
        )

    labels = []
    for number, annotation in enumerate(example.annotations, 1):
        index, span = (
            annotation.passage_answer.candidate_index,
            extents.get(annotation.minimal_answer.offsets),
        )
        answer = _get_answer_form(annotation, has_span=span is not None)
        if index >= len(candidates):
            raise ValueError(f"annotation {number} names candidate {index}, and there are {len(candidates)}")
        if (index < 0 and answer != "none") or (span and answer != "span"):
            raise ValueError(
                f"annotation {number} has an answer but no passage, or both a span and a yes or no"
            )
        labels.append(
            Label(
                id=str(
                    compute_numeric_id(str(example.example_id), str(number))
                    if annotation.annotation_id is None
                    else annotation.annotation_id
                ),
                answer=answer,
                paragraph=index if index >= 0 else None,
                text=span and text[span.start : span.end],
                answer_start=span and span.start,
                html=annotation.minimal_answer.html if span and example.document_html else None,
            )
        )
    article = RetrievedArticle(
        attachment=attachments[0].compute_id(),
        html=attachments[1].compute_id() if example.document_html else None,
        title=example.document_title,
        source=Source(url=example.document_url) if example.document_url else None,
        ranked_paragraphs=[],
    )
    item = NaturalItem(
        question=example.question_text, language=example.language, article=article, labels=labels
    )
    return item, attachments


def _get_answer_form(annotation: _Annotation, *, has_span: bool) -> AnswerForm:
    if annotation.yes_no_answer != "NONE":
        return "yes" if annotation.yes_no_answer == "YES" else "no"
    return "span" if has_span else "paragraph" if annotation.passage_answer.candidate_index >= 0 else "none"


def _to_code_point_ranges(
    data: bytes, ranges: list[tuple[int, int]], hint: str
) -> dict[tuple[int, int], TextRange]:
    """Convert byte `ranges`. An offset inside a character raises ValueError with `hint`.

    If `hint` is empty, the range is extended to the whole character instead.
    """

    def align_offset(offset: int, step: int) -> int:
        while offset < len(data) and data[offset] & 0xC0 == 0x80:
            if hint:
                raise ValueError(f"byte {offset} is inside a character. {hint}")
            offset += step
        return offset

    for start, end in ranges:
        if not 0 <= start <= end <= len(data):
            raise ValueError(f"bytes {start} to {end} are not within the article's {len(data)}")
    cuts = {(start, end): (align_offset(start, -1), align_offset(end, 1)) for start, end in ranges}
    offset_map = _map_offsets(cuts.values(), lambda start, end: data[start:end].decode())
    return {
        byte_range: TextRange(start=offset_map[start], end=offset_map[end])
        for byte_range, (start, end) in cuts.items()
    }


def write_example(
    item_id: str, item: NaturalItem, language: str, article: Attachment, html: Attachment | None = None
) -> dict[str, Any]:
    spans = [
        TextRange(start=span.answer_start, end=span.answer_start + len(span.text)) if span else None
        for span in (label.span for label in item.kept_labels)
    ]
    offset_map = _map_offsets(
        ((extent.start, extent.end) for extent in (*article.paragraphs, *spans) if extent),
        lambda start, end: article.text[start:end].encode(),
    )

    def to_byte_range(extent: TextRange | None, in_html: TextRange | None) -> dict[str, int]:
        start, end = (offset_map[extent.start], offset_map[extent.end]) if extent else (-1, -1)
        plain = {"plaintext_start_byte": start, "plaintext_end_byte": end}
        start, end = (in_html.start, in_html.end) if in_html else (-1, -1)
        return plain | ({"html_start_byte": start, "html_end_byte": end} if html else {})

    source = item.article and item.article.source
    return {
        "example_id": to_example_id(item_id),
        "language": item.language or language,
        "question_text": item.question,
        "document_title": item.get_heading(),
        "document_url": (source and source.url) or "",
        "document_plaintext": article.text,
        **({"document_html": html.text} if html else {}),
        "passage_answer_candidates": [
            to_byte_range(extent, html.paragraphs[number] if html else None)
            for number, extent in enumerate(article.paragraphs)
        ],
        "annotations": [
            {
                "annotation_id": int(label.id),
                "passage_answer": {"candidate_index": -1 if label.paragraph is None else label.paragraph},
                "minimal_answer": to_byte_range(span, label.html),
                "yes_no_answer": _YES_NO.get(label.answer, "NONE"),
            }
            for label, span in zip(item.kept_labels, spans, strict=True)
        ],
    }


def _map_offsets(ranges: Iterable[tuple[int, int]], convert: Callable[[int, int], Sized]) -> dict[int, int]:
    """Map the offsets of `ranges` between bytes and code points. `convert` encodes or decodes a slice."""
    offsets = sorted({0, *chain.from_iterable(ranges)})
    lengths = (len(convert(start, end)) for start, end in pairwise(offsets))
    return dict(zip(offsets, accumulate(lengths, initial=0), strict=True))
