"""The blocks into which an article is parsed, in any source format."""

import re
from typing import Literal, NamedTuple

# Control characters are removed from an article first, so these markers never occur in its text.
PLACEHOLDER = "\x01"
"""Replaces content that has no text form, such as an image or an unknown template."""
FORMULA = "\x02"
FRACTION_START = "\x06"
"""Becomes a space after a digit, so that 1{{frac|1|2}} does not read as 11/2."""

BlockKind = Literal["heading", "paragraph", "list_or_table", "set_off"]
"""`set_off` is a quotation, verse, code or a formula on separate lines."""


class Block(NamedTuple):
    kind: BlockKind
    text: str
    level: int = 0
    """A heading's level, from 2 for a top-level section. 0 if the format has no levels."""


def parse_heading(line: str) -> Block | None:
    """Parse a line such as `== History ==`, or return None."""
    line = line.rstrip(f" \t{PLACEHOLDER}")
    level = min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")))
    return Block("heading", line.strip(f"= \t{PLACEHOLDER}"), max(level, 2)) if level else None


# The joiners and the zero-width space stay: Persian, Indic and South-East Asian scripts spell with them.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def strip_invisible_characters(text: str) -> str:
    """Also normalize line breaks."""
    return _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
