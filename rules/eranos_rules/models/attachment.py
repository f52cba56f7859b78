"""An immutable long text, such as an article, that is stored once and referenced by many items."""

from eranos_rules.hashing import hash_content
from eranos_rules.models.base import OutputModel

MAX_ATTACHMENT_LENGTH = 2_000_000
"""In code points. MediaWiki's own limit on a page is 2 MB."""


class TextRange(OutputModel):
    start: int
    end: int


class Attachment(OutputModel):
    text: str
    paragraphs: list[TextRange]
    """The code point range of each paragraph in `text`. Text outside these ranges is not shown."""

    def compute_id(self) -> str:
        return hash_content(self.model_dump_json(), length=24)

    def get_paragraph(self, index: int) -> str:
        text_range = self.paragraphs[index]
        return self.text[text_range.start : text_range.end]

    def list_paragraphs(self) -> list[str]:
        return [self.text[text_range.start : text_range.end] for text_range in self.paragraphs]
