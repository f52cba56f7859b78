"""What a question and a text are matched by, in any script and with no list of stems or stop words.

A word gives itself and each run of four of its characters, its edges included, so inflected forms share
most of their terms (McNamee and Mayfield, 2004). A script without spaces gives its characters, and their
pairs. A term is only ever a hash, so that a whole batch of texts is cut up by array arithmetic.
"""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from eranos.languages.tokens import UNSPACED

Hashes = NDArray[np.uint64]

TEXT_BITS = np.uint64(20)
"""The number of low bits of a term's hash that are replaced by the index of its text."""

_UNKNOWN, _DROPPED, _SPACE, _ALONE = 0, 1, 2, 1 << 21
_NORMALIZED_CODES = np.zeros(sys.maxunicode + 1, dtype=np.uint32)
# Korean has spaces, but joins its endings to words of two or three characters.
_STANDS_ALONE = regex.compile(rf"{UNSPACED}|\p{{Hangul}}", regex.V1)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_terms(texts: Sequence[str]) -> Hashes:
    """Return, sorted, each occurrence of a term as its hash with the text's index in the low bits."""
    codes, numbers = _encode_texts(texts)
    alone = codes >= _ALONE
    spaced = np.where(alone, np.uint32(_SPACE), codes).astype(np.uint64)
    inside = spaced != _SPACE

    pairs = _hash_values(spaced[:-1] << np.uint64(32) | spaced[1:])
    runs = np.flatnonzero(inside[1:-2] & inside[2:-1])
    edges = np.flatnonzero(inside[:-1] != inside[1:])
    sums = np.cumsum(pairs)
    starts, ends = edges[::2], edges[1::2]
    ones, twos = np.flatnonzero(alone), np.flatnonzero(alone[:-1] & alone[1:])
    terms = [
        (pairs[runs] * _HASH_MULTIPLIER + pairs[runs + 2], runs + 1),
        (sums[ends] - sums[starts] + pairs[starts], starts + 1),
        (_hash_values(codes[ones].astype(np.uint64)), ones),
        (_hash_values(codes[twos].astype(np.uint64) << np.uint64(32) | codes[twos + 1]), twos),
    ]
    keys = np.concatenate([hashes >> TEXT_BITS << TEXT_BITS | numbers[offsets] for hashes, offsets in terms])
    keys.sort()
    return keys


def _encode_texts(texts: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Return the characters of `texts` without case or accents, and the index of each one's text."""
    code_points = np.frombuffer(
        "".join(f" {text} " for text in texts).encode("utf-32-le", "replace"), dtype="<u4"
    )
    codes = _NORMALIZED_CODES.take(code_points)
    if not codes.all():
        for code in np.unique(code_points[codes == _UNKNOWN]).tolist():
            _NORMALIZED_CODES[code] = _normalize_character(chr(code))
        codes = _NORMALIZED_CODES.take(code_points)
    numbers = np.repeat(np.arange(len(texts), dtype=np.uint32), [len(text) + 2 for text in texts])
    kept = codes != _DROPPED
    return (codes, numbers) if kept.all() else (codes[kept], numbers[kept])


def _normalize_character(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Cf" or unicodedata.combining(character):
        return _DROPPED
    if category[0] not in "LMN":
        return _SPACE
    if _STANDS_ALONE.match(character):
        return ord(unicodedata.normalize("NFKC", character)[0]) | _ALONE
    # Upper-case first, so that Turkish ı matches I.
    return ord(unicodedata.normalize("NFKD", character.upper().casefold())[0])


def _hash_values(values: Hashes) -> Hashes:
    values = values * _HASH_MULTIPLIER
    values ^= values >> np.uint64(29)
    values *= _HASH_MULTIPLIER
    return values
