"""The `label` stage: other annotators find the answer in the article, without seeing earlier labels."""

from pydantic import Field

from eranos_rules.hashing import hash_content
from eranos_rules.kinds.natural.item import NaturalItem
from eranos_rules.kinds.natural.labels import Label, NaturalLabel, is_unanimous
from eranos_rules.kinds.natural.settings import NaturalSettings
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.models.item import Attribution
from eranos_rules.workflow.gold import Grade
from eranos_rules.workflow.stage import Stage


class NaturalLabelView(OutputModel):
    question: str
    title: str
    source: Attribution | None
    attachment: str
    """The article's id. Its text comes from the task's `attachment` route."""
    ranked_paragraphs: list[int] = Field(alias="likeliest")


class ArticleStage[ResponseT: InputModel](Stage[NaturalItem, NaturalSettings, ResponseT]):
    """The base class of the stages that show the article."""

    shows_attachment = True

    def validate_label(self, item: NaturalItem, label: NaturalLabel | None) -> None:
        if item.article and label and label.answer != "none":
            label.validate_against(self.read_attachment(item.article.attachment))

    def validate_late_label(self, item: NaturalItem, label: NaturalLabel | None) -> None:
        """After a set-aside, a late response may refer to an article that the item no longer has."""
        if not item.work.set_aside:
            self.validate_label(item, label)


class LabelStage(ArticleStage[NaturalLabel]):
    name = "label"
    has_gold = True
    view_model = NaturalLabelView
    response_model = NaturalLabel

    def count_remaining_responses(self, item: NaturalItem) -> int:
        if not (item.has_active_question and item.article):
            return 0
        required_count = self.settings.get_label_count(item.split)
        if len(item.labels) >= required_count and not is_unanimous(item.labels[:required_count]):
            required_count += self.settings.extra_labels
        return max(required_count - len(item.labels), 0)

    def build_view(self, item: NaturalItem, annotator_id: str) -> NaturalLabelView:
        return NaturalLabelView.model_validate({**dict(item.article or ()), "question": item.question})

    def compute_content_hash(self, item: NaturalItem) -> str:
        return hash_content(item.question or "", *item.list_attachment_ids())

    def validate_response(self, item: NaturalItem, response: NaturalLabel) -> None:
        self.validate_late_label(item, response)

    def validate_current_response(self, item: NaturalItem, response: NaturalLabel) -> None:
        self.validate_label(item, response)

    def add_response(self, item: NaturalItem, response: NaturalLabel, annotator_id: str) -> None:
        item.labels.append(Label.from_response(response, item.question, annotator_id))

    def get_response(self, item: NaturalItem, annotator_id: str) -> NaturalLabel:
        return next(label.to_response() for label in item.labels if label.annotator_id == annotator_id)

    def has_verdict(self, item: NaturalItem, annotator_id: str) -> bool:
        return item.verdict is not None

    def grade(self, item: NaturalItem, response: NaturalLabel) -> Grade:
        is_correct = Label.from_response(response).is_in_agreement(
            Label.from_response(self.get_gold_response(item))
        )
        return Grade(correct=int(is_correct), incorrect=int(not is_correct))

    def format_solution(self, item: NaturalItem) -> str:
        """Return the span, or else the answer's form, which the site translates."""
        expected = self.get_gold_response(item)
        return expected.text or expected.answer
