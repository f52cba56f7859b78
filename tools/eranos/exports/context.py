"""What each kind's exporter receives and returns."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import Field, InstanceOf, computed_field

from eranos.exports.dataset_card import DatasetCard
from eranos.exports.directory import ExportDirectory
from eranos.exports.exclusions import ExclusionCounts
from eranos.kinds import ExportRequest
from eranos.messages import format_counts
from eranos_rules.models.base import OutputModel
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.store import DocumentStore


@dataclass(frozen=True)
class ExportContext:
    store: DocumentStore
    """A snapshot, so that all the files are consistent."""
    campaign: StoredCampaign
    request: ExportRequest
    directory: ExportDirectory
    spool: sqlite3.Connection
    """An empty temporary database, which stays open until the card is written."""


class ExportResult(OutputModel):
    """What --json prints, without the fields that have `exclude`. Each kind adds its own fields."""

    files: dict[str, Mapping[str, int]] = Field(exclude=True)
    """The counts of each written file's content, by file name."""
    card: InstanceOf[DatasetCard] | None = Field(exclude=True)
    exclusions: InstanceOf[ExclusionCounts] = Field(exclude=True)
    surplus: int | None = Field(default=None, exclude_if=lambda count: count is None)

    @computed_field
    def left_out(self) -> dict[str, int]:
        return self.exclusions.get_counts()

    @computed_field
    def faults(self) -> list[str]:
        return self.exclusions.errors

    def describe(self) -> Iterator[str]:
        for name, counts in self.files.items():
            yield f"  {name}: {format_counts(counts)}" if counts else f"  {name}"
        yield from self.exclusions.describe()


class QuestionExportResult(ExportResult):
    questions: int
    splits: dict[str, dict[str, int]]
