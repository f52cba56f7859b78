"""Reading a table in any format, by row or by column."""

import itertools
from ast import literal_eval
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pydantic_core import from_json, to_json

from eranos.errors import CommandError
from eranos.formats.csv import MAX_COLUMNS, MAX_HEADER_ROW, RowBatch, is_header, iter_csv_batches
from eranos.formats.invalid_rows import InvalidRows
from eranos.formats.options import ReadOptions, normalize_column_name
from eranos.formats.output import unescape_spreadsheet_cell
from eranos.formats.records import RECORD_SUFFIXES, iter_records
from eranos.formats.text import open_text
from eranos.formats.workbooks import read_table_sheets
from eranos_rules.text.normalization import fold_case, normalize_id, normalize_number

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
STRUCTURED_SUFFIXES = WORKBOOK_SUFFIXES | RECORD_SUFFIXES
"""The formats that are never plain text."""
TABLE_SUFFIXES = {".csv", ".tsv", *STRUCTURED_SUFFIXES}

_BOOLEANS = dict.fromkeys(["yes", "y", "true", "1", "x"], True) | dict.fromkeys(
    ["no", "n", "false", "0", ""], False
)

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class Row(NamedTuple):
    location: str
    """The file and line, for error messages."""
    cells: dict[str, Any]
    """By normalized column name, without empty cells. Only JSON has values other than strings."""

    def get_text(self, column: str) -> str:
        """Return the stripped cell, or "" if it is absent."""
        return to_text(self.cells.get(column, ""))

    def get_boolean(self, column: str) -> bool:
        if (value := normalize_number(self.get_text(column)).casefold()) not in _BOOLEANS:
            raise CommandError(
                f"{self.location}: {column} is {value[:80]!r}; expected yes, no or an empty cell."
            )
        return _BOOLEANS[value]


class _Batch(NamedTuple):
    """Consecutive rows below a header, none of them blank."""

    location: str
    """Precedes a line or row number."""
    numbers: Sequence[int]
    columns: dict[str, Sequence[str]]


def read_table(
    path: Path, header_names: Collection[str], options: ReadOptions, *, offset_columns: Collection[str] = ()
) -> Iterator[Row]:
    """Stream the rows of `path`. The header is the first row that has one of `header_names`.

    Spreadsheet cells are unescaped, except in a row that has one of `offset_columns`.
    """
    if options.get_suffix(path) in RECORD_SUFFIXES:
        for location, fields in iter_records(path, options):
            pairs = zip(options.rename_columns(fields), fields.values(), strict=True)
            yield Row(location, {name: value for name, value in pairs if name and value not in (None, "")})
        return
    for batch in _iter_batches(path, header_names, options):
        for number, cells in zip(batch.numbers, zip(*batch.columns.values(), strict=True), strict=True):
            filled = {name: cell for name, cell in zip(batch.columns, cells, strict=True) if cell.strip()}
            if filled.keys().isdisjoint(offset_columns):
                filled = {name: unescape_spreadsheet_cell(cell) for name, cell in filled.items()}
            yield Row(f"{batch.location} {number}", filled)


class _Column(Protocol):
    def extend(self, cells: list[str], /) -> None: ...


class ColumnTable[ColumnT: _Column](NamedTuple):
    cells: dict[str, ColumnT]
    """By normalized column name: the stripped text of each row, or "" for an empty cell."""
    reject_rows: Callable[[Mapping[int, str]], None]
    """Reports rows as invalid, given the reason by row index. It rereads the file."""


Columns = ColumnTable[list[str]]


def read_columns(path: Path, header_names: Collection[str], options: ReadOptions) -> Columns:
    """Read the rows of `read_table` into memory as columns, which is several times as fast."""
    return read_columns_as(list[str], path, header_names, options)


