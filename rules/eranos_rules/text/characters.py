"""Characters that text typed by a volunteer may not contain, or that do not count as content."""

import re
import unicodedata

from eranos_rules.errors import ApiError

# Control characters other than tab and line breaks, and the two bidirectional overrides.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e]")
# The Hangul fillers and the blank Braille pattern: letters and a symbol, all rendered as nothing.
_FILLERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def validate_characters(text: str, subject: str) -> None:
    """Raise `control_character` if `text` has a forbidden character. `subject` begins the message."""
    if match := _FORBIDDEN.search(text):
        raise ApiError(
            "control_character",
            f"{subject} has the control character U+{ord(match[0]):04X} at index {match.start()}.",
            index=match.start(),
        )


def has_visible_character(text: str, categories: str = "LNPS") -> bool:
    """Return whether `text` has a visible character in one of the major Unicode `categories`."""
    return any(
        unicodedata.category(character)[0] in categories and character not in _FILLERS for character in text
    )
