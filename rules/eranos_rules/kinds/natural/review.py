"""The `review` stage: a reviewer accepts, corrects or rejects sampled, reported and disputed questions."""

from pydantic import Field

from eranos_rules.errors import ApiError
from eranos_rules.hashing import hash_content
from eranos_rules.kinds.natural.item import NaturalError, NaturalItem, NaturalReview
from eranos_rules.kinds.natural.label import ArticleStage, NaturalLabelView
from eranos_rules.kinds.natural.labels import AnswerForm, Label, NaturalLabel, has_majority
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.models.review import AdminVerdict, Reason, ReviewCause, Verdict, is_sampled, validate_reason
from eranos_rules.workflow.stage import AdminOverride


class NaturalLabelSummary(OutputModel):
    id: str
    answer: AnswerForm
    paragraph: int | None
    text: str | None
    answer_start: int | None


class NaturalReviewView(NaturalLabelView):
    prompt: str | None
    labels: list[NaturalLabelSummary]
    cause: ReviewCause | None
    reports: list[str]


class NaturalReviewResponse(InputModel):
    verdict: Verdict
    """`rejected` takes the question out of the dataset, and `corrected` comes with a label."""
    reason: Reason | None = None
    drop: list[Reason] = Field(default=[], max_length=100)
    """The ids of the incorrect labels. If a correction omits it, those that disagree with `label`."""
    label: NaturalLabel | None = None


class NaturalOverride(AdminOverride[NaturalItem]):
    """An admin's verdict on the question. A null `verdict` returns it to the unreviewed state."""

    verdict: AdminVerdict | None
    reason: Reason | None = None

    def apply(self, item: NaturalItem) -> None:
        if item.question is None:
            raise NaturalError("question_unknown", "Nobody has asked a question on this prompt yet.")
        item.override_verdict(
            self.verdict, self.reason, item.last_review.verdict if item.last_review else None
        )
        if not item.verdict:
            item.clear_reviews()


class NaturalReviewStage(ArticleStage[NaturalReviewResponse]):
    name = "review"
    role = "reviewer"
    is_prerequisite = True
    view_model = NaturalReviewView
    response_model = NaturalReviewResponse

    def count_remaining_responses(self, item: NaturalItem) -> int:
        return int(self._get_review_cause(item) is not None)

    def build_view(self, item: NaturalItem, annotator_id: str) -> NaturalReviewView:
        return NaturalReviewView.model_validate(
            dict(item.article or ())
            | {
                "question": item.question,
                "prompt": item.opening and item.opening.text,
                "labels": item.labels,
                "cause": self._get_review_cause(item),
                "reports": [report.reason for report in item.work.open_reports],
            }
        )

    def compute_content_hash(self, item: NaturalItem) -> str:
        labels = (label.model_dump_json() for label in item.labels)
        return hash_content(
            item.question or "", *item.list_attachment_ids(), *labels, *filter(None, [item.verdict])
        )

    def validate_response(self, item: NaturalItem, response: NaturalReviewResponse) -> None:
        validate_reason(response.verdict, response.reason)
        if (response.label is not None) != (response.verdict == "corrected"):
            raise NaturalError("correction_unchanged", "A correction, and only a correction, has a label.")
        self.validate_late_label(item, response.label)

    def validate_current_response(self, item: NaturalItem, response: NaturalReviewResponse) -> None:
        self.validate_label(item, response.label)
        ids = {label.id for label in item.labels}
        if not ids.issuperset(response.drop):
            raise ApiError("invalid_request", "`drop` names a label that this question does not have.")
        if response.verdict == "accepted" and ids and ids == set(response.drop):
            raise ApiError("invalid_request", "With every label dropped, correct the question or reject it.")

    def add_response(self, item: NaturalItem, response: NaturalReviewResponse, annotator_id: str) -> None:
        label, dropped_ids = (
            response.label and Label.from_response(response.label, item.question, annotator_id),
            response.drop,
        )
        if label and "drop" not in response.model_fields_set:
            dropped_ids = [other.id for other in item.labels if not other.is_in_agreement(label)]
        review = NaturalReview(
            annotator_id=annotator_id,
            verdict=response.verdict,
            reason=response.reason or None,
            dropped=dropped_ids,
            label=label,
        )
        item.reviews.append(review)
        item.verdict, item.reason = review.verdict, review.reason

    def get_response(self, item: NaturalItem, annotator_id: str) -> NaturalReviewResponse:
        review = next(candidate for candidate in item.reviews if candidate.annotator_id == annotator_id)
        label = review.label and review.label.to_response()
        return NaturalReviewResponse(
            verdict=review.verdict, reason=review.reason, drop=review.dropped, label=label
        )

    def remove_response(self, item: NaturalItem, annotator_id: str) -> None:
        # Keep a verdict that an admin set.
        if not self.has_verdict(item, annotator_id):
            item.verdict = item.reason = None
        item.reviews = [review for review in item.reviews if review.annotator_id != annotator_id]

    def has_verdict(self, item: NaturalItem, annotator_id: str) -> bool:
        review = item.last_review
        return not review or (review.annotator_id, review.verdict) != (annotator_id, item.verdict)

    def _get_review_cause(self, item: NaturalItem) -> ReviewCause | None:
        """Return why the question awaits review, or None."""
        if item.verdict or not (item.question and item.article):
            return None
        if item.labels and not has_majority(item.labels):
            return "disputed"
        if item.work.open_reports:
            return "reported"
        settings = self.settings
        is_in_sample = is_sampled(item.question, settings.review_share, settings.review_seed)
        return "drawn" if is_in_sample or item.split in settings.review_splits else None
