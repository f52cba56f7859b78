"""Removing the apostrophes that mark bold and italics, by MediaWiki's rule for those that are text."""

import re

_QUOTE_RUN = re.compile("(''+)")
_ITALIC, _BOLD, _BOLD_ITALIC = 2, 3, 5


def strip_quote_markup(text: str) -> str:
    """MediaWiki resolves each line separately."""
    return "\n".join([_strip_line(line) if "''" in line else line for line in text.split("\n")])


def _strip_line(line: str) -> str:
    if "'''" not in line:
        return line.replace("''", "")
    parts = _QUOTE_RUN.split(line)
    texts, lengths = parts[::2], [len(run) for run in parts[1::2]]
    for index, length in enumerate(lengths):
        # The leading apostrophes of a run of four, or of more than five, are text.
        lengths[index] = _BOLD if length == 4 else min(length, _BOLD_ITALIC)
        texts[index] += "'" * (length - lengths[index])
    both_count = lengths.count(_BOLD_ITALIC)
    if (lengths.count(_ITALIC) + both_count) % 2 and (lengths.count(_BOLD) + both_count) % 2:
        # Bold and italics are both unbalanced, so one bold run is an apostrophe followed by an italic run.
        candidates = [index for index, length in enumerate(lengths) if length == _BOLD]
        if candidates:
            texts[min(candidates, key=lambda index: _rank_preceding_text(texts[index]))] += "'"
    return "".join(texts)


def _rank_preceding_text(text: str) -> int:
    """Prefer a run after a word of one ASCII letter, then after any other word, then after a space."""
    if text.endswith(" "):
        return 2
    return 0 if text[-2:-1] == " " and text[-1].isascii() else 1
