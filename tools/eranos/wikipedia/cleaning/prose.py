"""Deciding which of an article's blocks are passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from eranos.errors import CommandError
from eranos.wikipedia.cleaning.blocks import PLACEHOLDER, Block
from eranos.wikipedia.cleaning.conventions import END_SECTIONS
from eranos.wikipedia.cleaning.formulas import is_formulaic
from eranos.wikipedia.cleaning.sentences import (
    clean_paragraph,
    has_lower_case_start,
    is_sentence_end,
    remove_last_sentence,
)
from eranos.wikipedia.editions import Edition
from eranos_rules.models.item import MAX_TEXT_LENGTH
from eranos_rules.text.normalization import fold_visible_text

DropReason = Literal[
    "heading", "list_or_table", "set_off", "end_section", "short", "long", "formulas", "hole", "unfinished",
    "markup", "duplicate",
]  # fmt: skip

_MARKUP = re.compile(
    r"\[\[|\]\]|\{[{|]|\}\}|\|(?:[|}]|\s*+\w++\s*+=)|-\{|''|=="  # Wikitext
    r"|<(?:[A-Za-z!][^<>]*+>|/|ref)|-->|&#?\w++;"  # HTML
    r"|\\[a-z]{2}|://|\ufffd"  # TeX, an address, a lost character
)
_MAX_HEADING_LENGTH = 80
_HEADING_SEPARATORS = re.compile(r"\s*[,&/–-]\s*|\s(?:and|και|og|i|und|et|y|e|en|och|и)\s")


@dataclass(frozen=True)
class PassageRules:
    language: str
    min_length: int
    max_length: int
    end_sections: frozenset[str]

    @classmethod
    def from_edition(
        cls, edition: Edition, min_length: int, max_length: int, end_sections: list[str]
    ) -> PassageRules:
        if not min_length <= max_length <= MAX_TEXT_LENGTH:
            raise CommandError(
                f"--max-length must be between --min-length, {min_length:,}, and {MAX_TEXT_LENGTH:,}."
            )
        headings = [*END_SECTIONS["en"], *END_SECTIONS.get(edition.code, ()), *end_sections]
        return cls(
            edition.code,
            min_length,
            max_length,
            frozenset(map(fold_visible_text, headings)),
        )

    def is_end_section(self, heading: str) -> bool:
        """Also match a heading that joins two end sections, such as "Notes et références"."""
        if len(heading) > _MAX_HEADING_LENGTH:
            return False
        heading = fold_visible_text(heading).strip(" :")
        return heading in self.end_sections or self.end_sections.issuperset(
            _HEADING_SEPARATORS.split(heading)
        )

    def describe_reason(self, reason: DropReason) -> str:
        return {
            "heading": "headings",
            "list_or_table": "lists and tables",
            "set_off": "quotations, verse and code",
            "end_section": "in an end section",
            "short": f"under {self.min_length:,} characters",
            "long": f"over {self.max_length:,} characters",
            "formulas": "formulas",
            "hole": "removed content within a sentence",
            "unfinished": "a sentence continues outside it",
            "markup": "markup that could not be read",
            "duplicate": "duplicates",
        }[reason]


def classify_blocks(blocks: list[Block], rules: PassageRules) -> Iterator[tuple[DropReason | None, str]]:
    """Yield the reason to drop each block, or None, with its text."""
    at_end = _mark_end_sections(blocks, rules)
    edge = Block("heading", "")
    for before, block, after, is_at_end in zip(
        [edge, *blocks], blocks, [*blocks[1:], edge], at_end, strict=False
    ):
        if block.kind != "paragraph":
            yield block.kind, block.text
        elif is_at_end:
            yield "end_section", block.text
        else:
            yield _classify_paragraph(before, block.text, after, rules)


def _classify_paragraph(
    before: Block, raw: str, after: Block, rules: PassageRules
) -> tuple[DropReason | None, str]:
    # Cleaning never lengthens a paragraph, and never shortens it to a tenth.
    if len(raw) < rules.min_length:
        return "short", raw
    if len(raw) > 10 * rules.max_length:
        return "long", raw
    text = untrimmed = clean_paragraph(raw)
    is_continued = after.kind in ("list_or_table", "set_off") or has_lower_case_start(after.text[:30])
    if text.endswith((":", "：", ",", "—")) or (is_continued and not is_sentence_end(text)):
        # The last sentence leads into something that is not in the passage.
        text = remove_last_sentence(text)
    if len(untrimmed) < rules.min_length:
        return "short", untrimmed
    if len(text) > rules.max_length:
        return "long", text
    if is_formulaic(text):
        return "formulas", text
    if PLACEHOLDER in text:
        return "hole", untrimmed
    is_second_half = has_lower_case_start(text) and before.kind != "heading"
    if is_second_half or len(text) < rules.min_length or text[0] in ",.;:)":
        return "unfinished", untrimmed
    return "markup" if _MARKUP.search(text) else None, text


def _mark_end_sections(blocks: list[Block], rules: PassageRules) -> list[bool]:
    """A section such as "Sources" is not an end section if three or more ordinary sections follow it."""
    flags: list[bool] = []
    section_length = ordinary_after = 0
    for block in reversed(blocks):
        section_length += 1
        if block.kind == "heading" and block.level <= 2:
            named = rules.is_end_section(block.text)
            flags += [named and ordinary_after < 3] * section_length
            section_length = 0
            ordinary_after += not named and block.level == 2
    return [False] * section_length + flags[::-1]