def read_columns_as[ColumnT: _Column](
    create_column: Callable[[], ColumnT], path: Path, header_names: Collection[str], options: ReadOptions
) -> ColumnTable[ColumnT]:
    """Like `read_columns`, with columns that `create_column` returns instead of lists."""

    def reject_rows(reasons: Mapping[int, str]) -> None:
        # The first pass has reported the rows that the reader itself rejects.
        silent_options = replace(options, invalid_rows=InvalidRows(skip=True))
        with silent_options.invalid_rows.collect():
            rows = itertools.islice(
                read_table(path, header_names, silent_options), max(reasons, default=-1) + 1
            )
            rejected = [(row, reasons[index]) for index, row in enumerate(rows) if index in reasons]
        for row, reason in rejected:
            options.invalid_rows.add(path, *row, reason)

    columns: dict[str, ColumnT] = {}
    if options.get_suffix(path) in STRUCTURED_SUFFIXES:
        # Records, and the sheets of a workbook, may differ in their columns.
        rows = [row.cells for row in read_table(path, header_names, options)]
        for name in dict.fromkeys(itertools.chain.from_iterable(rows)):
            columns.setdefault(name, create_column()).extend([to_text(row.get(name, "")) for row in rows])
        return ColumnTable(columns, reject_rows)
    for batch in _iter_batches(path, header_names, options):
        columns = columns or {name: create_column() for name in batch.columns}
        for name, cells in batch.columns.items():
            may_be_escaped = "\0'" in "\0" + "\0".join(cells)
            columns[name].extend(
                list(map(str.strip, map(unescape_spreadsheet_cell, cells) if may_be_escaped else cells))
            )
    return ColumnTable(columns, reject_rows)


def to_text(value: object) -> str:
    return (
        value.strip()
        if isinstance(value, str)
        else to_json(value, fallback=str, bytes_mode="base64").decode()
    )


def _iter_batches(path: Path, header_names: Collection[str], options: ReadOptions) -> Iterator[_Batch]:
    header_names = [*options.columns, *header_names]
    if options.get_suffix(path) in WORKBOOK_SUFFIXES:
        for name, rows, error_cells in read_table_sheets(path, header_names, options.sheet):
            body = _TableBody(path, f"{path}, sheet {name}, row", options, error_cells)
            yield from body.iter_batches(iter([(range(1, len(rows) + 1), rows)]), header_names)
    else:
        with open_text(path, options.encoding) as file:
            body = _TableBody(path, f"{path}, line", options, {})
            yield from body.iter_batches(
                iter_csv_batches(f"{path}, line", file, header_names, options.quoting), header_names
            )


class _TableBody:
    """Finds the header of a file or sheet, and validates the rows below it."""

    def __init__(self, path: Path, location: str, options: ReadOptions, error_cells: dict[int, int]) -> None:
        self._path, self._location, self._options, self._error_cells = path, location, options, error_cells

    def iter_batches(self, batches: Iterator[RowBatch], header_names: Collection[str]) -> Iterator[_Batch]:
        first_batch = self._read_header(batches, header_names)
        for numbers, rows in itertools.chain([first_batch], batches):
            if self._error_cells or not (columns := self._transpose_if_regular(rows)):
                kept = {
                    number: cells
                    for number, row in zip(numbers, rows, strict=True)
                    if (cells := self._validate_row(number, row))
                }
                numbers, columns = list(kept), list(zip(*kept.values(), strict=True))  # noqa: PLW2901
            if columns:
                yield _Batch(
                    self._location,
                    numbers,
                    {name: cells for name, cells in zip(self._names, columns, strict=True) if name},
                )

    def _read_header(self, batches: Iterator[RowBatch], header_names: Collection[str]) -> RowBatch:
        """Return the rest of the header's batch."""
        row_count = 0
        for numbers, rows in batches:
            for index, row in enumerate(rows[: max(MAX_HEADER_ROW - row_count, 0)]):
                if is_header(row, header_names):
                    self._set_header(f"{self._location} {numbers[index]}", row)
                    return numbers[index + 1 :], rows[index + 1 :]
            if (row_count := row_count + len(rows)) >= MAX_HEADER_ROW:
                break
        raise CommandError(
            f"{self._location} 1: the table needs a header with a column named {' or '.join(header_names)}. "
            "If its header has other names, add --column NAME=HEADER."
        )

    def _set_header(self, location: str, row: list[str]) -> None:
        if len(row) > MAX_COLUMNS:
            raise CommandError(
                f"{location}: the header has {len(row):,} columns; the limit is {MAX_COLUMNS:,}."
            )
        self._header, self._names = list(map(normalize_column_name, row)), self._options.rename_columns(row)
        if duplicates := [name for name, count in Counter(self._names).items() if name and count > 1]:
            raise CommandError(f"{location}: two columns are named {duplicates[0]}.")
        # These identify a repeated header in concatenated files. In a single column, its name may be a value.
        self._header_cells = {cell.casefold() for cell in row if cell} if any(self._header[1:]) else set()

    def _transpose_if_regular(self, rows: list[list[str]]) -> list[tuple[str, ...]]:
        """Return the columns, or [] if a row needs `_validate_row`."""
        if set(map(len, rows)) != {len(self._names)} or not self._names[-1]:
            return []
        columns = list(zip(*rows, strict=True))
        has_header = self._header_cells and not self._header_cells.isdisjoint(map(str.casefold, columns[1]))
        has_full_column = any(
            name and all(map(str.strip, cells)) for name, cells in zip(self._names, columns, strict=True)
        )
        return columns if has_full_column and not has_header else []

    def _validate_row(self, number: int, row: list[str]) -> list[str]:
        """Return a cell for each column, or [] if the row is blank, invalid or a repeated header."""
        location, width = f"{self._location} {number}", len(self._names)
        # Test the second cell, since the first may start with a byte-order mark.
        if len(row) > 1 and row[1].casefold() in self._header_cells:
            if (names := list(map(normalize_column_name, row))) == self._header:
                return []
            if sorted(names) == sorted(self._header):
                raise CommandError(f"{location}: the header is repeated with a different column order.")
        error_index = self._error_cells.get(number - 1)
        if "".join(row[width:]).strip():
            reason = "the row has more cells than the header. Quote any cell that contains the delimiter."
        elif error_index is not None and self._names[error_index]:
            reason = (
                f"the cell in the column {self._names[error_index]} is the formula error {row[error_index]}."
            )
        else:
            return (
                (row + [""] * width)[:width] if "".join(itertools.compress(row, self._names)).strip() else []
            )
        names = [*self._names, *(f"column_{index + 1}" for index in range(width, len(row)))]
        self._options.invalid_rows.add(
            self._path,
            location,
            {name: cell for name, cell in zip(names, row, strict=False) if name and cell},
            reason,
        )
        return []


