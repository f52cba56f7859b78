"""Bulk writes: any number of entries, committed in batches that are bounded by bytes."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from eranos_server.storage.store import (
    RETRYABLE_ERRORS,
    DocumentStore,
    InvalidBatchError,
    WriteBatch,
    run_with_retry,
)

MAX_BATCH_BYTES = 2_000_000
"""Firestore accepts 10 MiB in a commit, index entries included; its emulator accepts 4 MiB."""

type BatchBuilder[EntryT, ResultT] = Callable[[WriteBatch, Sequence[EntryT]], ResultT]
"""Adds the writes for some entries to an empty batch. It may be called again for the same entries."""


@dataclass(frozen=True)
class BatchWriter[EntryT, ResultT]:
    """Groups entries by `max_count` and `estimate_size`, and splits a group whose batch proves too large.

    One entry's writes are atomic. A conflict or a transient error calls `build_batch` again.
    """

    store: DocumentStore
    build_batch: BatchBuilder[EntryT, ResultT]
    max_count: int = 500
    estimate_size: Callable[[EntryT], int] = lambda _: 0

    def write(self, entries: Iterable[EntryT]) -> list[ResultT]:
        """Commit all `entries`, and return the result of each committed batch."""
        return [result for group in self._group_entries(entries) for result in self._commit_group(group)]

    def write_pipelined(
        self, entries: Iterable[EntryT], build_ahead: BatchBuilder[EntryT, ResultT]
    ) -> list[ResultT]:
        """Like `write`, but call `build_ahead` for each group while the previous group is being committed."""

        def commit_built(group: Sequence[EntryT], batch: WriteBatch, result: ResultT) -> list[ResultT]:
            with suppress(*RETRYABLE_ERRORS):
                if self._commit_if_fits(batch, len(group)):
                    return [result]
            return self._commit_group(group)

        results: list[ResultT] = []
        pending: Future[list[ResultT]] | None = None
        with ThreadPoolExecutor(1) as executor:
            for group in self._group_entries(entries):
                built = run_with_retry(partial(self._create_batch, build_ahead, group))
                results += pending.result() if pending else []
                pending = executor.submit(commit_built, group, *built)
            return results + (pending.result() if pending else [])

    def _create_batch(
        self, build: BatchBuilder[EntryT, ResultT], group: Sequence[EntryT]
    ) -> tuple[WriteBatch, ResultT]:
        batch = self.store.create_batch()
        return batch, build(batch, group)

    def _group_entries(self, entries: Iterable[EntryT]) -> Iterator[list[EntryT]]:
        group: list[EntryT] = []
        group_size = 0
        for entry in entries:
            entry_size = self.estimate_size(entry)
            if group and (len(group) == self.max_count or group_size + entry_size > MAX_BATCH_BYTES):
                yield group
                group, group_size = [], 0
            group.append(entry)
            group_size += entry_size
        if group:
            yield group

    def _commit_group(self, group: Sequence[EntryT]) -> list[ResultT]:
        def try_commit() -> tuple[bool, int, ResultT]:
            batch, result = self._create_batch(self.build_batch, group)
            return self._commit_if_fits(batch, len(group)), batch.size_bytes, result

        is_committed, byte_count, result = run_with_retry(try_commit)
        if is_committed:
            return [result]
        part_length = math.ceil(len(group) / (2 + byte_count // MAX_BATCH_BYTES))
        parts = (group[start : start + part_length] for start in range(0, len(group), part_length))
        return [result for part in parts for result in self._commit_group(part)]

    def _commit_if_fits(self, batch: WriteBatch, entry_count: int) -> bool:
        """Return False if the batch has several entries and is over our limit, or the store rejects it."""
        if entry_count > 1 and batch.size_bytes > MAX_BATCH_BYTES:
            return False
        try:
            self.store.commit(batch)
        except InvalidBatchError:
            if entry_count == 1:
                raise
            return False
        return True


def write_documents(store: DocumentStore, documents: Iterable[tuple[str, Mapping[str, Any] | None]]) -> int:
    """Write each (path, data) with no precondition; data None deletes the path. Return the count."""

    def encode_write(path: str, data: Mapping[str, Any] | None) -> WriteBatch:
        write = store.create_batch()
        write.overwrite(path, data)
        return write

    def build_batch(batch: WriteBatch, writes: Sequence[WriteBatch]) -> int:
        for write in writes:
            batch.extend(write)
        return len(writes)

    writer = BatchWriter(store, build_batch, estimate_size=lambda write: write.size_bytes)
    return sum(writer.write(encode_write(path, data) for path, data in documents))
