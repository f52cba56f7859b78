"""Reading articles from fetched files, plain text and XML dumps."""

import bz2
import gzip
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from eranos.errors import CommandError
from eranos.formats.text import read_text
from eranos.progress import track_progress
from eranos.wikipedia.articles import ARTICLE_FILE_PATTERN, read_article
from eranos.wikipedia.editions import LICENCE, Edition, normalize_title, parse_article_url

MAX_TEXT_BYTES = 10_000_000
"""Of one .txt article. MediaWiki's own limit on a page is 2 MB."""

# A part of a large dump is named like pages-articles1.xml-p1p41242.bz2.
_DUMP = re.compile(r"\.xml(?:-p\d+p\d+)?(?:\.bz2|\.gz)?$", re.IGNORECASE)
_DUMP_DATABASE = re.compile(r"([a-z_]+wiki)-(?:\d{8}|latest)-")
_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open}


class Page(NamedTuple):
    title: str
    source: dict[str, str]
    plain: str | None
    wikitext: str


class PageReader:
    def __init__(self, paths: list[Path], edition: Edition, encoding: str, titles: list[str] | None) -> None:
        self.files = list(dict.fromkeys(file for path in paths for file in _list_source_files(path)))
        self._edition, self._encoding = edition, encoding
        self._requested_titles = (
            None if titles is None else {_get_title_key(title): title for title in titles}
        )
        self._found_keys: set[str] = set()
        self.bytes_read = 0
        """After decompression."""

    def iter_pages(self) -> Iterator[Page]:
        sizes, offset = [file.stat().st_size for file in self.files], 0
        with track_progress("Reading", sum(sizes)) as report_progress:
            for file, size in zip(self.files, sizes, strict=True):
                if _DUMP.search(file.name):
                    for position, page in self._read_dump(file):
                        yield from [page] if page else []
                        report_progress(offset + position)
                else:
                    self.bytes_read += size
                    yield from (
                        self._read_fetched_article(file)
                        if file.suffix.lower() == ".json"
                        else self._read_text_article(file, size)
                    )
                report_progress(offset := offset + size)

    def list_missing_titles(self) -> list[str]:
        return [title for key, title in (self._requested_titles or {}).items() if key not in self._found_keys]

    def _is_requested(self, *titles: str) -> bool:
        if self._requested_titles is None:
            return True
        listed = self._requested_titles.keys() & map(_get_title_key, titles)
        self._found_keys |= listed
        return bool(listed)

    def _check_edition(self, file: Path, actual: str | None, expected: str) -> None:
        if actual not in (None, expected):
            raise CommandError(f"{file} is from {actual}, and --language is {self._edition.code}.")

    def _read_fetched_article(self, file: Path) -> Iterator[Page]:
        article = read_article(file)
        self._check_edition(file, article.language, self._edition.code)
        if self._is_requested(article.title, article.requested_title):
            source = article.model_dump(include={"url", "revision", "licence"})
            yield Page(article.title, source, article.text, article.wikitext)

    def _read_text_article(self, file: Path, size: int) -> Iterator[Page]:
        if size > MAX_TEXT_BYTES:
            raise CommandError(f"{file} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for one article.")
        text = read_text(file, self._encoding).lstrip()
        # macOS stores file names in NFD.
        title, source = unicodedata.normalize("NFC", file.stem), {"file": file.name}
        first = re.split(r"[\r\n]", text, maxsplit=1)[0]
        if url := parse_article_url(first):
            self._check_edition(file, url.edition.code, self._edition.code)
            title, text = url.title, text[len(first) :]
            source = self._build_attribution(title, url.revision)
        if self._is_requested(title):
            yield Page(title, source, text, "")

    def _read_dump(self, file: Path) -> Iterator[tuple[int, Page | None]]:
        """The header is not read: the edition that it names is not always the text's."""
        match = _DUMP_DATABASE.match(file.name)
        self._check_edition(file, match[1] if match else None, self._edition.database)
        opener = _OPENERS.get(file.suffix.lower())
        try:
            with file.open("rb") as packed:
                # bzip2 is a quarter faster when it can decompress a whole block at a time.
                stream = BufferedReader(opener(packed), 1 << 20) if opener else packed
                for element in _iter_page_elements(file, stream):
                    yield packed.tell(), self._parse_page_element(element)
                self.bytes_read += stream.tell()
        except (ParseError, EOFError, OSError, zlib.error, LookupError, ValueError) as error:
            raise CommandError(f"{file} is truncated, or is not a MediaWiki XML dump: {error}.") from None

    def _parse_page_element(self, page: Element) -> Page | None:
        title = page.findtext("{*}title", "")
        is_article = page.findtext("{*}ns", "0").strip() == "0" and page.find("{*}redirect") is None
        if not (is_article and self._is_requested(title)):
            return None
        source = self._build_attribution(title, page.findtext("{*}revision/{*}id"))
        return Page(title, source, None, page.findtext("{*}revision/{*}text", ""))

    def _build_attribution(self, title: str, revision: str | None) -> dict[str, str]:
        return (
            {"url": self._edition.get_article_url(title)}
            | ({"revision": revision} if revision else {})
            | {"licence": LICENCE}
        )


def _iter_page_elements(file: Path, stream: IO[bytes]) -> Iterator[Element]:
    """Yield each page with only its last revision. Elements are cleared, so memory is constant."""
    events = iterparse(stream, ("start", "end"))
    _, root = next(events)
    namespace, name = root.tag[: root.tag.find("}") + 1], root.tag.rpartition("}")[2]
    if name != "mediawiki":
        raise CommandError(f"{file} is not a MediaWiki XML dump: it starts with <{name}>.")
    page_tag, revision_tag, page = f"{namespace}page", f"{namespace}revision", root
    for event, element in events:
        if element.tag == page_tag:
            page = element
            if event == "end":
                yield page
                root.clear()
        elif element.tag == revision_tag and event == "end":
            revisions = page.findall(revision_tag)
            for earlier in revisions[:-1]:
                page.remove(earlier)


def _list_source_files(path: Path) -> list[Path]:
    if not path.is_dir():
        path.stat()
        if not _is_source(path):
            raise CommandError(
                f"{path}: Eranos reads fetched .json, plain .txt, and .xml, .xml.bz2 or .xml.gz dumps."
            )
        return [path]
    visible_files = (
        file for file in path.rglob("*") if not any(p.startswith(".") for p in file.relative_to(path).parts)
    )
    if files := sorted(file for file in visible_files if _is_source(file) and file.is_file()):
        return files
    raise CommandError(f"{path} holds no fetched article, .txt article or XML dump.")


def is_from_wikipedia(path: Path) -> bool:
    """Return whether `path` is a dump or a fetched article, or a directory that contains one."""
    files = path.rglob("*") if path.is_dir() else [path]
    return any(file.match(ARTICLE_FILE_PATTERN) or _DUMP.search(file.name) for file in files)


def _is_source(file: Path) -> bool:
    return file.suffix.lower() in (".json", ".txt") or bool(_DUMP.search(file.name))


def _get_title_key(title: str) -> str:
    title = normalize_title(title)
    return title[:1].upper() + title[1:]
