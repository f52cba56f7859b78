"""Counting what an export or a report excludes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from pydantic import BaseModel

from eranos.messages import format_count
from eranos_rules.models.item import Item
from eranos_server.storage.documents import InvalidDocumentError, parse_document
from eranos_server.storage.store import Document


class ExclusionCounts:
    def __init__(self, reasons: Mapping[str, tuple[str, str]]) -> None:
        """`reasons` maps each key to a noun and a qualifier, such as ("question", "rejected in review")."""
        self._reasons = {
            **reasons,
            "broken": ("document", "that could not be read"),
            "surplus": ("surplus response", "(see --surplus)"),
            "set_aside": ("annotation", "set aside (see --surplus)"),
        }
        self.counts = Counter[str]()
        self.errors: list[str] = []

    def add(self, reason: str, count: int = 1) -> None:
        self.counts[reason] += count

    def add_error(self, error: object, reason: str = "broken") -> None:
        self.add(reason)
        self.errors.append(str(error))

    def parse_documents[ModelT: BaseModel](
        self, model: type[ModelT], documents: Iterable[Document]
    ) -> Iterator[tuple[str, ModelT]]:
        """Yield the id and content of each valid document, and count the invalid ones."""
        for document in documents:
            try:
                content = parse_document(model, document)
            except InvalidDocumentError as error:
                self.add_error(error)
                continue
            if isinstance(content, Item) and content.work.gold_error:
                self.add_error(
                    f"{document.path}: its gold is invalid under the settings. See `eranos check`."
                )
            else:
                yield document.id, content

    def get_counts(self) -> dict[str, int]:
        return {reason: self.counts[reason] for reason in self._reasons if self.counts[reason]}

    def list_phrases(self) -> list[str]:
        entries = ((count, *self._reasons[reason]) for reason, count in self.get_counts().items())
        return [f"{format_count(count, noun)} {qualifier}" for count, noun, qualifier in entries]

    def describe(self) -> list[str]:
        return [*(f"Excluded: {phrase}." for phrase in self.list_phrases()), *self.errors]
