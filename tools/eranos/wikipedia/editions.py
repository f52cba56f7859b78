"""A language edition of Wikipedia: its URLs, titles and licence."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import parse_qs, quote, unquote

from eranos.errors import CommandError

LICENCE = "CC BY-SA 4.0"

_CODE = r"(?:[a-z]{2,3}(?:-[a-z]{1,9})*|simple)"
_ARTICLE_URL = re.compile(
    rf"https?://({_CODE})(?:\.m)?\.wikipedia\.org/(?:wiki/([^?#]+)|w/index\.php)(?:\?([^#]*))?(?:#.*)?"
)


@dataclass(frozen=True)
class Edition:
    code: str

    @classmethod
    def from_code(cls, code: str) -> Edition:
        if not re.fullmatch(_CODE, code.lower()):
            raise CommandError(
                f"{code!r} is not a Wikipedia edition. Give the code in its URL: el for el.wikipedia.org."
            )
        return cls(code.lower())

    @property
    def api_url(self) -> str:
        return f"https://{self.code}.wikipedia.org/w/api.php"

    @property
    def database(self) -> str:
        """The prefix of the edition's dump files."""
        return "be_x_oldwiki" if self.code == "be-tarask" else f"{self.code.replace('-', '_')}wiki"

    def get_article_url(self, title: str) -> str:
        return f"https://{self.code}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/~:')}"


@dataclass(frozen=True)
class ArticleUrl:
    edition: Edition
    title: str
    revision: str | None


def parse_article_url(text: str) -> ArticleUrl | None:
    """Return the parts of an article's URL, or None if `text` is not one."""
    if not (url := _ARTICLE_URL.fullmatch(text.strip())):
        return None
    query = {name: values[0] for name, values in parse_qs(url[3] or "").items()}
    title = unquote(url[2]) if url[2] else query.get("title", "")
    return ArticleUrl(Edition(url[1]), normalize_title(title), query.get("oldid")) if title else None


def normalize_title(title: str) -> str:
    """Normalize as MediaWiki does, except for the first letter, whose capital depends on the language."""
    return " ".join(
        unicodedata.normalize("NFC", re.sub("[\u200e\u200f\ufeff]", "", title)).replace("_", " ").split()
    )
