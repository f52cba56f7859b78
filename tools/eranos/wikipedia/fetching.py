"""Fetching the articles of a list into a directory."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from eranos.errors import CommandError
from eranos.progress import track_progress
from eranos.wikipedia.articles import ARTICLE_FILE_PATTERN, FetchedArticle, read_article
from eranos.wikipedia.client import MediaWikiApi
from eranos.wikipedia.editions import LICENCE, Edition

_INVALID_TITLE = re.compile(r"[|#<>\[\]{}\x00-\x1f]|.{256}")
"""The API would read `|` as a separator between titles, and C# as C."""


class SkippedTitleError(Exception):
    """The title does not resolve to an article."""


@dataclass
class FetchResult:
    """The field names are keys of `--json`."""

    fetched: int = 0
    already_there: int = 0
    others_in_folder: int = 0
    redirected: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)


def fetch_articles(
    api: MediaWikiApi,
    edition: Edition | None,
    titles: list[str],
    directory: Path,
    sample: int | None,
    seed: int,
) -> FetchResult:
    """With `sample`, a skipped title is replaced by another until the sample is full."""
    if sample:
        titles = sorted(titles, key=lambda title: hashlib.sha256(f"{seed} {title}".encode()).digest())
    target_count = min(sample or len(titles), len(titles))
    existing_titles, result = _read_existing_titles(directory, edition), FetchResult()
    selected_titles: set[str] = set()
    with track_progress("Fetching", target_count) as report_progress:
        for requested_title in titles:
            try:
                article = (
                    None
                    if requested_title in existing_titles
                    else fetch_article(api, edition, requested_title)
                )
                title = article.title if article else existing_titles[requested_title]
                if title in selected_titles:
                    raise SkippedTitleError(f"the same article as {title}")
            except SkippedTitleError as reason:
                result.passed_over[requested_title] = str(reason)
            else:
                selected_titles.add(title)
                if title[1:] != requested_title[1:]:
                    result.redirected[requested_title] = title
                if article and title not in existing_titles:
                    article.save(directory)
                    result.fetched += 1
                else:
                    result.already_there += 1
            report_progress(len(selected_titles) + (0 if sample else len(result.passed_over)))
            if len(selected_titles) == target_count:
                break
    result.others_in_folder = len(set(existing_titles.values()) - selected_titles)
    return result


def _read_existing_titles(directory: Path, edition: Edition | None) -> dict[str, str]:
    """Map the actual and the requested title of each article in `directory` to its actual title."""
    directory.mkdir(parents=True, exist_ok=True)
    titles: dict[str, str] = {}
    for file in directory.glob(ARTICLE_FILE_PATTERN):
        article = read_article(file)
        if edition and article.language not in (None, edition.code):
            raise CommandError(
                f"{file} is from the {article.language} Wikipedia. Use a separate directory for each edition."
            )
        titles |= {article.title: article.title, article.requested_title: article.title}
    return titles


def fetch_article(api: MediaWikiApi, edition: Edition | None, requested_title: str) -> FetchedArticle:
    if _INVALID_TITLE.search(requested_title):
        raise SkippedTitleError("not a possible title")
    page: dict[str, Any] = {}
    # One request gives the text and its revision, so that the two belong together.
    for part in api.query(
        titles=requested_title,
        redirects="1",
        prop="extracts|revisions|info|pageprops",
        explaintext="1",
        exsectionformat="wiki",
        rvprop="ids|content",
        rvslots="main",
        inprop="url",
        ppprop="disambiguation",
    ):
        page |= next(iter(part.get("pages", {}).values()), {})
    if reason := _get_skip_reason(page):
        raise SkippedTitleError(reason)
    revision = page.get("revisions", [{}])[0]
    revision_id = revision.get("revid") or page.get("lastrevid")
    url = page.get("fullurl") or (edition and edition.get_article_url(page["title"]))
    if not (revision_id and url):
        raise CommandError(
            f"The API gave {page['title']} without the revision and URL that its attribution needs."
        )
    return FetchedArticle(
        title=page["title"],
        requested_title=requested_title,
        language=edition.code if edition else None,
        url=url,
        revision=str(revision_id),
        licence=LICENCE,
        text=page["extract"],
        wikitext=revision.get("slots", {}).get("main", {}).get("*", ""),
    )


def _get_skip_reason(page: dict[str, Any]) -> str | None:
    # A flag that is set has the empty string for its value.
    if "invalid" in page:
        return "not a possible title"
    if not page or "missing" in page:
        return "missing"
    if "disambiguation" in page.get("pageprops", {}):
        return "a disambiguation page"
    if page.get("ns") != 0:
        return "not an article"
    return None if page.get("extract", "").strip() else "no text"
