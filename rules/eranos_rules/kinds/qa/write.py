"""The `write` stage: one annotator writes 3 to 5 questions on a paragraph, and marks each answer in it."""

from typing import Annotated

from pydantic import StrictInt, StringConstraints

from eranos_rules.hashing import hash_content
from eranos_rules.kinds.qa.item import Paragraph, QaError, Question
from eranos_rules.kinds.qa.question_stage import PassageView, add_pair_to_errors
from eranos_rules.kinds.qa.settings import QaSettings
from eranos_rules.models.answer import Answer
from eranos_rules.models.base import InputModel
from eranos_rules.text.questions import validate_question
from eranos_rules.text.spans import validate_span
from eranos_rules.workflow.stage import Stage


class QaWriteView(PassageView):
    pass


class QaPair(InputModel):
    question: Annotated[str, StringConstraints(strip_whitespace=True)]
    text: str
    answer_start: StrictInt
    is_impossible: bool = False
    """Whether the paragraph does not answer the question. The span is then a plausible answer."""


class QaWriteResponse(InputModel):
    qas: list[QaPair]


class WriteStage(Stage[Paragraph, QaSettings, QaWriteResponse]):
    name = "write"
    is_prerequisite = True
    view_model = QaWriteView
    response_model = QaWriteResponse

    def count_remaining_responses(self, item: Paragraph) -> int:
        return 0 if item.qas else 1

    def compute_content_hash(self, item: Paragraph) -> str | None:
        """An import can add questions during a lease."""
        return hash_content(*(question.id for question in item.qas)) if item.qas else None

    def validate_response(self, item: Paragraph, response: QaWriteResponse) -> None:
        minimum, maximum = self.settings.min_questions, self.settings.max_questions
        unanswerable = sum(entry.is_impossible for entry in response.qas)
        count = len(response.qas) - unanswerable
        if not minimum <= count <= maximum:
            raise QaError(
                "too_few_questions" if count < minimum else "too_many_questions",
                f"A paragraph takes {minimum} to {maximum} questions with an answer, not {count}.",
                minimum=minimum,
                maximum=maximum,
            )
        if unanswerable != (expected_count := self.settings.unanswerable_questions):
            raise QaError(
                "unanswerable_count",
                f"The number of unanswerable questions must be {expected_count}, not {unanswerable}.",
                count=expected_count,
            )
        questions = [entry.question for entry in response.qas]
        for index, entry in enumerate(response.qas):
            with add_pair_to_errors(index + 1):
                validate_question(entry.question, questions[:index], self.settings.max_question_length)
                validate_span(item.context, entry.text, entry.answer_start)

    def add_response(self, item: Paragraph, response: QaWriteResponse, annotator_id: str) -> None:
        for entry in response.qas:
            question_id = hash_content(item.title, item.context, annotator_id, entry.question, length=24)
            question = Question(
                id=question_id, question=entry.question, answers=[], annotator_id=annotator_id
            )
            question.is_impossible = entry.is_impossible or None
            question.spans = [Answer(text=entry.text, answer_start=entry.answer_start)]
            item.qas.append(question)

    def get_response(self, item: Paragraph, annotator_id: str) -> QaWriteResponse:
        return QaWriteResponse(
            qas=[
                QaPair(
                    question=wording.question,
                    text=span.text,
                    answer_start=span.answer_start,
                    is_impossible=bool(wording.is_impossible),
                )
                for wording in (
                    question.original for question in item.qas if question.annotator_id == annotator_id
                )
                for span in wording.spans[:1]
            ]
        )

    def remove_response(self, item: Paragraph, annotator_id: str) -> None:
        item.qas = [question for question in item.qas if question.annotator_id != annotator_id]

    def has_verdict(self, item: Paragraph, annotator_id: str) -> bool:
        return any(question.verdict for question in item.qas if question.annotator_id == annotator_id)

    def count_annotations(self, response: QaWriteResponse) -> int:
        return len(response.qas)
