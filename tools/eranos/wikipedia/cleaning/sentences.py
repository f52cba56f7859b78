"""Cleaning the gaps that removed markup leaves in a paragraph, where its sentences stay complete."""

import re
import unicodedata

import regex

from eranos.wikipedia.cleaning.blocks import PLACEHOLDER
from eranos.wikipedia.cleaning.conventions import is_citation_marker

_CLOSERS = "\"'»«”“’)」』"
_STOP = regex.compile(r"[\p{Sentence_Terminal}…;]")
"""The semicolon is the Greek question mark."""

_URL = re.compile(r"(?:https?://|ftp://|www\.)[^\s<>()]*(?:\([^\s()]*\)[^\s<>()]*)*(?<![.,;:!?»”\"])")
_BRACKETS = re.compile(r"\[([^\[\]]{1,40})\](?::\s?\d[\d–-]*(?=[\s\[]|$))?")
_NUMBERED = re.compile(r"(?:[^\W\d]{1,12}\.? )?[1-9]\d{0,2}")
_PARENTHESIS = re.compile(r"[(（]([^()（）]*+)[)）]")
_NEEDS_CLEANING = re.compile(rf"{PLACEHOLDER}|^\s*(?:[,;:]|$)|[,;:]\s*$")
_PLACEHOLDERS = re.compile(f"{PLACEHOLDER}[ {PLACEHOLDER}]*")
_SPACE_BEFORE_STOP = re.compile(r" (?=\)|[,.](?: |$))|(?<=\() ")
_SENTENCE_END = re.compile(rf"[^\W\d]{{4}}[{_CLOSERS}]?[.!?][{_CLOSERS}]?(?= )|\d{{4}}\.(?= )|[。।؟]")
_LOOK_BACK = 12


def clean_paragraph(text: str) -> str:
    """A PLACEHOLDER that leaves a sentence incomplete remains in the result."""
    if "://" in text or "www." in text:
        text = _URL.sub(PLACEHOLDER, text)
    text = " ".join(_BRACKETS.sub(_remove_citation, text).split())
    text = _PARENTHESIS.sub(_clean_parenthesis, text)
    text = " ".join(_PLACEHOLDERS.sub(_remove_between_sentences, text).split())
    if " ," in text or " ." in text or " )" in text or "( " in text:
        text = _SPACE_BEFORE_STOP.sub("", text)
    return unicodedata.normalize("NFC", text)


def is_sentence_end(text: str) -> bool:
    return bool(_STOP.match(text[-_LOOK_BACK:].rstrip(f" {_CLOSERS}")[-1:]))


def remove_last_sentence(text: str) -> str:
    """A short word before a full stop may be an abbreviation, so the cut is never made there."""
    ends = [
        end.end()
        for end in _SENTENCE_END.finditer(text)
        if not has_lower_case_start(text[end.end() : end.end() + 30])
    ]
    return text[: ends[-1]] if ends else ""


def has_lower_case_start(text: str) -> bool:
    """False for iPhone, and for Georgian, which does not capitalize sentences."""
    word = text.lstrip().partition(" ")[0]
    return word.islower() and word[0].title() != word[0]


def _remove_citation(brackets: re.Match[str]) -> str:
    """Remove [5], [note 2] or [citation needed], but not [sic] or [the king] in a quotation."""
    inside, text = brackets[1], brackets.string
    before, after = (
        text[max(brackets.start() - 1, 0) : brackets.start()],
        text[brackets.end() : brackets.end() + 1],
    )
    if _NUMBERED.fullmatch(inside) or (
        is_citation_marker(inside.lower()) and (before != " " or " " in inside)
    ):
        return ""
    is_attached = before in (".", ",", ";", "]", "»", "”", ")") or (
        len(inside) == 1 and inside != "s" and before.isalnum()
    )
    return "" if is_attached and inside.islower() and not after.isalnum() else brackets[0]


def _clean_parenthesis(match: re.Match[str]) -> str:
    """Drop the incomplete parts of a parenthesis, such as a pronunciation. The sentence stays complete."""
    if not _NEEDS_CLEANING.search(match[1]):
        return match[0]
    # It is a function's call, in an article on programming.
    if not match[1] and match.string[match.start() - 1 : match.start()].isalnum():
        return match[0]
    parts = (part.strip(" ,") for part in re.split("[;；]", match[1]) if PLACEHOLDER not in part)
    kept = "; ".join(part.lstrip(": ") for part in parts if part.strip(": ") and not part.endswith(":"))
    return f"{match[0][0]}{kept}{match[0][-1]}" if kept else ""


def _remove_between_sentences(match: re.Match[str]) -> str:
    """Remove placeholders between sentences, where they were a footnote, an image or an infobox."""
    text = match.string
    before, after = (
        text[max(match.start() - _LOOK_BACK, 0) : match.start()],
        text[match.end() : match.end() + 1],
    )
    spaced = match[0].endswith(" ")
    if not before:
        return "" if not after or after.isupper() else PLACEHOLDER
    if not is_sentence_end(before) or (after and before.rstrip().endswith(";")):
        return match[0]
    is_attached = not before.endswith(" ") and spaced and not has_lower_case_start(after)
    abbreviated = re.search(r"\b\w{1,3}\. $", before)
    return " " if not after or is_attached or (after.isupper() and not abbreviated) else match[0]
