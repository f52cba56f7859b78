"""Conversion between stored documents and models."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from eranos_rules.errors import format_validation_error
from eranos_server.logs import logger
from eranos_server.storage.store import Document


class InvalidDocumentError(Exception):
    """A document that does not fit its model, typically after an edit in the Firebase console."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"The document {path} is invalid ({cause}). Correct it in the Firebase console.")
        self.path, self.cause = path, cause


def parse_document[ModelT: BaseModel](model: type[ModelT], document: Document) -> ModelT:
    try:
        return model.model_validate(document.data)
    except ValidationError as error:
        raise InvalidDocumentError(document.path, format_validation_error(error)) from None


def parse_documents[ModelT: BaseModel](
    model: type[ModelT], documents: Iterable[Document]
) -> Iterator[tuple[Document, ModelT]]:
    """Parse the `documents` that exist. Log and skip the invalid ones."""
    for document in documents:
        try:
            if document.data is not None:
                yield document, parse_document(model, document)
        except InvalidDocumentError as error:
            logger.error("%s", error)


def dump_document(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(exclude_none=True)
