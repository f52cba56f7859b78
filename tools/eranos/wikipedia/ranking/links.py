"""The links between an edition's articles, joined from its four dumps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from eranos.errors import CommandError
from eranos.wikipedia.ranking.dumps import Dumps, require_dump
from eranos.wikipedia.ranking.rows import Integers, MalformedDumpError, Rows
from eranos.wikipedia.ranking.sql import Dump, open_dump

Numbers = NDArray[np.int32]

# Articles are numbered from 1. These two values mark an unknown page and a page that is not an article.
_UNKNOWN, _OTHER = 0, -1

_MAX_SPARSITY = 50
_MAX_REDIRECT_HOPS = 10
_MAX_DAYS_APART = 10
"""A run dumps its tables within days, and runs are at least eleven days apart."""


@dataclass(frozen=True)
class Graph:
    titles: list[bytes]
    """The articles' titles. An article's index here is its number in the links."""
    sources: Numbers
    """The source of each distinct link, sorted by target."""
    starts: Integers
    """For each article, the index in `sources` of its first incoming link; then the length of `sources`."""


class _IdMap:
    """Maps a table's ids to numbers."""

    def __init__(self, ids: Integers, numbers: Numbers) -> None:
        if ids.min() < 1:
            raise MalformedDumpError("an id is not a positive number")
        self._sparse: Integers | None = None
        # Wikimedia's ids are dense enough to index an array, which is many times as fast as a search.
        if ids.max() > _MAX_SPARSITY * len(ids):
            self._sparse = np.sort(ids)
        indexes = self._find_indexes(ids)
        self._numbers = np.zeros(indexes.max() + 2, np.int32)
        self._numbers[indexes] = numbers

    def __getitem__(self, ids: Integers) -> Numbers:
        return self._numbers.take(self._find_indexes(ids), mode="clip")

    def _find_indexes(self, ids: Integers) -> Integers:
        if self._sparse is None:
            return ids
        indexes = np.searchsorted(self._sparse, ids)
        return np.where(self._sparse.take(indexes, mode="clip") == ids, indexes + 1, 0)


