"""Splitting text into runs of letters and digits: coarser than tokens, but fast enough for all passages."""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from eranos.languages.tokens import UNSPACED
from eranos_rules.text.normalization import strip_accent

_TEXT_SEPARATOR, _INVISIBLE = "\n", "\1"
_UNSPACED = regex.compile(UNSPACED, regex.V1)

_CODE_POINT_MAPS = {accents: np.zeros(sys.maxunicode + 1, dtype="<u4") for accents in (True, False)}
"""The replacement of each code point, or 0 until first use. `str.translate` is many times slower."""
_IS_UNSPACED = np.zeros(sys.maxunicode + 1, dtype=bool)


def split_words(text: str) -> list[str]:
    return split_texts([text])[0]


def split_texts(texts: Sequence[str], *, accents: bool = True) -> list[list[str]]:
    """Return the case-folded words of each of `texts`.

    In a script without spaces, each character is a word.
    """
    joined = unicodedata.normalize("NFC", _TEXT_SEPARATOR.join(text.replace("\n", " ") for text in texts))
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype="<u4")
    code_point_map = _CODE_POINT_MAPS[accents]
    mapped = code_point_map.take(codes)
    if not mapped.all():
        for code in set(codes[mapped == 0].tolist()):
            code_point_map[code] = ord(_map_character(chr(code) if accents else strip_accent(chr(code))))
            _IS_UNSPACED[code] = bool(_UNSPACED.match(chr(code)))
        mapped = code_point_map.take(codes)
    is_unspaced = _IS_UNSPACED.take(codes)
    if is_unspaced.any():
        mapped = np.insert(mapped, np.flatnonzero(is_unspaced[1:] | is_unspaced[:-1]) + 1, ord(" "))
    mapped_text = mapped.tobytes().decode("utf-32-le").replace(_INVISIBLE, "")
    return [text.split() for text in mapped_text.split(_TEXT_SEPARATOR)]


def _map_character(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LMN":
        return character.casefold() if len(character.casefold()) == 1 else character.lower()[0]
    return _INVISIBLE if category == "Cf" else character if character == _TEXT_SEPARATOR else " "
