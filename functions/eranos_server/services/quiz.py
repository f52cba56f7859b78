"""The entry quiz. Only the score is stored, on the annotator, so concurrent attempts never conflict."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from eranos_rules.errors import ApiError, format_validation_error
from eranos_rules.models.item import Item
from eranos_rules.workflow.gold import MAX_QUIZ_ATTEMPTS, GoldPolicy
from eranos_server.services.annotator_transaction import AnnotatorTransaction
from eranos_server.services.authenticated_user import AuthenticatedUser
from eranos_server.services.results import Quiz, QuizAnswerFeedback, QuizResult, Task
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.store import DocumentStore, retry_operation


@retry_operation
def read_quiz(store: DocumentStore, campaign: StoredCampaign, user: AuthenticatedUser) -> Quiz:
    """Return the tasks of the user's next attempt."""
    transaction = AnnotatorTransaction(store, campaign, user)
    gold, attempt = _require_gold(transaction), len(transaction.annotator.quiz_scores)
    _validate_quiz_is_due(transaction)
    items = _read_quiz_items(transaction, gold, attempt)
    return Quiz(attempt=attempt, tasks=[_build_task(transaction, *pair) for pair in items.items()])


@retry_operation
def submit_quiz(
    store: DocumentStore,
    campaign: StoredCampaign,
    user: AuthenticatedUser,
    attempt: int,
    responses: Mapping[str, dict[str, Any]],
) -> QuizResult:
    """Grade `responses`, which are by task id. Repeating an `attempt` does not change its score."""
    transaction = AnnotatorTransaction(store, campaign, user)
    gold = _require_gold(transaction)
    stage, scores = campaign.workflow.gold_stage, transaction.annotator.quiz_scores
    if attempt >= len(scores):
        _validate_quiz_is_due(transaction)
    items, grades = _read_quiz_items(transaction, gold, attempt), {}
    if attempt > len(scores) or responses.keys() != items.keys():
        raise ApiError("quiz_changed", "`responses` does not match the tasks of your quiz. Request it again.")
    for task_id, item in items.items():
        try:
            response = stage.response_model.model_validate(responses[task_id])
        except ValidationError as error:
            raise ApiError(
                "invalid_request", f"{task_id} is not valid: {format_validation_error(error)}."
            ) from None
        stage.validate_response(item, response)
        grades[task_id] = stage.grade(item, response)
    if attempt == len(scores):
        total = sum(map(sum, grades.values()))
        scores.append(sum(grade.correct for grade in grades.values()) / total if total else 1)
        transaction.commit()
    return QuizResult(
        score=scores[attempt],
        passed=gold.has_passed_quiz(transaction.annotator),
        tries_left=max(MAX_QUIZ_ATTEMPTS - len(scores), 0),
        lessons=[
            QuizAnswerFeedback(
                task=_build_task(transaction, task_id, item),
                response=responses[task_id],
                expected=stage.get_gold_response(item).model_dump(mode="json"),
                text=item.get_text(),
                right=grades[task_id].correct == sum(grades[task_id]),
                solution=stage.format_solution(item),
                explanation=item.gold.explanation if item.gold else "",
            )
            for task_id, item in items.items()
        ],
    )


def _require_gold(transaction: AnnotatorTransaction) -> GoldPolicy:
    """Return the gold policy.

    Raise an ApiError if there is none, or anything but the quiz blocks the user.
    """
    if transaction.permissions.get_denial("lease") not in ("quiz_first", "quiz_failed"):
        transaction.permissions.validate("lease")
    if not transaction.campaign.gold:
        raise ApiError("not_found", "This campaign has no quiz.")
    return transaction.campaign.gold


def _validate_quiz_is_due(transaction: AnnotatorTransaction) -> None:
    if transaction.permissions.get_denial("lease") != "quiz_first":
        transaction.permissions.validate("lease")
        raise ApiError("not_found", "There is no quiz for you to take.")


def _build_task(transaction: AnnotatorTransaction, task_id: str, item: Item) -> Task:
    stage = transaction.workflow.gold_stage
    view = stage.build_view(item, transaction.annotator_id)
    return Task(id=task_id, stage=stage.name, skipped=False, **view.model_dump())


def _read_quiz_items(transaction: AnnotatorTransaction, gold: GoldPolicy, attempt: int) -> dict[str, Item]:
    """Return the items of `attempt` by task id."""
    item_ids, unit_of_work = (
        gold.select_quiz_items(transaction.annotator_id, attempt),
        transaction.unit_of_work,
    )
    unit_of_work.read(*map(transaction.campaign.get_item_path, item_ids))
    return {
        f"{transaction.workflow.gold_stage.name}-{item_id}": item
        for item_id in item_ids
        if (item := unit_of_work.get_item(item_id)) and item.gold
    }
