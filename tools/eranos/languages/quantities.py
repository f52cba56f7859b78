"""Classifying a short text as a date or a number, with Babel's calendar data."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal

import regex
from babel import Locale
from babel.dates import format_date
from babel.units import format_unit

from eranos.languages import Language
from eranos.languages.phrases import PhraseMatcher
from eranos.languages.tokens import tokenize_text

Quantity = Literal["date", "other_numeric"]

# Each word or known phrase becomes one letter, and the rules are patterns over those letters:
#   D a whole date in digits   Y digits that could be a year   T a decade, such as 1990s
#   N other digits             O digits with a suffix          S a number in words
#   M a month or weekday       m a short or inflected one      E an era
#   P a period, such as century                                y the word for year
#   w any other word
_DIGITS = re.compile(
    r"(?P<D>\d\d?[./-]\d\d?[./-]\d{4}|\d\d?/\d\d?/\d\d|\d{4}[./-]\d\d?[./-]\d\d?)$"
    r"|(?P<Y>(?P<year>\d{4})(?:[-/]\d{2,4})?(?:'\w+)?)$|(?P<T>[12]\d\d0[^\W\d]{1,3}|\d0'?s)$"
    r"|(?P<N>\d[\d.,:/٫٬-]*)$|(?P<O>(?:mid-)?\d.*)"
)
_DATE = re.compile(
    r"[DT]|[NYO]w?[Mm]|[Mm]w?[NYO]|[NYO]E|E[NYO]|[NYO]P|Pw?[NYO]|Yy|yY|^w?M(?:w?M)?$|^w{0,2}S?wP$"
)
_YEAR = re.compile(r"(?<!N)Y(?:w?[NY])?$|Yw?Y")
_NUMBER = re.compile(r"^.{0,2}[NYO]|^.?S.?$|^S+.?$|^..S$")
_NAMED_NUMBER = regex.compile(r"\p{Lu}[\p{L}\p{M}]*[ -]?\d")
# Unicode gives a value to many more Han characters, such as those in "Beijing" and "mainland".
_NUMERAL = regex.compile(r"[\p{N}零一二三四五六七八九十百千万萬亿億两兩廿卅]+")
_ANY_DIGIT = re.compile(r"\d")
_YEARS = range(1000, 2101)
_MAX_WORDS = 7
"""A longer text is a clause that mentions a date or number."""


class QuantityClassifier:
    def __init__(self, language: Language) -> None:
        vocabulary, locale = language.vocabulary, language.locale
        self.articles = {word for article in vocabulary.articles or () for word in tokenize_text(article)}
        phrases = [
            *((word, "S") for word in vocabulary.numbers or ()),
            *((word, "P") for word in vocabulary.periods),
            *(_iter_calendar_phrases(locale) if locale else ()),
        ]
        self._phrases = PhraseMatcher((tokenize_text(phrase), letter) for phrase, letter in phrases)
        self._month_stems = set(_iter_month_stems(locale)) if locale else set()
        self._months_have_capitals = bool(locale and locale.months["format"]["wide"][1].istitle())
        # "1990 godine" is a date, and "2000 godina" is a length of time.
        year = _get_unit_name(1, "year", locale) if locale else ""
        self._year_stem = year[: max(4, len(year) - 1)]
        self._years_plural = _get_unit_name(2000, "year", locale) if locale and len(year) > 1 else ""

    def classify(self, text: str, tokens: list[str], *, asks_count: bool, asks_date: bool) -> Quantity | None:
        """`asks_count` and `asks_date` give the question's type, which disambiguates 1500 or 476."""
        has_phrase = not self._phrases.by_first_word.keys().isdisjoint(tokens)
        if not (has_phrase or asks_date or _has_numeral(text, tokens)):
            return None
        shape = self._compute_shape(tokens)
        if len(shape) > _MAX_WORDS:
            return None
        if asks_count and not set(shape).isdisjoint("NYOS"):
            return "other_numeric"
        if asks_date and ("Y" in shape or shape.lstrip("w") in ("M", "m") or shape in ("N", "O", "Ny", "yN")):
            return "date"
        is_common_word = shape in ("M", "wM") and self._months_have_capitals and text.islower()
        is_name = shape == "wM" and text.istitle()
        # Exclude "a long march" and "Theresa May".
        if _DATE.search(shape) and not (is_common_word or is_name):
            return "date"
        if _NAMED_NUMBER.search(text):
            return None
        if len(shape) <= 4 and _YEAR.search(shape):
            return "date"
        return "other_numeric" if _NUMBER.search(shape) else None

    def _compute_shape(self, tokens: list[str]) -> str:
        shape, position = "", 0
        while position < len(tokens):
            word = tokens[position]
            length, letter = self._phrases.match_at(tokens, position) or (1, self._classify_word(word))
            # In Greek, "one" is also the indefinite article. On its own, it is the number.
            if length > 1 or word not in self.articles or len(tokens) == 1:
                shape += letter
            position += length
        return shape

    def _classify_word(self, word: str) -> str:
        if digits := _DIGITS.match(word.removesuffix(self._year_stem)):
            if digits["O"] and self._phrases.match_at([word.lstrip("0123456789.-")], 0) in (
                (1, "M"),
                (1, "P"),
            ):
                return "D"
            return "N" if digits["year"] and int(digits["year"]) not in _YEARS else str(digits.lastgroup)
        if _is_numeral(word) or ("-" in word and all(self._is_number(part) for part in word.split("-"))):
            return "S"
        if self._year_stem and word.startswith(self._year_stem) and word != self._years_plural:
            return "y"
        return "m" if not self._month_stems.isdisjoint((word[:-1], word[:-2])) else "w"

    def _is_number(self, word: str) -> bool:
        return self._phrases.match_at([word], 0) == (1, "S")