def normalize_label(cell: str) -> str:
    """Return a key that ignores case, character width, spreadsheet escaping and number format."""
    return fold_case(normalize_number(unescape_spreadsheet_cell(cell).translate(_HALF_WIDTH)))


def describe_similar_labels(labels: Iterable[str]) -> list[str]:
    """Return a notice for each pair of `labels` that differ only in spacing or final punctuation."""
    first_spellings: dict[str, str] = {}
    pairs = (
        (first_spellings.setdefault("".join(normalize_label(label).split()).rstrip(".,;:。"), label), label)
        for label in labels
    )
    return [
        f"The labels {first!r} and {label!r} are counted as different classes."
        for first, label in pairs
        if first != label
    ][:10]


def match_by_id(labels: Mapping[str, str], ids: Collection[str]) -> dict[str, str]:
    """Return the label of each of `ids` in `labels`, by exact match or else by `normalize_id`."""
    by_key = {normalize_id(name): labels[name] for name in sorted(labels.keys() - ids)}
    matches = ((name, labels[name] if name in labels else by_key.get(normalize_id(name))) for name in ids)
    return {name: label for name, label in matches if label is not None}


class EmptyFileError(CommandError):
    """The file is well formed, but has no records."""


def require_rows[RowT](rows: Iterable[RowT], message: str) -> Iterator[RowT]:
    """Yield `rows`, and raise EmptyFileError with `message` if there are none."""
    iterator = iter(rows)
    if (first := next(iterator, None)) is None:
        raise EmptyFileError(message)
    yield first
    yield from iterator


def parse_list_cell(cell: Any) -> Any:
    """Parse a string as JSON, or as the Python literal that pandas saves.

    Return any other value unchanged.
    """
    try:
        return from_json(cell) if isinstance(cell, str) else cell
    except ValueError as error:
        try:
            return literal_eval(cell.strip())
        except ValueError, TypeError, SyntaxError, MemoryError, RecursionError:
            raise ValueError(f"expected a JSON list ({error})") from None


def validate_length(location: str, length: int, limit: int, hint: str = "") -> None:
    if length > limit:
        raise CommandError(f"{location}: the text has {length:,} characters; the limit is {limit:,}.{hint}")
