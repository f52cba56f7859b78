"""The `compare` stage: pick the best and the worst text of a tuple."""

from pydantic import StrictInt

from eranos_rules.errors import ApiError
from eranos_rules.kinds.bws.item import BwsError, BwsItem, BwsJudgement
from eranos_rules.kinds.bws.settings import BwsSettings
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.workflow.gold import Grade
from eranos_rules.workflow.stage import UNLIMITED, AdminOverride, Stage


class BwsText(OutputModel):
    id: int
    """The text's index in the tuple. The imported id could reveal gold or a label."""
    text: str


class BwsView(OutputModel):
    texts: list[BwsText]


class BwsResponse(InputModel):
    best: StrictInt
    worst: StrictInt


class CompareStage(Stage[BwsItem, BwsSettings, BwsResponse]):
    name = "compare"
    has_gold = True
    is_balanced = True
    view_model = BwsView
    response_model = BwsResponse

    @property
    def is_for_everyone(self) -> bool:
        return self.settings.annotators == "everyone"

    def count_remaining_responses(self, item: BwsItem) -> int:
        if item.is_excluded:
            return 0
        required_count = self.settings.annotators
        return (
            UNLIMITED if required_count == "everyone" else max(required_count - item.count_annotations(), 0)
        )

    def build_view(self, item: BwsItem, annotator_id: str) -> BwsView:
        return BwsView(
            texts=[
                BwsText(id=index, text=item.texts[index].text)
                for index in item.get_display_order(annotator_id)
            ]
        )

    def validate_response(self, item: BwsItem, response: BwsResponse) -> None:
        if not all(0 <= pick < len(item.texts) for pick in (response.best, response.worst)):
            raise ApiError("invalid_request", "best and worst must be ids of the task's texts.")
        if response.best == response.worst:
            raise BwsError("picks_same", "The best and the worst must be different texts.")

    def add_response(self, item: BwsItem, response: BwsResponse, annotator_id: str) -> None:
        item.judgements.append(
            BwsJudgement(annotator_id=annotator_id, best=response.best, worst=response.worst)
        )

    def get_response(self, item: BwsItem, annotator_id: str) -> BwsResponse:
        return next(
            BwsResponse(best=judgement.best, worst=judgement.worst)
            for judgement in item.judgements
            if judgement.annotator_id == annotator_id
        )

    def validate_gold(self, item: BwsItem) -> None:
        if len(item.texts) != self.settings.tuple_size:
            raise ApiError(
                "invalid_request",
                f"It has {len(item.texts)} texts, and tuple_size is {self.settings.tuple_size}.",
            )

    def grade(self, item: BwsItem, response: BwsResponse) -> Grade:
        expected = self.get_gold_response(item)
        correct_count = (response.best == expected.best) + (response.worst == expected.worst)
        return Grade(correct=correct_count, incorrect=2 - correct_count)

    def format_solution(self, item: BwsItem) -> str:
        expected, settings = self.get_gold_response(item), self.settings
        picks = {f"▲ {settings.most}": expected.best, f"▼ {settings.least}": expected.worst}
        return "".join(f"\n{label.strip()}: {item.texts[index].text}" for label, index in picks.items())


class BwsOverride(AdminOverride[BwsItem]):
    left_out: bool

    def apply(self, item: BwsItem) -> None:
        if item.gold:
            raise ApiError("invalid_request", "A gold tuple is not scored, so it cannot be excluded.")
        item.is_excluded = self.left_out or None
