from typing import Self

from pydantic import Field

from eranos_rules.models.item import Split
from eranos_rules.workflow.gold import GoldSettings


class NaturalSettings(GoldSettings):
    prompt_length: int = Field(
        default=100,
        ge=10,
        le=2000,
        description="How many of an article's first characters make its prompt. It applies at import.",
    )
    max_question_length: int = Field(
        default=300, ge=10, le=2000, description="The maximum length of a question, in characters."
    )
    train_labels: int = Field(default=1, ge=1, le=20, description="How many people label a train question.")
    dev_labels: int = Field(default=3, ge=1, le=20, description="How many people label a dev question.")
    test_labels: int = Field(default=3, ge=1, le=20, description="How many people label a test question.")
    extra_labels: int = Field(
        default=1, ge=0, le=20, description="How many more labels a question gets if its labels disagree."
    )
    review_share: float = Field(
        default=0.1,
        ge=0,
        le=1,
        description="The share of questions sampled for review. Reported ones, and those whose labels have "
        "no majority, are always reviewed.",
    )
    review_splits: list[Split] = Field(default=[], description="The splits that are reviewed in full.")
    review_seed: int = Field(default=0, description="The seed of the review sample.")

    def get_label_count(self, split: Split | None) -> int:
        return {"dev": self.dev_labels, "test": self.test_labels}.get(split or "train", self.train_labels)

    def list_incompatible_changes(self, new: Self) -> list[str]:
        changes = {
            "max_question_length": new.max_question_length < self.max_question_length,
            "review_seed": new.review_seed != self.review_seed,
        }
        return [name for name, is_incompatible in changes.items() if is_incompatible]
