"""The `answer` stage: other annotators answer the questions, without seeing earlier answers."""

from typing import Self

from pydantic import Field, StrictInt, model_validator

from eranos_rules.hashing import hash_content
from eranos_rules.kinds.qa.item import AnswerFlag, FlagType, Paragraph, Question
from eranos_rules.kinds.qa.question_stage import PassageView, QuestionStage, add_pair_to_errors
from eranos_rules.models.answer import Answer
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.text.spans import validate_span


class QaTaskQuestion(OutputModel):
    id: str
    question: str


class QaAnswerView(PassageView):
    questions: list[QaTaskQuestion]


class QaAnswerEntry(InputModel):
    """Either a span or a flag."""

    id: str = Field(max_length=1000)
    text: str | None = None
    answer_start: StrictInt | None = None
    flag: FlagType | None = None

    @model_validator(mode="after")
    def _validate_span_or_flag(self) -> Self:
        if {self.text is None, self.answer_start is None} != {self.flag is not None}:
            raise ValueError("give text and answer_start, or else a flag")
        return self


class QaAnswerResponse(InputModel):
    answers: list[QaAnswerEntry] = Field(min_length=1, max_length=1000)


class AnswerStage(QuestionStage[QaAnswerResponse]):
    name = "answer"
    entries_field = "answers"
    view_model = QaAnswerView
    response_model = QaAnswerResponse

    def count_remaining_responses(self, item: Paragraph) -> int:
        return max(
            (self._count_missing_answers(item, question) for question in item.kept_questions), default=0
        )

    def build_view(self, item: Paragraph, annotator_id: str) -> QaAnswerView:
        questions = self.list_task_questions(item)
        if any(question.is_impossible for question in questions):
            # Authors write the unanswerable questions last, so the order would reveal them.
            questions.sort(key=lambda question: hash_content(question.id))
        return QaAnswerView.model_validate({**dict(item), "questions": questions})

    def serialize_question(self, question: Question) -> str:
        return f"{question.verdict == 'rejected'} {question.question}"

    def validate_response(self, item: Paragraph, response: QaAnswerResponse) -> None:
        for number, reply in enumerate(response.answers, 1):
            if reply.text is not None and reply.answer_start is not None:
                with add_pair_to_errors(number):
                    validate_span(item.context, reply.text, reply.answer_start)

    def add_response(self, item: Paragraph, response: QaAnswerResponse, annotator_id: str) -> None:
        for reply in response.answers:
            question = item.get_question(reply.id)
            if reply.flag:
                question.flags = [
                    *(question.flags or []),
                    AnswerFlag(annotator_id=annotator_id, flag=reply.flag),
                ]
            else:
                span = Answer.model_validate(
                    {"text": reply.text, "answer_start": reply.answer_start, "by": annotator_id}
                )
                question.spans = [*question.spans, span]

    def get_response(self, item: Paragraph, annotator_id: str) -> QaAnswerResponse:
        entries = {
            question.id: reply.model_dump(include={"text", "answer_start", "flag"})
            for question in item.qas
            for version in question.versions
            for wording in version.wordings
            for reply in wording.replies
            if reply.annotator_id == annotator_id
        }
        return QaAnswerResponse.model_construct(
            answers=[QaAnswerEntry(id=id, **reply) for id, reply in entries.items()]
        )

    def remove_response(self, item: Paragraph, annotator_id: str) -> None:
        for question in item.qas:
            for wording in (wording for version in question.versions for wording in version.wordings):
                wording.spans = [span for span in wording.spans if span.annotator_id != annotator_id]
                wording.flags = [
                    flag for flag in wording.flags or () if flag.annotator_id != annotator_id
                ] or None

    def list_task_questions(self, item: Paragraph) -> list[Question]:
        return [
            question for question in item.kept_questions if self._count_missing_answers(item, question) > 0
        ]

    def _count_missing_answers(self, item: Paragraph, question: Question) -> int:
        if item.split not in self.settings.answer_splits:
            return 0
        return self.settings.additional_answers - len(question.replies)
