"""The view and the base class that the qa stages share."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from eranos_rules.errors import ApiError, KindError
from eranos_rules.hashing import hash_content
from eranos_rules.kinds.qa.item import Paragraph, QaError, Question
from eranos_rules.kinds.qa.settings import QaSettings
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.models.item import Attribution
from eranos_rules.workflow.stage import Stage


class PassageView(OutputModel):
    context: str
    title: str
    source: Attribution | None


@contextmanager
def add_pair_to_errors(number: int) -> Iterator[None]:
    """Add the one-based `number` of a response's entry to any ApiError that the block raises."""
    try:
        yield
    except ApiError as error:
        raise KindError(error.code, f"Pair {number}: {error.message}", pair=number, **error.details) from None


class QuestionStage[ResponseT: InputModel](Stage[Paragraph, QaSettings, ResponseT]):
    """A stage whose task is a list of questions. A change to one supersedes only the entry about it."""

    entries_field: ClassVar[str]
    """The response's list, whose elements have a question's `id`."""

    @abstractmethod
    def list_task_questions(self, item: Paragraph) -> list[Question]:
        """Return the questions of a task that is leased now."""

    @abstractmethod
    def serialize_question(self, question: Question) -> str:
        """Return all that an entry about `question` depends on."""

    def compute_content_hash(self, item: Paragraph) -> str:
        questions = self.list_task_questions(item)
        return " ".join(f"{_hash_text(q.id)}:{_hash_text(self.serialize_question(q))}" for q in questions)

    def is_current(self, item: Paragraph, content_hash: str | None) -> bool:
        return bool(self._list_unchanged_ids(item, content_hash))

    def split_response(
        self, item: Paragraph, response: ResponseT, content_hash: str | None
    ) -> tuple[ResponseT, ResponseT | None]:
        entries, unchanged_ids = (
            getattr(response, self.entries_field),
            self._list_unchanged_ids(item, content_hash),
        )
        unanswered = _parse_content_hash(content_hash)
        for number, entry in enumerate(entries, 1):
            with add_pair_to_errors(number):
                if unanswered.pop(_hash_text(entry.id), None) is None:
                    raise QaError("question_unknown", "Its id is not in this task, or is given twice.")
        for question_id in unchanged_ids:
            if _hash_text(question_id) in unanswered:
                raise QaError("question_missing", f"The response has no entry for question {question_id}.")
        current = [entry for entry in entries if entry.id in unchanged_ids]
        superseded = [entry for entry in entries if entry.id not in unchanged_ids]
        return (
            response.model_copy(update={self.entries_field: current}),
            response.model_copy(update={self.entries_field: superseded}) if superseded else None,
        )

    def count_annotations(self, response: ResponseT) -> int:
        return len(getattr(response, self.entries_field))

    def _list_unchanged_ids(self, item: Paragraph, content_hash: str | None) -> list[str]:
        digests = _parse_content_hash(content_hash)
        return [
            q.id for q in item.qas if digests.get(_hash_text(q.id)) == _hash_text(self.serialize_question(q))
        ]


def _parse_content_hash(content_hash: str | None) -> dict[str, str]:
    return {part.partition(":")[0]: part.partition(":")[2] for part in (content_hash or "").split()}


def _hash_text(text: str) -> str:
    return hash_content(text, length=10)
