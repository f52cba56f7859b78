"""The `review` stage: a reviewer decides the questions that have no confident decision."""

from typing import Annotated

from pydantic import StringConstraints

from eranos_rules.errors import ApiError
from eranos_rules.kinds.judge.aggregator import LabelAggregator
from eranos_rules.kinds.judge.item import Analysis, JudgeError, JudgeItem, JudgeResolution
from eranos_rules.kinds.judge.judge import JudgeView, build_judge_view, validate_answers
from eranos_rules.kinds.judge.settings import JudgeSettings
from eranos_rules.models.base import InputModel
from eranos_rules.text.characters import validate_characters
from eranos_rules.workflow.stage import AdminOverride, Stage

# The lemma and the tag become columns of a corpus, so they must contain no tab or line break.
Column = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[^\x00-\x1f\x85\u2028\u2029]+$")
]


class JudgeAnalysis(InputModel):
    lemma: Column
    tag: Column


class JudgeReviewResponse(InputModel):
    """For a token, its correct `analysis`. For any other item, `answers` to each uncertain question."""

    answers: dict[str, str] = {}
    analysis: JudgeAnalysis | None = None

    def to_resolution(self, annotator_id: str | None) -> JudgeResolution:
        analysis = self.analysis and Analysis(**self.analysis.model_dump())
        return JudgeResolution(annotator_id=annotator_id, answers=self.answers, analysis=analysis)


class JudgeReviewView(JudgeView):
    doubts: list[str]
    """The keys of the questions to answer."""
    votes: dict[str, list[int]]
    """By question, the vote count of each choice in order, followed by that of "don't know"."""


class JudgeReviewStage(Stage[JudgeItem, JudgeSettings, JudgeReviewResponse]):
    name = "review"
    role = "reviewer"
    view_model = JudgeReviewView
    response_model = JudgeReviewResponse

    def count_remaining_responses(self, item: JudgeItem) -> int:
        aggregator = LabelAggregator(self.settings)
        return int(not item.verdict and aggregator.needs_review(item, aggregator.get_cached_decisions(item)))

    def build_view(self, item: JudgeItem, annotator_id: str) -> JudgeReviewView:
        votes = {
            key: [list(item.get_votes(key).values()).count(choice) for choice in (*question.choices, None)]
            for key, question in item.get_questions(self.settings).items()
        }
        return JudgeReviewView(
            **dict(build_judge_view(item, self.settings)), doubts=self._list_uncertain_keys(item), votes=votes
        )

    def compute_content_hash(self, item: JudgeItem) -> str | None:
        return None if item.token else " ".join(self._list_uncertain_keys(item))

    def validate_response(self, item: JudgeItem, response: JudgeReviewResponse) -> None:
        validate_verdict(item, response, self.settings)

    def validate_current_response(self, item: JudgeItem, response: JudgeReviewResponse) -> None:
        if not item.token and (missing := set(self._list_uncertain_keys(item)) - response.answers.keys()):
            raise JudgeError("question_missing", f"The question {min(missing)!r} has no answer.")

    def add_response(self, item: JudgeItem, response: JudgeReviewResponse, annotator_id: str) -> None:
        item.review = response.to_resolution(annotator_id)

    def get_response(self, item: JudgeItem, annotator_id: str) -> JudgeReviewResponse:
        stored = item.review or JudgeResolution()
        return JudgeReviewResponse.model_validate(stored.model_dump(include={"answers", "analysis"}))

    def remove_response(self, item: JudgeItem, annotator_id: str) -> None:
        item.review = None

    def has_verdict(self, item: JudgeItem, annotator_id: str) -> bool:
        return item.override is not None

    def _list_uncertain_keys(self, item: JudgeItem) -> list[str]:
        aggregator = LabelAggregator(self.settings)
        return aggregator.list_uncertain_keys(item, aggregator.get_cached_decisions(item))


class JudgeOverride(AdminOverride[JudgeItem]):
    verdict: JudgeReviewResponse | None
    """Null removes an earlier override."""

    def validate_for(self, item: JudgeItem, settings: JudgeSettings) -> None:
        if item.gold:
            raise ApiError("invalid_request", "To change a gold answer, import the item again.")
        if self.verdict:
            validate_verdict(item, self.verdict, settings)
            if not item.token and item.get_questions(settings).keys() - self.verdict.answers.keys():
                raise JudgeError("question_missing", "`answers` must have every question of the item.")

    def apply(self, item: JudgeItem) -> None:
        item.override = self.verdict.to_resolution(None) if self.verdict else None


def validate_verdict(item: JudgeItem, verdict: JudgeReviewResponse, settings: JudgeSettings) -> None:
    analysis = verdict.analysis
    if bool(item.token) != bool(analysis) or bool(item.token) == bool(verdict.answers):
        raise ApiError("invalid_request", "A token takes an analysis, and any other item takes answers.")
    if analysis:
        validate_characters(analysis.lemma, "The lemma")
        validate_characters(analysis.tag, "The tag")
    questions = item.get_questions(settings)
    validate_answers({key: questions[key] for key in questions.keys() & verdict.answers}, verdict.answers)
    if item.token and analysis and settings.legend:
        proposed = [proposal.tag for proposal in item.token.proposals]
        if analysis.tag not in settings.legend and analysis.tag not in proposed:
            raise JudgeError("tag_unknown", f"The campaign's tag set has no tag {analysis.tag!r}.")
