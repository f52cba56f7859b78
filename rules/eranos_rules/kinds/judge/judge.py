"""The `judge` stage: an annotator answers an item's questions without seeing other answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from eranos_rules.kinds.judge.aggregator import LabelAggregator
from eranos_rules.kinds.judge.decisions import count_remaining_answers
from eranos_rules.kinds.judge.item import JudgeError, JudgeItem, Judgement
from eranos_rules.kinds.judge.settings import YES, JudgeQuestion, JudgeSettings
from eranos_rules.models.base import InputModel, OutputModel
from eranos_rules.workflow.gold import Grade
from eranos_rules.workflow.stage import Stage


class JudgeHighlight(OutputModel):
    text: str
    start: int


class JudgeField(OutputModel):
    name: str
    text: str


class JudgeProposal(OutputModel):
    lemma: str
    tag: str


class JudgeView(OutputModel):
    context: str
    highlight: JudgeHighlight | None
    fields: list[JudgeField]
    proposals: list[JudgeProposal]
    """For a token of a tagged corpus. Their answers have the keys "1" and "2"."""


def build_judge_view(item: JudgeItem, settings: JudgeSettings) -> JudgeView:
    texts = {settings.find_field_title(field.name): field.text for field in item.fields}
    fields = [JudgeField(name=title, text=texts[title]) for title in settings.fields if title in texts]
    proposals = item.token.proposals if item.token else []
    return JudgeView.model_validate({**dict(item), "fields": fields, "proposals": proposals})


class JudgeResponse(InputModel):
    answers: dict[str, str | None]
    """A choice for each question, by its name. Null means "don't know"."""


class JudgeStage(Stage[JudgeItem, JudgeSettings, JudgeResponse]):
    name = "judge"
    is_balanced = True
    has_gold = True
    view_model = JudgeView
    response_model = JudgeResponse

    @cached_property
    def aggregator(self) -> LabelAggregator:
        return LabelAggregator(self.settings, self.estimates)

    def count_remaining_responses(self, item: JudgeItem) -> int:
        if item.verdict or not item.is_for_crowd(self.settings):
            return 0
        aggregator = self.aggregator
        answer_count = item.count_answers(self.settings)
        return count_remaining_answers(
            answer_count,
            lambda: not aggregator.list_uncertain_keys(item, aggregator.get_cached_decisions(item)),
            self.settings,
        )

    def build_view(self, item: JudgeItem, annotator_id: str) -> JudgeView:
        return build_judge_view(item, self.settings)

    def validate_response(self, item: JudgeItem, response: JudgeResponse) -> None:
        validate_answers(item.get_questions(self.settings), response.answers)

    def add_response(self, item: JudgeItem, response: JudgeResponse, annotator_id: str) -> None:
        answers = {key: label for key, label in response.answers.items() if label}
        item.judgements.append(Judgement(annotator_id=annotator_id, answers=answers))
        item.cached_decisions = self.aggregator.build_cached_decisions(item)

    def get_response(self, item: JudgeItem, annotator_id: str) -> JudgeResponse:
        return JudgeResponse(
            answers={key: item.get_votes(key).get(annotator_id) for key in item.get_questions(self.settings)}
        )

    def remove_response(self, item: JudgeItem, annotator_id: str) -> None:
        super().remove_response(item, annotator_id)
        item.cached_decisions = self.aggregator.build_cached_decisions(item)

    def has_verdict(self, item: JudgeItem, annotator_id: str) -> bool:
        # A gold item must behave like any other item.
        return bool(item.verdict and not item.gold)

    def count_annotations(self, response: JudgeResponse) -> int:
        return int(any(response.answers.values()))

    def validate_gold(self, item: JudgeItem) -> None:
        questions, answers = item.get_questions(self.settings), self.get_gold_response(item).answers
        validate_answers({key: questions[key] for key in questions.keys() & answers}, answers)

    def grade(self, item: JudgeItem, response: JudgeResponse) -> Grade:
        # An answer given before its choice was renamed is neither right nor wrong.
        pairs = [
            (response.answers[key], item.get_gold_label(key))
            for key, question in item.get_questions(self.settings).items()
            if item.get_gold_label(key) and response.answers.get(key, "") in (*question.choices, None)
        ]
        correct, abstained = (
            sum(label == expected for label, expected in pairs),
            sum(not label for label, _ in pairs),
        )
        return Grade(correct, len(pairs) - correct - abstained, abstained)

    def format_solution(self, item: JudgeItem) -> str:
        expected = {
            key: label for key in item.get_questions(self.settings) if (label := item.get_gold_label(key))
        }
        if item.token:
            proposals = zip(item.token.proposals, expected.values(), strict=False)
            return "\n".join(f"{'✓' if label == YES else '✗'} {p.lemma} {p.tag}" for p, label in proposals)
        if len(self.settings.questions) == 1:
            return "".join(expected.values())
        return "\n".join(
            f"{q.text or q.name} {expected[q.name]}" for q in self.settings.questions if q.name in expected
        )

    @property
    def uses_model(self) -> bool:
        return self.settings.method != "majority"

    def fit_model(self, items: Sequence[JudgeItem]) -> str:
        return self.aggregator.fit_model(items)

    def update_decision(self, item: JudgeItem) -> bool:
        # Keep the decision on an item that a reviewer has leased, so that their response counts.
        if item.gold or item.verdict or any(lease.stage != self.name for lease in item.work.leases):
            return False
        previous = self._get_outcome(item)
        item.cached_decisions = self.aggregator.build_cached_decisions(item)
        return self._get_outcome(item) != previous

    def _get_outcome(self, item: JudgeItem) -> object:
        decisions = self.aggregator.get_cached_decisions(item)
        labels = [decision.label for decision in decisions.values()]
        return self.count_remaining_responses(item) or (self.aggregator.needs_review(item, decisions), labels)


def validate_answers(questions: Mapping[str, JudgeQuestion], answers: Mapping[str, str | None]) -> None:
    if unknown := answers.keys() - questions.keys():
        raise JudgeError("question_unknown", f"The item has no question {min(unknown)[:80]!r}.")
    for key, question in questions.items():
        if key not in answers or (answers[key] is None and not question.dont_know):
            raise JudgeError("question_missing", f"The question {key!r} has no answer.")
        if answers[key] not in (*question.choices, None):
            raise JudgeError("choice_unknown", f"The choices of {key!r} are: {', '.join(question.choices)}.")
