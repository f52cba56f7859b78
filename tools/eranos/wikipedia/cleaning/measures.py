"""The template `convert`: the original measurement, without its conversion."""

import re

from eranos.wikipedia.cleaning.conventions import UNITS

_RANGE_SEPARATORS = {"-": "–", "–": "–", "to": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " × "}
_MULTIPLES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}
_INPUT_SHOWN = ("or", "flip", "b", "comma", "sqbr")
"""The values of `disp` that leave the measure itself in the sentence."""
_NUMBER = re.compile(r"[−+-]?\d[\d,.]{0,30}")
_UNIT = re.compile(r"(e\d+)?(.*)", re.DOTALL)


def render_measurement(arguments: list[str], named: dict[str, str], *, english: bool) -> str:
    """Raise LookupError for an unknown form, or for one that needs English words in another language."""
    adjective = named.get("adj") or named.get("sing") or "off"
    if adjective not in ("on", "off") or named.get("disp", "or") not in _INPUT_SHOWN:
        raise LookupError
    amount, rest = _format_number(arguments[0], english), arguments[1:8]
    if separator := _RANGE_SEPARATORS.get(rest[0].removesuffix("(-)")):
        amount += (separator if english or not separator.strip().isalpha() else "–") + _format_number(
            rest[1], english
        )
        rest = rest[2:]
    multiple, code = next(_UNIT.finditer(rest[0])).groups()
    unit = UNITS[code]
    if not english and (multiple or isinstance(unit, list)):
        raise LookupError
    if multiple:
        amount += f" {_MULTIPLES[multiple]}"
    if isinstance(unit, list):
        return f"{amount}-{unit[0]}" if adjective == "on" else f"{amount} {unit[amount != '1']}"
    # Such as 6 ft 2 in. A number with no unit after it is the precision.
    has_smaller = len(rest) > 2 and _NUMBER.fullmatch(rest[1])
    return (
        f"{amount} {unit} {render_measurement(rest[1:], {}, english=english)}"
        if has_smaller
        else f"{amount} {unit}"
    )


def _format_number(text: str, english: bool) -> str:
    if not _NUMBER.fullmatch(text):
        raise LookupError
    return f"{int(text):,}" if english and text.isdecimal() else text.replace("-", "−")
