"""Reading and writing SQuAD 1.1 and 2.0, nested or flat. The reader also accepts tables and plain text."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
lazy from sqlite3 import Connection

from pydantic_core import from_json, to_json

from eranos.formats.options import ReadOptions
from eranos.formats.passages import (
    FileModel,
    iter_paragraph_rows,
    parse_source_cells,
    parse_split_cell,
    report_row_errors,
)
from eranos.formats.splits import SPLIT_SHARES
from eranos.formats.tables import Row, require_rows, validate_length
from eranos_rules.hashing import hash_content
from eranos_rules.kinds.qa.item import Paragraph
from eranos_rules.models.item import MAX_TEXT_LENGTH, Item, Source
from eranos_rules.text.spans import find_repaired_offset, is_at_offset


class _Span(FileModel):
    text: str
    answer_start: int


class _Question(FileModel):
    id: str | None = None
    question: str
    answers: list[_Span] = []
    is_impossible: bool | None = None
    plausible_answers: list[_Span] | None = None


class _Paragraph(FileModel):
    title: str = ""
    context: str
    qas: list[_Question] = []


def read_paragraphs(path: Path, options: ReadOptions) -> Iterator[Paragraph]:
    """Stream a file or directory, without checking offsets. A flat file yields a paragraph per question."""
    return map(parse_paragraph, read_paragraph_rows(path, options))


def read_paragraph_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    missing = "no .txt file with any text" if path.is_dir() else "no paragraph, or only a header"
    return require_rows(iter_paragraph_rows(path, options), f"{path} has {missing}.")


def parse_paragraph(row: Row) -> Paragraph:
    """The paragraph's split is set only if `row` has one."""
    with report_row_errors(row.location):
        return _parse_paragraph(*row)


def iter_offset_errors(paragraph: Paragraph) -> Iterator[str]:
    spans = (span for _, span in paragraph.iter_spans())
    misaligned = (span for span in spans if not is_at_offset(paragraph.context, span.text, span.start))
    for (error, is_repairable), span in zip(paragraph.list_span_errors(), misaligned, strict=True):
        first = paragraph.context.find(span.text)
        if is_repairable:
            offset = find_repaired_offset(paragraph.context, span.text, span.start)
            yield f"{error} It matches at {offset}: `eranos import --repair` moves it there."
        elif first < 0:
            yield f"{error} The paragraph does not contain that text."
        else:
            yield f"{error} It matches at {first} and elsewhere, so correct the file."


def _parse_paragraph(location: str, cells: dict[str, Any]) -> Paragraph:
    if "question" in cells and "qas" not in cells:
        raise ValueError(
            "the question has no `answers` with offsets. `eranos import --passages-only` "
            "imports only the text"
        )
    record = _Paragraph.model_validate(cells)
    if not record.context.strip():
        raise ValueError("the context is blank")
    validate_length(location, len(record.context), MAX_TEXT_LENGTH)
    for question in record.qas:
        question.id = question.id or hash_content(record.title, record.context, question.question, length=24)
        if question.is_impossible and question.answers:
            raise ValueError(f"question {question.id} is marked impossible, but has answers")
        if not question.is_impossible and not question.answers:
            raise ValueError(f"question {question.id} has no answer, and is not marked is_impossible")
    return Paragraph(**record.model_dump(), split=parse_split_cell(cells), source=parse_source_cells(cells))


class SquadWriter:
    """Sorts paragraphs by article in `spool`, and serializes them as `squad`, `squad2` or flat `jsonl`."""

    def __init__(self, spool: Connection, export_format: str) -> None:
        self._spool, self._format = spool, export_format
        self._counts: dict[str, Counter[str]] = {}
        self.suffix = ".jsonl" if export_format == "jsonl" else ".json"
        spool.executescript(
            """create table articles (id text primary key, split text, position integer, header blob);
            create table paragraphs (article text, position integer, content blob);
            create unique index articles_in_order on articles (split, position, id);
            create index paragraphs_in_order on paragraphs (article, position);"""
        )

    def add_paragraph(
        self,
        paragraph_id: str,
        item: Item,
        title: str,
        source: Source | None,
        context: str,
        questions: list[dict[str, Any]],
    ) -> None:
        """`paragraph_id` is ARTICLE-PARAGRAPH, and `item` gives the split and the sort position.

        A paragraph with no `questions` is not written, but its split gets a nested file.
        """
        split, position, article_id = (
            item.split or "train",
            item.work.position,
            paragraph_id.partition("-")[0],
        )
        counts = self._counts.setdefault(split, Counter(articles=0, paragraphs=0, questions=0))
        if not questions:
            return
        header = {"title": title, **({"source": source.model_dump(exclude_none=True)} if source else {})}
        content = to_json({"pid": paragraph_id, "context": context, "qas": questions})
        execute = self._spool.execute
        counts["articles"] += execute(
            "insert or ignore into articles values (?, ?, ?, ?)",
            [article_id, split, position, to_json(header)],
        ).rowcount
        execute("update articles set position = min(position, ?) where id = ?", [position, article_id])
        execute("insert into paragraphs values (?, ?, ?)", [article_id, position, content])
        counts.update(paragraphs=1, questions=len(questions))

    def get_counts(self) -> dict[str, dict[str, int]]:
        return {split: dict(self._counts[split]) for split in SPLIT_SHARES if split in self._counts}

    def iter_sources(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each article's title and source."""
        for (content,) in self._spool.execute("select header from articles order by position"):
            header = from_json(content)
            yield header["title"], header.get("source", {})

    def serialize_splits(self) -> dict[str, Iterator[bytes]]:
        """Return the content of each split's file.

        `datasets` rejects an empty flat file, so there is none.
        """
        if self._format == "jsonl":
            return {
                split: self._iter_flat(split) for split, counts in self._counts.items() if counts["questions"]
            }
        return {split: self._iter_nested(split) for split in self._counts}

    def _iter_articles(self, split: str) -> Iterator[tuple[bytes, Iterator[bytes]]]:
        rows = self._spool.execute(
            """select a.id, header, content from articles a join paragraphs p on a.id = article
            where split = ? order by a.position, a.id, p.position""",
            [split],
        )
        return (
            (header, (row[2] for row in group)) for (_, header), group in groupby(rows, lambda row: row[:2])
        )

    def _iter_nested(self, split: str) -> Iterator[bytes]:
        yield b'{"version":"%b","data":[' % (b"1.1" if self._format == "squad" else b"v2.0")
        for article_index, (header, paragraphs) in enumerate(self._iter_articles(split)):
            yield b'%b\n%b,"paragraphs":[' % (b"," if article_index else b"", header[:-1])
            yield from ((b",\n" if index else b"\n") + content for index, content in enumerate(paragraphs))
            yield b"]}"
        yield b"]}\n"

    def _iter_flat(self, split: str) -> Iterator[bytes]:
        for header, paragraphs in self._iter_articles(split):
            title = from_json(header)["title"]
            for paragraph in map(from_json, paragraphs):
                for qa in paragraph["qas"]:
                    answers = {
                        name: [span[name] for span in qa["answers"]] for name in ("text", "answer_start")
                    }
                    row = {"id": qa["id"], "title": title, "context": paragraph["context"]}
                    yield to_json(row | {"question": qa["question"], "answers": answers}) + b"\n"