class _GraphBuilder:
    def __init__(self, dumps: Dumps) -> None:
        self._dumps = dumps
        self._opened_dumps: list[Dump] = []
        with self._open_table("page") as dump:
            ids, self._titles, is_redirect = self._read_pages(dump)
            if is_redirect.all():
                raise MalformedDumpError("it has no articles")
            # Pages of the articles' namespace are numbered from 1 too, with the redirects among them.
            self._page_by_id = _IdMap(ids, np.arange(1, len(ids) + 1, dtype=np.int32))
            self._page_by_title = dict(zip(self._titles, range(1, len(ids) + 1), strict=True))
            if len(self._page_by_title) < len(ids) or not np.diff(np.sort(ids)).all():
                raise MalformedDumpError("two pages have one id or one title")
        self._is_article = np.concatenate([[False], ~is_redirect])
        own = np.where(self._is_article, np.cumsum(self._is_article), _OTHER).astype(np.int32)
        self._source_by_id = _IdMap(ids, own[1:])
        self._article_by_page = own[self._resolve_redirects()] if is_redirect.any() else own

    def build_graph(self) -> Graph:
        titles = [self._titles[page - 1] for page in np.flatnonzero(self._is_article).tolist()]
        links = np.concatenate(list(self._iter_links()))
        links.sort()
        is_first = np.ones(len(links), bool)
        np.not_equal(links[1:], links[:-1], out=is_first[1:])
        starts = np.searchsorted(links, np.arange(1, len(titles) + 2) << 32)
        starts -= np.searchsorted(np.flatnonzero(~is_first), starts)
        sources = links.astype("<i8", copy=False).view("<i4")[::2][is_first]
        sources -= 1
        return Graph(titles, sources, starts)

    def _read_pages(self, dump: Dump) -> tuple[Integers, list[bytes], NDArray[np.bool_]]:
        ids, titles, redirects = [], [], []
        for rows in dump.iter_rows("page_id", "page_namespace", "page_title", "page_is_redirect"):
            main = rows.get_integers("page_namespace") == 0
            ids.append(rows.get_integers("page_id")[main])
            titles += rows.get_strings("page_title", main)
            redirects.append(rows.get_integers("page_is_redirect")[main] != 0)
        return np.concatenate(ids), titles, np.concatenate(redirects)

    def _look_up_pages(self, rows: Rows, prefix: str) -> Numbers:
        main = rows.get_integers(f"{prefix}_namespace") == 0
        pages = np.zeros(len(rows), np.int32)
        titles = rows.get_strings(f"{prefix}_title", main)
        pages[main] = np.fromiter(map(self._page_by_title.get, titles, repeat(0)), np.int32, len(titles))
        return pages

    def _resolve_redirects(self) -> Numbers:
        """Return the page at which each page's redirects end.

        A loop or too long a chain ends at a redirect.
        """
        step = np.arange(len(self._is_article), dtype=np.int32)
        listed = self._is_article.copy()
        with self._open_table("redirect") as dump:
            for rows in dump.iter_rows("rd_from", "rd_namespace", "rd_title"):
                pages, targets = (
                    self._page_by_id[rows.get_integers("rd_from")],
                    self._look_up_pages(rows, "rd"),
                )
                if "rd_interwiki" in dump.columns:
                    targets[list(map(bool, rows.get_strings("rd_interwiki")))] = 0
                real = (pages != 0) & ~self._is_article[pages]
                step[pages[real]], listed[pages] = targets[real], True
        redirects = len(self._titles) - int(self._is_article.sum())
        self._check_match("page", "redirects", int((~listed[1:]).sum()), redirects, "redirect")
        destinations = step
        for _ in range(_MAX_REDIRECT_HOPS - 1):
            destinations = step[destinations]
        return destinations

    def _read_link_targets(self) -> _IdMap:
        ids, pages = [], []
        with self._open_table("linktarget") as dump:
            for rows in dump.iter_rows("lt_id", "lt_namespace", "lt_title"):
                ids.append(rows.get_integers("lt_id"))
                pages.append(self._look_up_pages(rows, "lt"))
            return _IdMap(np.concatenate(ids), self._article_by_page[np.concatenate(pages)])

    def _iter_links(self) -> Iterator[Integers]:
        """Yield arrays of links, each packed as its target and source in one integer, which sorts quickly."""
        count = unknown_sources = unknown_targets = 0
        with self._open_table("pagelinks") as dump:
            # Until 2024 a link named its target itself.
            by_id = None if "pl_title" in dump.columns else self._read_link_targets()
            for rows in dump.iter_rows(
                "pl_from", "pl_from_namespace", "pl_target_id" if by_id else "pl_namespace"
            ):
                main = rows.get_integers("pl_from_namespace") == 0
                sources = self._source_by_id[rows.get_integers("pl_from")]
                if by_id:
                    targets = by_id[rows.get_integers("pl_target_id")]
                else:
                    targets = self._article_by_page[self._look_up_pages(rows, "pl")]
                count += int(np.count_nonzero(main))
                unknown_sources += int(np.count_nonzero(main & (sources == _UNKNOWN)))
                unknown_targets += int(np.count_nonzero(main & (targets == _UNKNOWN)))
                yield (targets.astype(np.int64) << 32 | sources)[
                    (sources > 0) & (targets > 0) & (sources != targets)
                ]
        self._check_match("pagelinks", "links", unknown_sources, count, "page")
        self._check_match("pagelinks", "links", unknown_targets, count, "linktarget")

    def _check_match(self, table: str, rows: str, unmatched_count: int, count: int, other: str) -> None:
        """The wiki is edited while it is dumped, so a few rows never match."""
        if unmatched_count > count / 2 or unmatched_count > max(100, count / 10):
            raise CommandError(
                f"{self._dumps[table]} and {self._dumps[other]} do not belong together: "
                f"{unmatched_count:,} of the first one's {count:,} {rows} are unknown to the second."
            )

    @contextmanager
    def _open_table(self, table: str) -> Iterator[Dump]:
        with open_dump(require_dump(self._dumps, table), table) as dump:
            yield dump
        # A name with "latest" in it says nothing of the date.
        for other in self._opened_dumps:
            if dump.database and other.database and dump.database != other.database:
                raise CommandError(
                    f"{dump.path} is from {dump.database}, and {other.path} from {other.database}."
                )
            days = (dump.completed - other.completed).days if dump.completed and other.completed else 0
            if abs(days) > _MAX_DAYS_APART:
                raise CommandError(
                    f"{dump.path} was dumped on {dump.completed}, and {other.path} on {other.completed}. "
                    "All must be of one date."
                )
        self._opened_dumps.append(dump)


def read_graph(dumps: Dumps) -> Graph:
    return _GraphBuilder(dumps).build_graph()
