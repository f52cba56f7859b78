"""Reading the cells of XLSX, XLS and ODS files as text, and choosing the sheets that make up the table."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from datetime import date, time
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

lazy from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from eranos.errors import CommandError
from eranos.formats.csv import MAX_HEADER_ROW, is_header
from eranos.formats.options import normalize_column_name
from eranos.formats.text import validate_expansion

MAX_SHEET_CELLS = 10_000_000
"""Rows times columns, up to the last filled cell. The parser allocates 32 bytes for each."""

_MAX_NOTE_ROWS = 20
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]{0,100} )?r="([A-Z]{1,3})(\d{1,7})"[^>/]{0,100}>')


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    error_cells: dict[int, int]
    """By row index, the column index of a cell that has a formula error such as #N/A."""


def read_table_sheets(path: Path, header_names: Collection[str], sheet_name: str) -> list[Sheet]:
    """Return the sheet `sheet_name`, or else the visible sheets that share the table's columns."""
    sheets = _read_sheets(path, sheet_name)
    tables, columns, body = list[Sheet](), set[str](), list[list[str]]()
    for sheet in sheets:
        header_index = next(
            (n for n, row in enumerate(sheet.rows[:MAX_HEADER_ROW]) if is_header(row, header_names)), None
        )
        if header_index is not None:
            names = set(map(normalize_column_name, sheet.rows[header_index])) - {""}
            # A single shared name could be a codebook's entry for that column.
            if tables and names != columns and len(names & columns) < 2:
                raise CommandError(
                    f"{path}: the sheets {tables[-1].name!r} and {sheet.name!r} both look "
                    "like the table, and their "
                    "columns differ. Choose one with --sheet, or hide the other."
                )
            tables, columns, body = [*tables, sheet], names, sheet.rows[header_index + 1 :]
        elif len(sheets) > 1 and _may_be_data(sheet.rows, body):
            raise CommandError(
                f"{path}: the sheet {sheet.name!r} may be part of the table, and has no header. "
                "If it is, give it the header. If not, hide it, or choose the table with --sheet."
            )
    return tables or sheets[:1]


def _may_be_data(rows: list[list[str]], body: list[list[str]]) -> bool:
    """Return whether `rows` are too many for notes, or fill most of the columns that `body` fills."""
    if sum(map(any, rows)) > _MAX_NOTE_ROWS:
        return True
    columns, body_columns = (
        {n for row in part for n, cell in enumerate(row) if cell} for part in (rows, body)
    )
    return 2 * len(columns & body_columns) > len(body_columns)


def _read_sheets(path: Path, sheet_name: str) -> list[Sheet]:
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(path):
                _validate_archive(path)
            workbook = CalamineWorkbook.from_filelike(file)
        if sheet_name and sheet_name not in workbook.sheet_names:
            raise CommandError(
                f"{path} has no sheet {sheet_name!r}. It has: {', '.join(workbook.sheet_names)}."
            )
        visible = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        return [
            _convert_sheet(path, workbook.get_sheet_by_name(name, load_merged_cells=False))
            for name in ([sheet_name] if sheet_name else visible)
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise CommandError(f"{path} cannot be read as a workbook: {error}.") from None


def _convert_sheet(path: Path, source: CalamineSheet) -> Sheet:
    sheet = Sheet(source.name, [], {})
    if not source.start or not source.end:
        return sheet
    _validate_extent(path, source.end[0] + 1, source.end[1] + 1)
    padding = [""] * source.start[1]
    rows: Iterable[Any] = source.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        if CellError in (types := list(map(type, row))):
            sheet.error_cells[index] = len(padding) + types.index(CellError)
        sheet.rows.append(padding + [cell if type(cell) is str else _format_cell(cell) for cell in row])
    return sheet


def _validate_archive(path: Path) -> None:
    """Check the limits before parsing, since the parser aborts the process if it cannot allocate a sheet."""
    with zipfile.ZipFile(path) as archive:
        validate_expansion(path, path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+$").match, archive.namelist()):
            columns, row_count, tail = {b"A"}, 0, b""
            with archive.open(name) as member:
                for chunk in iter(partial(member.read, 1 << 20), b""):
                    if cells := _FILLED_CELL.findall(tail + chunk):
                        columns.update(column for column, _ in cells)
                        row_count = max(row_count, int(cells[-1][1]))
                    tail = chunk[-300:]
            widths = (
                reduce(lambda width, letter: 26 * width + letter - ord("@"), column, 0) for column in columns
            )
            _validate_extent(path, row_count, max(widths))


def _validate_extent(path: Path, row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_SHEET_CELLS:
        raise CommandError(
            f"{path} has a sheet of {row_count:,} rows by {column_count:,} columns; the limit "
            f"is {MAX_SHEET_CELLS:,} cells. "
            "Clear any stray cell in its last row or column, or save the sheet as CSV."
        )


def _format_cell(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return (
        cell.isoformat()
        if isinstance(cell, date | time)
        else cell.value
        if isinstance(cell, CellError)
        else str(cell)
    )
