"""Parsing plain text into blocks: the API's extracts, and articles copied from a browser."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from unicodedata import normalize

from eranos.wikipedia.cleaning.blocks import (
    FORMULA,
    PLACEHOLDER,
    Block,
    parse_heading,
    strip_invisible_characters,
)
from eranos.wikipedia.cleaning.formulas import from_tex
from eranos.wikipedia.cleaning.sentences import is_sentence_end
from eranos.wikipedia.cleaning.wikitext import parse_wikitext

_MARGINS = range(50, 133)
_MAX_HEADING_LENGTH = 150
_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}")
_EDIT_LABEL = re.compile(r"\[ ?(?:[^\W\d]|[ |])+\]$")
_GAP = re.compile(r"\b(\w++)(?:  ++(?=([^\W\d]))| ++(?=([,.])(?: |$)))")
"""The extra spaces that an extract has where content was omitted."""
_FLAT = re.compile(r"\w++(?:[-−+]\d++)?")
_POWER = re.compile(r"\b[^\W⁰¹²³⁴-⁹]++[⁺⁻]?[⁰¹²³⁴-⁹]++")
_ITEM = re.compile(r"[*#•◦▪‣^↑|]|[-–] |\d{1,2}\) |.*\t.*\t")


def parse_plain_text(text: str, is_end_section: Callable[[str], bool], wikitext: str = "") -> list[Block]:
    """`wikitext`, if given, distinguishes a list from a paragraph, a stray space from a gap, and 10⁶ from
    106.
    """
    lines = list(_join_formula_lines(strip_invisible_characters(text).split("\n")))
    lines = lines if wikitext else _unwrap_lines(lines)
    original = parse_wikitext(wikitext)
    items = _list_item_prefixes(original)
    original_gaps = {gap.groups() for block in original for gap in _GAP.finditer(block.text)}
    powers = _map_flattened_powers(original)
    # A heading may have no mark at all. An earlier line that reads the same is in the table of contents.
    last = {line: number for number, line in enumerate(lines)}
    has_marked_headings = any(parse_heading(line) for line in lines)
    blocks = []
    for number, line in enumerate(lines):
        label = _EDIT_LABEL.search(line) if len(line) < _MAX_HEADING_LENGTH else None
        if heading := parse_heading(line):
            blocks.append(heading)
        elif label and not line[: label.start()].rstrip().endswith((".", ",")):
            blocks.append(Block("heading", line[: label.start()]))
        elif not has_marked_headings and last[line] == number and is_end_section(line):
            blocks.append(Block("heading", line))
        elif _ITEM.match(line) or (items and _get_prefix(line) in items):
            blocks.append(Block("list_or_table", line))
        elif line:
            cleaned = _GAP.sub(
                lambda gap: gap[0] if gap.groups() in original_gaps else f"{gap[1]} {PLACEHOLDER} ", line
            )
            if powers:
                cleaned = _FLAT.sub(lambda word: powers.get(word[0].replace("−", "-"), word[0]), cleaned)
            blocks.append(Block("set_off" if line.rstrip("., ") == FORMULA else "paragraph", cleaned))
    return blocks


def _join_formula_lines(lines: list[str]) -> Iterator[str]:
    """In an extract a formula is many indented lines, then its TeX, then the rest of the line, indented."""
    indented: list[str] = []
    parts: list[str] = []
    rejoin = False
    for line in lines:
        if rejoin:
            parts.append(line.removeprefix("  "))
            rejoin = False
        elif line.startswith("  ") and (tex := _TEX.fullmatch(line.strip())):
            parts.append(from_tex(tex[1]))
            indented, rejoin = [], True
        elif line.startswith("  "):
            indented.append(line.strip())
        else:
            yield from ["".join(parts).strip(), *indented]
            parts, indented = [line], []
    yield from ["".join(parts).strip(), *indented]


def _unwrap_lines(lines: list[str]) -> list[str]:
    """Join hard-wrapped lines, if most lines end in mid-sentence near one margin."""
    margin = max(map(len, lines))
    continued = [line for line, after in pairwise(lines) if line and after]
    broken = sum(len(line) > 0.7 * margin and not is_sentence_end(line) for line in continued)
    if margin not in _MARGINS or broken <= len(continued) / 2:
        return lines
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        if parse_heading(line) or _EDIT_LABEL.search(line):
            paragraphs += [[line], []]
        elif not line or _ITEM.match(line):
            paragraphs.append([line])
        else:
            paragraphs[-1].append(line)
    return [" ".join(paragraph).strip() for paragraph in paragraphs]


def _map_flattened_powers(blocks: list[Block]) -> dict[str, str]:
    """An extract has 106 for 10⁶. If the article also has a real 106, the number is ambiguous."""
    text = "\n".join(block.text for block in blocks)
    powers = {normalize("NFKC", power).replace("−", "-"): power for power in _POWER.findall(text)}
    plain = set(_FLAT.findall(text.replace("−", "-")))
    return {
        flat: power if flat not in plain else PLACEHOLDER if flat[0].isdigit() else flat
        for flat, power in powers.items()
    }


def _list_item_prefixes(blocks: list[Block]) -> set[str]:
    items = (line for block in blocks if block.kind == "list_or_table" for line in block.text.split("\n"))
    prose = {_get_prefix(block.text) for block in blocks if block.kind == "paragraph"}
    return {_get_prefix(line) for line in items if line[:1] in "*#;"} - prose - {""}


def _get_prefix(line: str) -> str:
    return re.sub(r"[\W_]+", "", line[:200])[:24]
