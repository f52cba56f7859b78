"""The rows of an INSERT statement as columns.

An edition has tens of millions of links, so no Python code runs for a row: NumPy finds the commas and
brackets that stand outside strings, and reads numbers eight digits at a time.
"""

import re

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

NULL = -(2**63)
"""What a column of integers holds for NULL."""

_PADDING = b" " * 16
"""A number is read backwards from its end, two words at the most."""

_QUOTE, _OPEN, _CLOSE, _COMMA = b"'(),"
_ESCAPE = re.compile(rb"\\(.)|'(')?", re.DOTALL)
_ESCAPED = {b"0": b"\0", b"b": b"\b", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a"}
_LAST_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], np.uint64)
_EVERY_BYTE = 0x0101010101010101


class MalformedDumpError(Exception):
    """The bytes are not rows of this table."""


class Rows:
    def __init__(self, parts: list[bytes], columns: list[str]) -> None:
        """The parts join to `(1,'a'),(2,'b'),` with any white space between the rows."""
        self._text = b"".join([_PADDING, *parts])
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._columns = columns
        delimiters = self._find_delimiters()
        shape = b"(" + b"," * (len(columns) - 1) + b"),"
        if self._bytes.take(delimiters).tobytes() != shape * (len(delimiters) // len(shape)):
            raise MalformedDumpError(f"a row does not have the table's {len(columns)} columns")
        self._delimiters = delimiters.reshape(-1, len(shape))
        if not (len(self) and self._has_only_whitespace_between_rows()):
            raise MalformedDumpError("there is text between its rows")

    def __len__(self) -> int:
        return len(self._delimiters)

    def get_integers(self, column: str) -> Integers:
        starts, ends = self._get_bounds(column)
        widths = ends - starts
        values, is_invalid = self._parse_digits(ends, widths)
        if widths.max() > 8:
            high, odd_high = self._parse_digits(ends - 8, widths - 8)
            values += high * 10**8
            is_invalid |= odd_high | (widths > 16)
        for row in np.flatnonzero(is_invalid | (widths == 0)):
            cell = self._text[starts[row] : ends[row]]
            if not re.fullmatch(rb"NULL|-?\d{1,18}", cell):
                raise MalformedDumpError(
                    f"{column} holds {cell[:40].decode(errors='replace')!r}, not a whole number"
                )
            values[row] = NULL if cell == b"NULL" else int(cell)
        return values

    def get_strings(self, column: str, selection: NDArray[np.bool_] | slice = slice(None)) -> list[bytes]:
        """NULL is the empty string."""
        starts, ends = (bounds[selection] for bounds in self._get_bounds(column))
        text, firsts = self._text, starts + 1
        plain = (self._bytes[starts] == _QUOTE) & (self._bytes[ends - 1] == _QUOTE)
        for row in np.flatnonzero(~plain):
            cell = text[starts[row] : ends[row]]
            if cell.startswith(b"_binary '") and cell.endswith(b"'"):
                firsts[row] += len(b"_binary ")
            elif cell == b"NULL":
                firsts[row] = ends[row]
            else:
                raise MalformedDumpError(
                    f"{column} holds {cell[:40].decode(errors='replace')!r}, not a string"
                )
        cells = [text[first:last] for first, last in zip(firsts.tolist(), (ends - 1).tolist(), strict=True)]
        return [
            _ESCAPE.sub(_unescape_sequence, cell) if 92 in cell or _QUOTE in cell else cell for cell in cells
        ]

    def _find_delimiters(self) -> Integers:
        """Return the offsets of the brackets and commas outside strings."""
        if b"'" not in self._text:
            return np.flatnonzero(self._bytes - np.uint8(_OPEN) <= _COMMA - _OPEN)
        unescaped = np.frombuffer(self._text.replace(b"\\\\", b"__").replace(b"\\'", b"__"), np.uint8)
        offsets = np.flatnonzero(unescaped - np.uint8(_QUOTE) <= _COMMA - _QUOTE)
        characters = unescaped.take(offsets)
        quotes = characters == _QUOTE
        inside = np.logical_xor.accumulate(quotes)
        if inside[-1:].any():
            raise MalformedDumpError("a string is not closed")
        return offsets.compress(~(inside | quotes | (characters == ord("+"))))

    def _has_only_whitespace_between_rows(self) -> bool:
        opens, closes, commas = self._delimiters[:, 0], self._delimiters[:, -2], self._delimiters[:, -1]
        if (commas - closes != 1).any() or self._text[: opens[0]].strip():
            return False
        # From each comma onwards, a byte at a time, while any gap is left.
        offsets, ends = commas[:-1] + 1, opens[1:]
        for _ in range(64):
            gaps = offsets < ends
            if not gaps.any():
                return True
            offsets, ends = offsets[gaps], ends[gaps]
            if (self._bytes[offsets] > ord(" ")).any():
                break
            offsets += 1
        return False

    def _get_bounds(self, column: str) -> tuple[Integers, Integers]:
        index = self._columns.index(column)
        return self._delimiters[:, index] + 1, np.ascontiguousarray(self._delimiters[:, index + 1])

    def _parse_digits(self, ends: Integers, widths: Integers) -> tuple[Integers, NDArray[np.bool_]]:
        """Return the number in up to eight bytes before each of `ends`, and whether any byte is
        not a digit.
        """
        words = np.ndarray(len(self._text) - 7, "<u8", self._text, strides=(1,))[ends - 8]
        words ^= ord("0") * _EVERY_BYTE
        words &= _LAST_BYTES.take(widths, mode="clip")
        is_invalid = ((words + 6 * _EVERY_BYTE) | words) & (0xF0 * _EVERY_BYTE) != 0
        # Neighbouring digits merge into pairs, the pairs into fours, and the fours into one number.
        for bits, mask in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0xFFFFFFFF)):
            words *= (10 ** (bits // 8) << bits) + 1
            words >>= bits
            words &= mask
        return words.view(np.int64), is_invalid


def _unescape_sequence(escape: re.Match[bytes]) -> bytes:
    if escape[0] == b"'":
        raise MalformedDumpError("a string has a quote that is not escaped")
    return escape[2] or _ESCAPED.get(escape[1], escape[1])
