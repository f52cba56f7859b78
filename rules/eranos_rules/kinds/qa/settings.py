from typing import Self

from pydantic import Field, model_validator

from eranos_rules.models.campaign import CampaignSettings
from eranos_rules.models.item import Split


class QaSettings(CampaignSettings):
    min_questions: int = Field(default=3, ge=1, description="The minimum number of questions per paragraph.")
    max_questions: int = Field(default=5, le=50, description="The maximum number of questions per paragraph.")
    max_question_length: int = Field(
        default=300, ge=10, le=2000, description="The maximum length of a question, in characters."
    )
    unanswerable_questions: int = Field(
        default=0,
        ge=0,
        le=50,
        description="How many additional unanswerable questions each paragraph gets, as in SQuAD 2.0.",
    )
    additional_answers: int = Field(
        default=2, ge=0, le=20, description="How many other people answer each question of answer_splits."
    )
    answer_splits: list[Split] = Field(
        default=["dev", "test"], description="The splits whose questions get additional answers."
    )
    review_share: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="The share of questions sampled for review, besides all reported and disputed ones.",
    )
    review_splits: list[Split] = Field(default=["dev"], description="The splits that are reviewed in full.")
    review_seed: int = Field(default=0, description="The seed of the review sample.")

    def list_incompatible_changes(self, new: Self) -> list[str]:
        changes = {
            "min_questions": new.min_questions > self.min_questions,
            "max_questions": new.max_questions < self.max_questions,
            "max_question_length": new.max_question_length < self.max_question_length,
            "unanswerable_questions": new.unanswerable_questions != self.unanswerable_questions,
            "review_seed": new.review_seed != self.review_seed,
        }
        return [name for name, is_incompatible in changes.items() if is_incompatible]

    @model_validator(mode="after")
    def _validate_bounds(self) -> Self:
        if self.min_questions > self.max_questions:
            raise ValueError(
                f"min_questions ({self.min_questions}) is above max_questions ({self.max_questions})"
            )
        return self
