"""One table's dump, as mysqldump and mariadb-dump write it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from gzip import BadGzipFile
from pathlib import Path
from typing import BinaryIO

from isal import igzip
from isal.igzip_lib import IsalError

from eranos.errors import CommandError
from eranos.progress import track_progress
from eranos.wikipedia.ranking.rows import MalformedDumpError, Rows

BATCH_BYTES = 1 << 18
"""Small enough for a batch's arrays to stay in the processor's cache."""

MAX_LINE_BYTES = 1 << 26
"""Wikimedia's lines are 1 MB."""

_CREATE = re.compile(rb"^CREATE TABLE (?:IF NOT EXISTS )?`(\w+)` \((.*?)^\)", re.MULTILINE | re.DOTALL)
_INSERT = re.compile(rb"^INSERT INTO `(\w+)` (?:\(([^()\n]*)\) )?VALUES", re.MULTILINE)
# A string holds no raw line break, so this is never inside one.
_END = re.compile(rb";[ \r]*\n")
_COMMENT = re.compile(rb"(?:--|/\*|$|(?:UN)?LOCK |COMMIT|SET )", re.IGNORECASE)


class Dump:
    def __init__(self, path: Path, table: str, file: BinaryIO, stream: BinaryIO) -> None:
        self.path, self._table, self._file, self._stream = path, table, file, stream
        self._first = self._read_block(1 << 16)
        self._head = self._first.partition(b"\nINSERT INTO")[0]
        created = _CREATE.search(self._head)
        if not created:
            raise MalformedDumpError("it does not start with a CREATE TABLE")
        if created[1].decode() != table:
            raise MalformedDumpError(f"it holds the table {created[1].decode()}")
        self.columns = [name.decode() for name in re.findall(rb"^\s*`(\w+)`", created[2], re.MULTILINE)]
        named = re.search(rb"^-- Host: .*Database: (\w+)", self._head, re.MULTILINE)
        self.database = named[1].decode() if named else None
        self.completed: date | None = None
        """Known once it has been read."""

    def iter_rows(self, *required_columns: str) -> Iterator[Rows]:
        if missing := [name for name in required_columns if name not in self.columns]:
            raise MalformedDumpError(f"it has no column {missing[0]}")
        batch: list[bytes] = []
        size, empty = 0, True
        for part in self._iter_values():
            batch.append(part)
            size, empty = size + len(part), False
            if size >= BATCH_BYTES:
                yield Rows(batch, self.columns)
                batch, size = [], 0
        if batch:
            yield Rows(batch, self.columns)
        if empty:
            raise MalformedDumpError("it has no rows")

    def _iter_values(self) -> Iterator[bytes]:
        """Whole rows, each followed by a comma. A statement is one line, or has a line for each row."""
        block, offset, inside, tail = self._first, len(self._head), False, self._head
        with track_progress(f"Reading {self.path.name}", self.path.stat().st_size) as report_progress:
            while block:
                if inside:
                    end = _find_statement_end(block, offset)
                    if values := block[offset : end.start()] + b"," if end else block[offset:].rstrip():
                        yield values
                    offset, inside = (end.end(), False) if end else (len(block), True)
                else:
                    insert = _INSERT.search(block, offset)
                    between = block[offset : insert.start() if insert else None]
                    self._validate_statement(between, insert)
                    offset, inside = (insert.end(), True) if insert else (len(block), False)
                    tail = b"" if insert else (tail + between)[-4096:]
                if offset == len(block):
                    block, offset = self._read_block(BATCH_BYTES), 0
                    report_progress(self._file.tell())
        completed = re.search(rb"^-- Dump completed(?: on (\d{4}-[01]\d-[0-3]\d))?", tail, re.MULTILINE)
        if inside or (re.search(rb"^-- \w+ dump \d", self._head, re.MULTILINE) and not completed):
            raise EOFError
        if completed and completed[1]:
            try:
                self.completed = date.fromisoformat(completed[1].decode())
            except ValueError:
                raise MalformedDumpError("its last line has an impossible date") from None

    def _validate_statement(self, between: bytes, insert: re.Match[bytes] | None) -> None:
        """Reject an unknown statement, whose rows would otherwise be lost silently."""
        if line := next((line for line in between.splitlines() if not _COMMENT.match(line.strip())), None):
            raise MalformedDumpError(
                f"it is truncated, or has an unexpected line: {line[:40].decode(errors='replace')!r}"
            )
        if insert and insert[1].decode() != self._table:
            raise MalformedDumpError(f"it holds rows of the table {insert[1].decode()}")
        if insert and insert[2] and [n.decode() for n in re.findall(rb"\w+", insert[2])] != self.columns:
            raise MalformedDumpError("an INSERT has other columns than CREATE TABLE")

    def _read_block(self, size: int) -> bytes:
        """Read at least `size` bytes, up to the end of a line."""
        start, rest = self._stream.read(size), self._stream.readline(MAX_LINE_BYTES)
        if len(rest) == MAX_LINE_BYTES:
            raise MalformedDumpError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB")
        return start + rest if rest.endswith(b"\n") or not start else start + rest + b"\n"


def _find_statement_end(block: bytes, offset: int) -> re.Match[bytes] | None:
    # Finding one byte is many times as fast as a search for the pattern.
    while (offset := block.find(b";", offset)) >= 0:
        if end := _END.match(block, offset):
            return end
        offset += 1
    return None


@contextmanager
def open_dump(path: Path, table: str) -> Iterator[Dump]:
    """An error while the dump is read becomes a CommandError that names the file."""
    try:
        with path.open("rb") as file:
            stream = igzip.open(file) if path.suffix == ".gz" else file  # type: ignore[no-untyped-call]
            yield Dump(path, table, file, stream)
    except EOFError:
        raise CommandError(f"{path} is truncated. Delete it, and download it again.") from None
    except (BadGzipFile, IsalError) as error:  # type: ignore[misc]
        raise CommandError(f"{path} is damaged ({error}). Delete it, and download it again.") from None
    except MalformedDumpError as error:
        raise CommandError(f"{path} cannot be read as a dump of the table {table}: {error}.") from None
