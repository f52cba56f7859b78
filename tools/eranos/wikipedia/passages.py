"""Writing the passages of many articles, in constant memory."""

import hashlib
import json
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO, get_args

from eranos.errors import CommandError
from eranos.formats.output import open_atomic
from eranos.formats.spool import open_spool
from eranos.wikipedia.cleaning.blocks import FORMULA, PLACEHOLDER, Block
from eranos.wikipedia.cleaning.plain import parse_plain_text
from eranos.wikipedia.cleaning.prose import DropReason, PassageRules, classify_blocks
from eranos.wikipedia.cleaning.wikitext import parse_wikitext
from eranos.wikipedia.sources import Page, PageReader


@dataclass
class PassagesResult:
    """The field names are keys of `--json`."""

    articles: int = 0
    passages: int = 0
    dropped: dict[DropReason, int] = field(default_factory=lambda: dict.fromkeys(get_args(DropReason), 0))
    without_credit: int = 0
    titles_not_found: list[str] = field(default_factory=list)
    megabytes: float = 0
    megabytes_per_second: float = 0


class _NoPassagesError(Exception):
    """Aborts the write, so that an empty file does not replace an earlier one."""


def write_passages(
    sources: PageReader, rules: PassageRules, out: Path, dropped: Path | None
) -> PassagesResult:
    for path in filter(None, (out, dropped)):
        if path.suffix.lower() not in (".jsonl", ".ndjson") or path.is_dir():
            raise CommandError(
                f"Passages are written as JSON Lines, so {path} must be a file whose name ends in .jsonl."
            )
    if dropped and dropped.resolve() == out.resolve():
        raise CommandError("--out and --dropped must be two files.")
    result, start = PassagesResult(), time.perf_counter()
    with ExitStack() as stack:
        dropped_file = stack.enter_context(open_atomic(dropped)) if dropped else None
        with suppress(_NoPassagesError), open_atomic(out) as file:
            _write_rows(sources, rules, file, dropped_file, result)
            if not result.passages:
                raise _NoPassagesError
    result.titles_not_found = sources.list_missing_titles()
    result.megabytes = round(sources.bytes_read / 1e6, 3)
    result.megabytes_per_second = round(sources.bytes_read / 1e6 / (time.perf_counter() - start), 1)
    return result


def _write_rows(
    sources: PageReader,
    rules: PassageRules,
    file: TextIO,
    dropped_file: TextIO | None,
    result: PassagesResult,
) -> None:
    with open_spool("create table seen (digest blob primary key) without rowid") as seen:

        def is_new(text: str) -> bool:
            digest = hashlib.sha256(text.lower().encode()).digest()[:12]
            return bool(seen.execute("insert or ignore into seen values (?)", (digest,)).rowcount)

        for page in sources.iter_pages():
            result.articles += 1
            result.without_credit += "url" not in page.source
            for drop_reason, text in classify_blocks(parse_page_blocks(page, rules), rules):
                if reason := drop_reason or (None if is_new(text) else "duplicate"):
                    result.dropped[reason] += 1
                    if dropped_file:
                        readable_text = text.replace(PLACEHOLDER, "⟦removed⟧").replace(FORMULA, "⟦formula⟧")
                        _write_row(dropped_file, title=page.title, reason=reason, text=readable_text)
                else:
                    result.passages += 1
                    _write_row(file, title=page.title, context=text, source=page.source)


def parse_page_blocks(page: Page, rules: PassageRules) -> list[Block]:
    if page.plain is None:
        return parse_wikitext(page.wikitext, rules.language)
    return parse_plain_text(page.plain, rules.is_end_section, page.wikitext)


def _write_row(file: TextIO, **fields: object) -> None:
    file.write(json.dumps(fields, ensure_ascii=False) + "\n")
