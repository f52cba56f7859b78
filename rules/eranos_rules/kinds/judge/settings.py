import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from eranos_rules.models.base import InputModel
from eranos_rules.workflow.gold import GoldSettings

DecisionMethod = Literal["majority", "weighted", "dawid-skene"]
Choice = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]

YES, NO = "yes", "no"

MAX_ANSWERS = 100
_DEFAULT_ADAPTIVE_MAX = 10


class JudgeQuestion(InputModel):
    name: str = Field(default="label", pattern=r"^[a-z][a-z0-9_]{0,39}$")
    text: str = Field(default="", max_length=500)
    choices: list[Choice] = Field(default=[YES, NO], min_length=2, max_length=10)
    dont_know: bool = True
    scale: bool = False
    """Whether the choices are ordered. Such a question is decided by the median, which never ties."""

    @model_validator(mode="after")
    def _validate_distinct_choices(self) -> Self:
        if len({choice.casefold() for choice in self.choices}) < len(self.choices):
            raise ValueError(f"two choices of the question {self.name} are the same")
        return self


class JudgeSettings(GoldSettings):
    TABLES: ClassVar = {"legend": ("tag", "meaning")}

    questions: list[JudgeQuestion] = Field(
        default=[JudgeQuestion()],
        min_length=1,
        max_length=10,
        examples=[[{"name": "label", "text": "Is this a whole sentence?", "choices": [YES, NO]}]],
        description='What is asked of each item. By default, "Is this right?": yes, no or don\'t know. '
        "A question may also have dont_know = false, and scale = true if its choices are in order.",
    )
    fields: list[str] = Field(
        default=[], examples=[["Translation"]], description="The imported columns to show beside the text."
    )
    answers: int = Field(default=3, ge=1, le=MAX_ANSWERS, description="How many people judge each item.")
    decision: DecisionMethod = Field(
        default="majority", description="majority, weighted (by accuracy on gold) or dawid-skene."
    )
    adaptive: bool = Field(
        default=False,
        description="With true, an item gets 3 to 10 answers, and closes once "
        "Dawid-Skene is confident. It overrides answers and decision.",
    )
    least_answers: int | None = Field(
        default=None,
        ge=1,
        le=MAX_ANSWERS,
        examples=[2],
        description="The minimum number of answers per item.",
    )
    most_answers: int | None = Field(
        default=None,
        ge=1,
        le=MAX_ANSWERS,
        examples=[5],
        description="The maximum number of answers for an uncertain item.",
    )
    confidence: float | None = Field(
        default=None,
        ge=0.5,
        le=1,
        examples=[0.9],
        description="An item with a lower confidence is uncertain, and finally goes to a reviewer. "
        "The default is 0.5, exclusive. With adaptive it is 0.94 for at most 10 answers.",
    )
    crowd_pos: list[str] = Field(
        default=[],
        examples=[["N", "A", "P"]],
        description="For a tagged corpus: the parts of speech that the crowd judges. By default, all.",
    )
    legend: dict[str, str] = Field(
        default={},
        examples=["legend.csv"],
        description="For a tagged corpus: its tag set, as a table beside this file with tag and meaning.",
    )

    @property
    def method(self) -> DecisionMethod:
        return "dawid-skene" if self.adaptive else self.decision

    @property
    def min_responses(self) -> int:
        """Errors on a hard item are correlated, so Dawid-Skene is overconfident after few votes."""
        default = (
            max(2, 3 * (self.most_answers or _DEFAULT_ADAPTIVE_MAX) // 10) if self.adaptive else self.answers
        )
        return self.least_answers or min(default, self.most_answers or default)

    @property
    def max_responses(self) -> int:
        return self.most_answers or max(
            _DEFAULT_ADAPTIVE_MAX if self.adaptive else self.answers, self.min_responses
        )

    @property
    def threshold(self) -> float:
        """An early decision should be as accurate as one from `max_responses` answers, so it rises with that
        number.
        """
        return self.confidence or (max(1 - 6 / self.max_responses**2, 0.8) if self.adaptive else 0.5)

    def find_field_title(self, column: str) -> str | None:
        """Return the spelling of `column` in `fields`, or None if annotators do not see that column."""
        return next(
            (title for title in self.fields if re.sub(r"[\s_-]+", "_", title.casefold()) == column), None
        )

    def list_incompatible_changes(self, new: Self) -> list[str]:
        def get_choices(settings: Self) -> dict[str, set[str]]:
            return {question.name: set(question.choices) for question in settings.questions}

        return ["questions"] if get_choices(new) != get_choices(self) else []

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        if self.min_responses > self.max_responses:
            raise ValueError(
                f"least_answers ({self.min_responses}) is above most_answers ({self.max_responses})"
            )
        if len({question.name for question in self.questions}) < len(self.questions):
            raise ValueError("question names must be unique")
        return self
