"""Streaming the paragraphs of text files and tables."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from eranos.errors import CommandError
from eranos.formats.detection import is_table
from eranos.formats.options import ReadOptions, get_suffix
from eranos.formats.tables import TABLE_SUFFIXES, read_table
from eranos.formats.text import open_text

_MAX_PARAGRAPH_LENGTH = 100_000
"""In characters. A longer paragraph is yielded in parts, so that memory is constant."""
_MAX_WRAPPED_WIDTH = 100
_LAST_STOP = re.compile(r"(?s).*[.!?;\u037e]\s")


class Paragraph(NamedTuple):
    source: str
    text: str


def iter_paragraphs(paths: Sequence[Path], column: str, options: ReadOptions) -> Iterator[Paragraph]:
    """A paragraph's source is its row's `source`, or else the name of its entry in `paths`."""
    for path in paths:
        for file in _list_files(path) if path.is_dir() else [path]:
            yield from _iter_file_paragraphs(file, path.name or path.resolve().name, column, options)


def _list_files(directory: Path) -> list[Path]:
    files = [
        file
        for file in sorted(directory.rglob("*"))
        if get_suffix(file) in {".txt", *TABLE_SUFFIXES} - {".zip"}
        and file.is_file()
        and not file.name.startswith((".", "~$"))
    ]
    if not files:
        raise CommandError(f"{directory} holds no .txt file and no table.")
    return files


def _iter_file_paragraphs(path: Path, source: str, column: str, options: ReadOptions) -> Iterator[Paragraph]:
    if not is_table(path, [column], options):
        with open_text(path, options.encoding) as file:
            is_wrapped = _is_wrapped(file.read(_MAX_PARAGRAPH_LENGTH))
            file.seek(0)
            yield from (Paragraph(source, text) for text in _iter_text_paragraphs(file, is_wrapped))
        return
    has_text = False
    for _, cells in read_table(path, [column], options):
        if column in cells:
            has_text = True
            yield Paragraph(str(cells.get("source", source)).strip(), str(cells[column]))
    if not has_text:
        raise CommandError(f"{path} has no row with a {column}. Name the texts' column with --column.")


def _is_wrapped(head: str) -> bool:
    """Return whether the lines are hard-wrapped, as in an e-book, with blank lines between paragraphs."""
    lines = [line.strip() for line in head.strip().splitlines()]
    return "" in lines and max(map(len, lines)) <= _MAX_WRAPPED_WIDTH


def _iter_text_paragraphs(file: TextIO, is_wrapped: bool) -> Iterator[str]:
    buffer = ""
    for line in iter(partial(file.readline, _MAX_PARAGRAPH_LENGTH), ""):
        buffer += line
        if line.isspace() if is_wrapped else line.endswith(("\n", "\r")):
            yield buffer
            buffer = ""
        elif len(buffer) >= _MAX_PARAGRAPH_LENGTH:
            cut = stop.end() if (stop := _LAST_STOP.match(buffer)) else len(buffer)
            yield buffer[:cut]
            buffer = buffer[cut:]
    yield buffer
