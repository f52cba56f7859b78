"""Detecting formulas, and converting simple ones to plain text."""

import re

from eranos.wikipedia.cleaning.blocks import FORMULA

_STYLE = re.compile(r"\\(?:display|text|script)style\b|\\[,;!]")
_PLAIN = re.compile(r"[A-Za-z0-9+=,.() -]{1,20}")
_SIGNS = re.compile("[=+×÷^±²³∂∇∈∉∏∑−√∞∩∪∫≈≠≡≤≥⊂⊆→⇒⇌]")
_SUPERSCRIPT = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SUBSCRIPT = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_MAX_SIGNS_PER_CHARACTER = 1 / 45


def from_tex(source: str) -> str:
    """Return a simple formula such as `n+1` as it is, and FORMULA for any other."""
    source = _STYLE.sub("", source).strip()
    return source if _PLAIN.fullmatch(source) else FORMULA


def format_superscript(text: str) -> str:
    """Keep 10<sup>6</sup> from becoming 106. Letters, as in 19<sup>th</sup>, stay as they are."""
    if re.fullmatch(r"[\d+−-]+", text):
        return text.translate(_SUPERSCRIPT)
    return text if re.fullmatch(r"[^\W\d]*|\[.*\]", text) and text not in "nxki" else FORMULA


def format_subscript(text: str) -> str:
    return text.translate(_SUBSCRIPT)


def is_formulaic(text: str) -> bool:
    return FORMULA in text or len(_SIGNS.findall(text)) > max(3, len(text) * _MAX_SIGNS_PER_CHARACTER)
