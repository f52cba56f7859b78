"""An annotator's answer to a question about an article, and agreement between answers."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, StrictInt, model_validator

from eranos_rules.errors import ApiError
from eranos_rules.hashing import hash_content
from eranos_rules.models.answer import Answer
from eranos_rules.models.attachment import Attachment, TextRange
from eranos_rules.models.base import DocumentModel, InputModel
from eranos_rules.text.spans import validate_span

AnswerForm = Literal["none", "paragraph", "yes", "no", "span"]


def compute_numeric_id(*content: str) -> int:
    """Return a 52-bit id, which fits TyDi QA's 64-bit integers and is exact as a float."""
    return int(hash_content(*content, length=13), 16)


class NaturalLabel(InputModel):
    answer: AnswerForm
    """`paragraph` means that the paragraph answers the question, but no single span does."""
    paragraph: StrictInt | None = Field(default=None, ge=0, lt=2**31)
    """The zero-based index of the paragraph in the article."""
    text: str | None = None
    answer_start: StrictInt | None = Field(default=None, ge=0, lt=2**31)
    """The offset in the whole article's text."""

    @model_validator(mode="after")
    def _validate_required_fields(self) -> Self:
        if (self.paragraph is None) != (self.answer == "none"):
            raise ValueError("give a paragraph with every answer but none")
        if {self.text is None, self.answer_start is None} != {self.answer != "span"}:
            raise ValueError("give text and answer_start with the answer span, and with no other")
        return self

    def validate_against(self, article: Attachment) -> None:
        if self.paragraph is None:
            return
        if self.paragraph >= len(article.paragraphs):
            raise ApiError(
                "invalid_request", f"The article has no paragraph {self.paragraph}, counting from 0."
            )
        if self.text is not None and self.answer_start is not None:
            validate_span(article.text, self.text, self.answer_start)
            text_range = article.paragraphs[self.paragraph]
            if not text_range.start <= self.answer_start <= text_range.end - len(self.text):
                raise ApiError("span_mismatch", f"The answer is not within paragraph {self.paragraph}.")


class Label(DocumentModel):
    id: str = Field(pattern=r"^-?[0-9]{1,20}$")
    """TyDi QA's annotation_id, which may be too large for Firestore's integers."""
    annotator_id: str | None = Field(default=None, alias="by")
    """None for an imported label."""
    answer: AnswerForm
    paragraph: int | None = None
    text: str | None = None
    answer_start: int | None = None
    html: TextRange | None = None
    """The span's bytes in the article's HTML, if an imported file gave them."""

    @classmethod
    def from_response(
        cls, response: NaturalLabel, question: str | None = None, annotator_id: str | None = None
    ) -> Label:
        return cls(
            id=str(compute_numeric_id(question or "", annotator_id or "")),
            annotator_id=annotator_id,
            **dict(response),
        )

    def to_response(self) -> NaturalLabel:
        return NaturalLabel(**self.model_dump(include=set(NaturalLabel.model_fields)))

    @property
    def span(self) -> Answer | None:
        if self.text is None or self.answer_start is None:
            return None
        return Answer(text=self.text, answer_start=self.answer_start)

    def is_in_agreement(self, other: Label) -> bool:
        """Two "yes" or two "no" answers agree in any paragraphs. Spans agree by `Answer.is_in_agreement`."""
        if self.answer != other.answer:
            return False
        if (span := self.span) and (other_span := other.span):
            return span.is_in_agreement(other_span)
        return self.answer != "paragraph" or self.paragraph == other.paragraph

    def count_agreeing(self, labels: Sequence[Label]) -> int:
        return sum(map(self.is_in_agreement, labels))


def is_unanimous(labels: Sequence[Label]) -> bool:
    return all(label.count_agreeing(labels) == len(labels) for label in labels)


def has_majority(labels: Sequence[Label]) -> bool:
    return any(2 * label.count_agreeing(labels) > len(labels) for label in labels)
