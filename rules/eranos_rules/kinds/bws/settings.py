from typing import Annotated, Literal, Self

from pydantic import Field

from eranos_rules.workflow.gold import GoldSettings


class BwsSettings(GoldSettings):
    question: str = Field(
        default="",
        max_length=500,
        description='The question above the texts, such as "Which is the most offensive, and the least?"',
    )
    most: str = Field(
        default="",
        max_length=40,
        description='The label of the button for the best text. By default, "Most".',
    )
    least: str = Field(default="", max_length=40, description="The label of the button for the worst text.")
    notice: str = Field(
        default="", max_length=2000, description="A content notice, to accept before any text is shown."
    )
    tuple_size: int = Field(default=4, ge=2, le=8, description="How many texts are shown together.")
    appearances: int = Field(default=4, ge=2, le=50, description="How many tuples each text is in.")
    annotators: Annotated[int, Field(ge=1, le=100)] | Literal["everyone"] = Field(
        default=4, description='How many people judge each tuple, or "everyone".'
    )

    def list_incompatible_changes(self, new: Self) -> list[str]:
        # Counting scores from tuples of different sizes are not on one scale.
        return ["tuple_size"] if new.tuple_size != self.tuple_size else []
