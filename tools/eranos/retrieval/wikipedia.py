"""Finding a question's article through Wikipedia's own search."""

from contextlib import suppress
from functools import lru_cache

import regex

from eranos.kinds.natural.articles import Article, extract_prose
from eranos.wikipedia.client import MediaWikiApi
from eranos.wikipedia.editions import Edition
from eranos.wikipedia.fetching import SkippedTitleError, fetch_article
from eranos.wikipedia.sources import Page
from eranos_rules.models.item import Source

_MAX_HITS = 5
"""The first may be a disambiguation page, or a list with no prose."""
_MAX_QUERY_LENGTH = 300
"""CirrusSearch rejects a longer query."""


class WikipediaSearch:
    def __init__(self, api: MediaWikiApi, edition: Edition) -> None:
        self._api, self._edition = api, edition
        self._fetch_cached = lru_cache(maxsize=500)(self._fetch_article)

    def find_article(self, question: str) -> Article | None:
        """Search for all the words of `question`, and if that finds nothing, for any of them."""
        # Use only lower-case words, so that no part of a question is parsed as an operator.
        words = regex.findall(r"[\p{L}\p{M}\p{N}\u200c]+", question.lower())
        for query in dict.fromkeys(_build_query(words, separator) for separator in (" ", " OR ")):
            if article := next(filter(None, map(self._fetch_cached, self._search_titles(query))), None):
                return article
        return None

    def _search_titles(self, query: str) -> list[str]:
        if not query:
            return []
        parts = self._api.query(
            list="search", srsearch=query, srnamespace="0", srlimit=str(_MAX_HITS), srprop=""
        )
        return [hit["title"] for hit in next(parts).get("search", [])]

    def _fetch_article(self, title: str) -> Article | None:
        with suppress(SkippedTitleError):
            fetched = fetch_article(self._api, self._edition, title)
            source = fetched.model_dump(include={"url", "revision", "licence"})
            if paragraphs := extract_prose(
                Page(fetched.title, source, fetched.text, fetched.wikitext), self._edition
            ):
                return Article(fetched.title, Source(**source), paragraphs)
        return None


def _build_query(words: list[str], separator: str) -> str:
    query = separator.join(words)
    return query if len(query) <= _MAX_QUERY_LENGTH else query[:_MAX_QUERY_LENGTH].rsplit(separator, 1)[0]
