"""Reading whole articles from tables, SQuAD files, plain text, fetched Wikipedia pages and dumps."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from eranos.errors import CommandError
from eranos.formats.detection import is_table
from eranos.formats.options import ReadOptions
from eranos.formats.passages import (
    expand_paragraphs,
    iter_paragraph_rows,
    parse_source_cells,
    parse_split_cell,
    report_row_errors,
    split_paragraphs,
)
from eranos.formats.spool import open_spool
from eranos.formats.tables import Row, read_table, require_rows, validate_length
from eranos.wikipedia.cleaning.blocks import FORMULA, PLACEHOLDER
from eranos.wikipedia.cleaning.prose import PassageRules, classify_blocks
from eranos.wikipedia.editions import Edition
from eranos.wikipedia.passages import parse_page_blocks
from eranos.wikipedia.sources import Page, PageReader, is_from_wikipedia
from eranos_rules.models.attachment import MAX_ATTACHMENT_LENGTH, Attachment, TextRange
from eranos_rules.models.item import MAX_TEXT_LENGTH, Source, Split
from eranos_rules.text.normalization import normalize_newlines

_COLUMNS = ("text", "context", "question")
_PARAGRAPH_SEPARATOR = "\n\n"
_TOLERATED_DEFECTS = (None, "hole", "unfinished", "long", "formulas")
"""A lead paragraph often has a gap where a pronunciation was, but has the most answers."""


class Article(NamedTuple):
    title: str
    source: Source | None
    paragraphs: list[str]
    split: Split | None = None

    def to_attachment(self) -> Attachment:
        ends = itertools.accumulate(
            len(paragraph) + len(_PARAGRAPH_SEPARATOR) for paragraph in self.paragraphs
        )
        ranges = [
            TextRange(start=start, end=end - len(_PARAGRAPH_SEPARATOR))
            for start, end in itertools.pairwise([0, *ends])
        ]
        return Attachment(text=_PARAGRAPH_SEPARATOR.join(self.paragraphs), paragraphs=ranges)


def iter_article_rows(path: Path, options: ReadOptions, language: str) -> Iterator[Row]:
    """Yield a row for each paragraph or record. `language` selects a Wikipedia's closing sections."""
    return require_rows(_iter_rows(path, options, language), f"{path} has no articles or questions.")


def _iter_rows(path: Path, options: ReadOptions, language: str) -> Iterator[Row]:
    if is_from_wikipedia(path):
        edition = get_edition(language)
        for page in PageReader([path], edition, options.encoding, None).iter_pages():
            for text in extract_prose(page, edition):
                yield Row(f"{path}, {page.title}", {"title": page.title, "text": text, "source": page.source})
    elif is_table(path, _COLUMNS, options):
        for row in read_table(path, _COLUMNS, options):
            yield from expand_paragraphs(row)
    else:
        yield from iter_paragraph_rows(path, options)


def get_edition(language: str) -> Edition:
    return Edition.from_code(language.partition("-")[0])


def extract_prose(page: Page, edition: Edition) -> list[str]:
    rules = PassageRules.from_edition(edition, 1, MAX_TEXT_LENGTH, [])
    kept = (
        text
        for defect, text in classify_blocks(parse_page_blocks(page, rules), rules)
        if defect in _TOLERATED_DEFECTS
    )
    return [text.replace(PLACEHOLDER, "…").replace(FORMULA, "…").strip() for text in kept]


def get_article_text(row: Row) -> str:
    text = row.cells.get("text", row.cells.get("context"))
    if not isinstance(text, str) or not (text := text.lstrip("\ufeff").strip()):
        raise CommandError(f"{row.location}: the row has no text or context.")
    validate_length(row.location, len(text), MAX_ATTACHMENT_LENGTH)
    return normalize_newlines(text)


class ArticleCollection:
    """Groups rows into articles by title. The text is spooled to disk."""

    def __init__(self, spool: sqlite3.Connection) -> None:
        self._spool = spool
        spool.execute(
            "create table rows (article integer, digest integer, text text, unique (article, digest))"
        )
        self._indices: dict[str, int] = {}
        self._metadata: list[tuple[str, Source | None, Split | None]] = []
        self._lengths: list[int] = []

    def __len__(self) -> int:
        return len(self._metadata)

    def add(self, row: Row, split: Split | None = None) -> None:
        title, text = str(row.cells.get("title", "")).strip(), get_article_text(row)
        index = self._indices.get(title, len(self))
        if index == len(self):
            with report_row_errors(row.location):
                self._metadata.append(
                    (title, parse_source_cells(row.cells), parse_split_cell(row.cells) or split)
                )
            self._lengths.append(0)
            self._indices |= {title: index} if title else {}
        # A flat SQuAD file repeats a paragraph for each of its questions.
        if self._spool.execute(
            "insert or ignore into rows values (?, ?, ?)", [index, hash(text), text]
        ).rowcount:
            self._lengths[index] += len(text)
        validate_length(row.location, self._lengths[index], MAX_ATTACHMENT_LENGTH)

    def __getitem__(self, index: int) -> Article:
        rows = self._spool.execute("select text from rows where article = ? order by rowid", [index])
        title, source, split = self._metadata[index]
        texts = [text for (text,) in rows]
        # Each row is a paragraph, unless the article has only one row.
        return Article(title, source, texts if texts[1:] else split_paragraphs(texts[0]), split)

    def __iter__(self) -> Iterator[Article]:
        return map(self.__getitem__, range(len(self)))


@contextmanager
def open_collection() -> Iterator[ArticleCollection]:
    with open_spool("") as spool:
        yield ArticleCollection(spool)
