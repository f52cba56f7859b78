"""Rendering common templates as text. A dump does not contain their output."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from eranos.wikipedia.cleaning.blocks import FRACTION_START, PLACEHOLDER
from eranos.wikipedia.cleaning.conventions import PATTERNS, SELF_NAMED, SIGNS, WRAPPERS, is_citation_marker
from eranos.wikipedia.cleaning.measures import render_measurement
from eranos.wikipedia.cleaning.patterns import format_numbers, render_patterns

Renderer = Callable[[list[str], dict[str, str]], str]
"""Takes the positional and the named arguments. Raises LookupError if they are unexpected."""

_MONTHS = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
]  # fmt: skip
_MONTH_BY_NUMBER = {str(number): name for number, name in enumerate(_MONTHS, 1)}
_ACCIDENTALS = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}


def expand_template(call: str, language: str) -> str:
    """`call` is the text between the braces, with nested templates and links already expanded."""
    head, _, rest = call.partition("|")
    if head.lower().startswith("formatnum:"):
        return format_numbers(head.partition(":")[2].strip(), language) or PLACEHOLDER
    renderer = _find_renderer(head[:100], language)
    if isinstance(renderer, str):
        return renderer
    arguments, named = [], {}
    for argument in rest.split("|"):
        key, equals, value = (part.strip() for part in argument.partition("="))
        if equals and not key.isdecimal():
            named[key] = value
        else:
            arguments.append(value if equals else key)
    try:
        return renderer(arguments, named)
    except LookupError:
        return PLACEHOLDER


@lru_cache(maxsize=4096)
def _find_renderer(head: str, language: str) -> str | Renderer:
    cased_name = " ".join(head.replace("_", " ").split())
    name, english = cased_name.lower(), language in ("en", "simple")
    if patterns := PATTERNS.get((language, name)) or PATTERNS.get(("all", name)):
        return partial(render_patterns, patterns, language)
    if language in SELF_NAMED and re.fullmatch(SELF_NAMED[language], cased_name):
        return partial(render_patterns, [f"{cased_name} {{1}}", cased_name], language)
    if name in ("convert", "cvt"):
        return partial(render_measurement, english=english)
    if name == "as of" and english:
        return _render_as_of
    if name in WRAPPERS or name.startswith("lang-"):
        return lambda arguments, named: named.get("lt") or arguments[0] or PLACEHOLDER
    return _RENDERERS.get(name) or SIGNS.get(name, "" if is_citation_marker(name) else PLACEHOLDER)


def _render_fraction(arguments: list[str], _: dict[str, str]) -> str:
    if not 1 <= len(arguments) <= 3 or not all(arguments):
        raise LookupError
    *whole, numerator, denominator = ["1", *arguments] if len(arguments) == 1 else arguments
    return FRACTION_START + " ".join([*whole, f"{numerator}/{denominator}"])


def _render_as_of(arguments: list[str], named: dict[str, str]) -> str:
    year, month, day = arguments[0], *[*arguments[1:], "", ""][:2]
    date = [named.get("pre"), day, _MONTH_BY_NUMBER.get(month.lstrip("0"), month), year]
    words = "" if named.get("bare") else "Since " if named.get("since") else "As of "
    return named.get("alt") or (words.lower() if named.get("lc") else words) + " ".join(filter(None, date))


_RENDERERS: dict[str, Renderer] = {
    **dict.fromkeys(["frac", "sfrac", "fraction", "bruch"], _render_fraction),
    "linktext": lambda arguments, _: "".join(arguments) or PLACEHOLDER,
    "music": lambda arguments, _: _ACCIDENTALS[arguments[0]],
    "sc": lambda arguments, _: arguments[0].upper() or PLACEHOLDER,
    "sic": lambda arguments, _: f"{''.join(arguments)} [sic]".strip(),
}