def _has_numeral(text: str, tokens: list[str]) -> bool:
    return "-" in text or bool(_ANY_DIGIT.search(text)) or any(map(_is_numeral, tokens))


def _is_numeral(word: str) -> bool:
    return word.isnumeric() and bool(_NUMERAL.fullmatch(word))


def _iter_calendar_phrases(locale: Locale) -> Iterator[tuple[str, str]]:
    for context in ("format", "stand-alone"):
        for names in (locale.months[context]["wide"], locale.days[context]["wide"]):
            yield from ((name, "M") for name in names.values() if not name.isdigit())
        # Chinese and Japanese write 9月: the digits are still the number beside the month.
        for name in locale.months[context]["abbreviated"].values():
            yield _ANY_DIGIT.sub("", name), "m"
    for width in ("abbreviated", "wide"):
        yield from ((name, "E") for name in locale.eras[width].values())
    # Some languages inflect a month only in a full date.
    dates = [format_date(date(2000, month, 1), "long", locale) for month in range(1, 13)]
    date_tokens = [tokenize_text(_ANY_DIGIT.sub(" ", text)) for text in dates]
    common_tokens = set(date_tokens[0]).intersection(*date_tokens)
    yield from (
        (" ".join(word for word in tokens if word not in common_tokens), "m") for tokens in date_tokens
    )
    # Chinese counts centuries with a classifier, and names one without.
    yield _get_unit_name(1, "century", locale).lstrip("个個"), "P"


def _get_unit_name(count: int, unit: str, locale: Locale) -> str:
    text = format_unit(count, f"duration-{unit}", "long", format="0", locale=locale)
    return " ".join(tokenize_text(_ANY_DIGIT.sub("", text)))


def _iter_month_stems(locale: Locale) -> Iterator[str]:
    """Yield the stems of inflected month names, of which Babel has only two cases."""
    format_names, standalone_names = (locale.months[context]["wide"] for context in ("format", "stand-alone"))
    for month, name in format_names.items():
        if name.casefold() != standalone_names[month].casefold():
            stems = (
                word[:-cut] for word in tokenize_text(f"{name} {standalone_names[month]}") for cut in (1, 2)
            )
            yield from (stem for stem in stems if len(stem) >= 3)
