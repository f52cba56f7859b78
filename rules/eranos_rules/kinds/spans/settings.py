from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from eranos_rules.workflow.gold import GoldSettings

SpanLabel = Annotated[str, StringConstraints(pattern=r"^\S{1,40}$")]


class SpansSettings(GoldSettings):
    labels: list[SpanLabel] = Field(
        default=["PER", "LOC", "ORG", "MISC"],
        min_length=1,
        max_length=20,
        description="The labels of spans: up to 20, without spaces.",
    )
    annotators: int = Field(default=3, ge=1, le=10, description="How many people mark each text.")
    nested: bool = Field(default=False, description="With true, a span may lie within another.")
    links: bool = Field(default=False, description="With true, each span needs a knowledge-base id, or NIL.")
    keywords: bool = Field(
        default=False, description="With true, people give keywords, in the text or not, and mark no spans."
    )
    correct: bool = Field(
        default=False,
        description="With true, imported annotations are offered for correction. Otherwise they are final.",
    )

    def list_incompatible_changes(self, new: Self) -> list[str]:
        # After adding a label, earlier responses would wrongly imply that their text has no such span.
        changed = {
            "labels": set(new.labels) != set(self.labels),
            "nested": new.nested != self.nested,
            "links": new.links != self.links,
            "keywords": new.keywords != self.keywords,
        }
        return [name for name, is_changed in changed.items() if is_changed]

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        if len({label.casefold() for label in self.labels}) < len(self.labels):
            raise ValueError("two labels are the same")
        if self.keywords and (self.nested or self.links):
            raise ValueError("keywords are neither nested nor linked")
        return self
