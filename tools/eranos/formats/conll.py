"""Reading CoNLL-U and CoNLL corpora, so that they can be written back line for line."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from eranos.errors import CommandError
from eranos.formats.options import ReadOptions
from eranos.formats.text import read_text, validate_same_tokens

CONLL_SUFFIXES = {".conllu", ".conll", ".conllx", ".conllup"}

_MIN_COLUMNS = 4


class TagLayout(Enum):
    """The column that has the full tag."""

    FIFTH = auto()
    FOURTH = auto()
    FEATURES = auto()
    """The part of speech and the features together, as in NOUN|Case=Nom."""


@dataclass(frozen=True, slots=True)
class Word:
    line: int
    """The line index, from 0."""
    columns: list[str]
    """At least six."""
    layout: TagLayout

    @property
    def form(self) -> str:
        return self.columns[1]

    @property
    def lemma(self) -> str:
        return self.columns[2]

    @property
    def features(self) -> str:
        return self.columns[5]

    @property
    def tag(self) -> str:
        if self.layout is TagLayout.FEATURES and self.features != "_":
            return "|".join([self.columns[3], *sorted(self.features.split("|"), key=str.lower)])
        return self.columns[4 if self.layout is TagLayout.FIFTH else 3]

    @property
    def pos(self) -> str:
        """The part of speech. For a positional tag such as Ncmsn, it is the first letter."""
        coarse = self.columns[3]
        return coarse[:1] if self.layout is TagLayout.FOURTH and not coarse.isupper() else coarse


class Corpus:
    def __init__(self, name: str, text: str, layout: TagLayout | None = None) -> None:
        self.name, self.text = name, text
        # `str.splitlines` would also split at Unicode line separators.
        self.lines = io.StringIO(text, newline="").readlines()
        rows = list(self._iter_sentence_rows())
        words = [columns for sentence in rows for _, columns in sentence]
        if not words:
            raise CommandError(f"{name} has no tokens.")
        self.has_features = any(columns[5] != "_" for columns in words)
        # Use the majority: where the fifth column repeats the fourth, a tagger still changes a few.
        if 2 * sum(columns[4] not in ("_", columns[3]) for columns in words) > len(words):
            self.layout = layout or TagLayout.FIFTH
        else:
            self.layout = layout or (TagLayout.FEATURES if self.has_features else TagLayout.FOURTH)
        self.sentences = [
            [Word(line, columns, self.layout) for line, columns in sentence] for sentence in rows
        ]

    @classmethod
    def read(cls, path: Path, options: ReadOptions) -> Corpus:
        return cls(str(path), read_text(path, options.encoding))

    def iter_words(self) -> Iterator[Word]:
        return (word for sentence in self.sentences for word in sentence)

    def validate_same_tokens(self, other: Corpus) -> None:
        words, names = [list(self.iter_words()), list(other.iter_words())], [self.name, other.name]
        forms = [[word.form for word in side] for side in words]
        validate_same_tokens(
            forms, names, lambda side, index: f"{names[side]}, line {words[side][index].line + 1}"
        )

    def _iter_sentence_rows(self) -> Iterator[list[tuple[int, list[str]]]]:
        sentence: list[tuple[int, list[str]]] = []
        for number, line in enumerate([*self.lines, ""]):
            columns = line.rstrip("\r\n").split("\t")
            if not line.strip() and sentence:
                yield sentence
                sentence = []
            elif line.strip() and not line.startswith("#"):
                if len(columns) < _MIN_COLUMNS or not columns[0][:1].isdecimal() or not columns[1]:
                    raise CommandError(
                        f"{self.name}, line {number + 1}: a token needs a number, a form, a lemma and a tag, "
                        "separated by tabs."
                    )
                # Skip multiword ranges such as 3-4, and empty nodes such as 3.1.
                if columns[0].isdecimal():
                    sentence.append((number, [cell.strip() or "_" for cell in (*columns, "", "")]))


def unify_layouts(*corpora: Corpus) -> list[Corpus]:
    """Make the tags of `corpora` comparable: if one has only features, use the features of all."""
    if all(corpus.layout is not TagLayout.FEATURES for corpus in corpora):
        return list(corpora)
    if featureless := next(
        (corpus for corpus in corpora if corpus.layout is TagLayout.FIFTH and not corpus.has_features), None
    ):
        raise CommandError(
            f"{featureless.name} has tags in its fifth column and no features, and another file has "
            "the reverse. Their tags cannot be compared."
        )
    return [
        Corpus(corpus.name, corpus.text, TagLayout.FEATURES) if corpus.layout is TagLayout.FIFTH else corpus
        for corpus in corpora
    ]
