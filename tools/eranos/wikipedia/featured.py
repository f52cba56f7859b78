"""Listing an edition's featured articles, or the articles of a category."""

from eranos.errors import CommandError
from eranos.wikipedia.client import MediaWikiApi

_FEATURED_BADGE = "wikibase-badge-Q17437796"
"""Wikidata's badge is the same page property in every edition, while each has its own category."""


def list_featured_titles(api: MediaWikiApi) -> list[str]:
    if titles := _list_article_titles(api, list="pageswithprop", pwppropname=_FEATURED_BADGE, pwplimit="max"):
        return titles
    raise CommandError("This edition marks no article as featured. Try --category, or `eranos wiki rank`.")


def list_category_titles(api: MediaWikiApi, name: str) -> list[str]:
    category = _add_category_prefix(api, name)
    if titles := _list_article_titles(
        api, list="categorymembers", cmtitle=category, cmnamespace="0", cmlimit="max"
    ):
        return titles
    raise CommandError(
        f"{category} holds no article. Check its spelling. "
        "Subcategories are not searched, and some editions put a category on the talk pages."
    )


def _add_category_prefix(api: MediaWikiApi, name: str) -> str:
    """Every edition accepts the English prefix.

    Only the API can tell a local prefix from a colon in a name.
    """
    if ":" in name:
        pages = next(api.query(titles=name)).get("pages", {})
        if any(page.get("ns") == 14 for page in pages.values()):
            return name
    return name if name.lower().startswith("category:") else f"Category:{name}"


def _list_article_titles(api: MediaWikiApi, **query: str) -> list[str]:
    pages = (page for part in api.query(**query) for page in part.get(query["list"], ()))
    return sorted({page["title"] for page in pages if page["ns"] == 0})
