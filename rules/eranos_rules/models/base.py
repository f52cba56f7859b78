"""Base classes for documents, input and output. They differ in how they treat an unknown field."""

from collections.abc import Callable
from operator import not_
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eranos_rules.errors import ApiError, format_validation_error


class DocumentModel(BaseModel):
    """A stored document.

    Unknown fields are preserved, so one added in the Firebase console survives a write.
    """

    model_config = ConfigDict(extra="allow", defer_build=True, validate_by_name=True, serialize_by_alias=True)


class InputModel(BaseModel):
    """A request body or a settings file. An unknown field is a validation error."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def parse_request(cls, content: bytes | str) -> Self:
        """Parse the JSON `content`, which if empty means {}. Raise `invalid_request` if it is invalid."""
        try:
            return cls.model_validate_json(content or b"{}")
        except ValidationError as error:
            raise ApiError(
                "invalid_request", f"The request is not valid: {format_validation_error(error)}."
            ) from None


class OutputModel(BaseModel):
    """A result that may be sent to a browser. Unknown fields are dropped, so only the declared ones leave."""

    model_config = ConfigDict(
        extra="ignore",
        defer_build=True,
        from_attributes=True,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )


def normalize_console_value(value: object) -> object:
    """Strip and lower-case a string that an admin may have typed in the console.

    An empty one becomes None.
    """
    return (value.strip().lower() or None) if isinstance(value, str) else value


def omit_when_empty(default_factory: Callable[[], object] = list, *, alias: str | None = None) -> Any:
    """Declare a collection field that is left out of the stored document while it is empty."""
    return Field(default_factory=default_factory, exclude_if=not_, alias=alias)
