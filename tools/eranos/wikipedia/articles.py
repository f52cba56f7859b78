"""A fetched article, and its JSON file."""

import hashlib
import re
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eranos.errors import CommandError
from eranos.formats.output import open_atomic
from eranos.formats.text import read_text
from eranos_rules.errors import format_validation_error

ARTICLE_FILE_PATTERN = f"[!.]*-{'[0-9a-f]' * 10}.json"


class FetchedArticle(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    title: str
    requested_title: str = Field(default="", alias="asked_as")
    """The title in the list, which may be that of a redirect."""
    language: str | None = None
    url: str
    revision: str
    licence: str
    text: str
    """The plain text, with the templates expanded."""
    wikitext: str = ""
    """Used to identify the lines of `text` that are list items."""

    def save(self, directory: Path) -> None:
        # The hash distinguishes titles that differ only in case or punctuation. 40 characters fit any file
        # system.
        name = re.sub(r"""[\x00-\x20\x7f-\x9f/\\:*?"<>|.]+""", "_", self.title).strip("_-")[:40]
        digest = hashlib.sha256(self.title.encode()).hexdigest()[:10]
        with open_atomic(directory / f"{name or 'article'}-{digest}.json") as file:
            file.write(self.model_dump_json(indent=1) + "\n")


def read_article(path: Path) -> FetchedArticle:
    try:
        return FetchedArticle.model_validate_json(read_text(path))
    except ValidationError as error:
        raise CommandError(
            f"{path} is not an article from `eranos wiki fetch` "
            f"({format_validation_error(error)}). Move or delete it."
        ) from None
