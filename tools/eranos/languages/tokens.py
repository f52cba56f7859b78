"""The tokenizer for answer lengths."""

import re

import regex

from eranos_rules.text.normalization import fold_visible_text

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}--\p{Nd}--\p{P}]"
"""A character of a script without word spaces, which counts as one word. It requires `regex.V1`."""

MAYBE_UNSPACED = re.compile("[\u0e00-\U0010ffff]")
"""A fast test that excludes those scripts, none of which precedes Thai in Unicode."""

_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}--{UNSPACED}]"
_JOINER = r"['\-]|(?<=\d)[.,:/٫٬](?=\d)|(?<=(?<!\p{L})\p{L})\.(?=\p{L})"
_TOKEN = regex.compile(rf"{_LETTER}+(?:(?:{_JOINER}){_LETTER}+)*|{UNSPACED}", flags=regex.V1)


def tokenize_text(text: str) -> list[str]:
    """Return case-folded tokens, without punctuation.

    `1,000.5`, `U.S.`, `well-known` and `Tesla's` are one token each.
    """
    text = fold_visible_text(text)
    # A fast path for plain words, which gives the same result in a tenth of the time.
    if text.replace(" ", "").isalnum() and not MAYBE_UNSPACED.search(text):
        return text.split()
    return _TOKEN.findall(text.replace("’", "'"))
