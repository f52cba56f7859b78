"""Applying decisions to a corpus, and checking the result for unknown tags and agreement errors."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from eranos.formats.conll import Corpus, TagLayout, Word
from eranos_rules.kinds.judge.item import Analysis

_MULTEXT_EAST = {
    "NOUN": re.compile(r"N[cp](?P<gender>[mfn])(?P<number>[spd])(?P<case>[ngdavli])"),
    "ADJ": re.compile(r"A[a-z][pcs-](?P<gender>[mfn])(?P<number>[spd])(?P<case>[ngdavli])"),
    "ADP": re.compile(r"S(?:ps)?(?P<case>[ngdavli])$"),
}
_WORD_CLASSES = {
    "NOUN": "NOUN",
    "PROPN": "NOUN",
    "N": "NOUN",
    "ADJ": "ADJ",
    "A": "ADJ",
    "ADP": "ADP",
    "S": "ADP",
}
_AGREEMENT_RULES = {
    ("ADJ", "NOUN"): ("adjective-noun", ["case", "gender", "number"]),
    ("ADP", "NOUN"): ("preposition-case", ["case"]),
    ("ADP", "ADJ"): ("preposition-case", ["case"]),
}


class TagWarning(NamedTuple):
    line: int
    problem: str
    words: str
    tags: str


def apply_corrections(first: Corpus, second: Corpus, analyses: Mapping[int, Analysis]) -> Corpus:
    """Return `first` with the lemma and tag columns of `analyses`, which are by line index."""
    columns_by_tag = defaultdict[str, Counter[tuple[str, ...]]](Counter)
    for corpus in (first, second):
        for word in corpus.iter_words() if corpus.layout is first.layout else ():
            columns_by_tag[word.tag][tuple(word.columns[3:6])] += 1
    lines = list(first.lines)
    for word, other in zip(first.iter_words(), second.iter_words(), strict=True):
        if analysis := analyses.get(word.line):
            line = lines[word.line].rstrip("\r\n")
            columns = line.split("\t")
            columns[2] = columns[2] if analysis.lemma == word.lemma else analysis.lemma
            if analysis.tag != word.tag:
                proposed = (
                    other.columns[3:6] if (other.tag, other.layout) == (analysis.tag, word.layout) else None
                )
                most_frequent = [
                    tag_columns for tag_columns, _ in columns_by_tag[analysis.tag].most_common(1)
                ]
                columns[3:6] = (
                    proposed or next(iter(most_frequent), None) or _build_tag_columns(word, analysis.tag)
                )[: len(columns) - 3]
            lines[word.line] = "\t".join(columns) + lines[word.line][len(line) :]
    return Corpus(first.name, "".join(lines), first.layout)


def iter_tag_warnings(corpus: Corpus, tag_set: Collection[str]) -> Iterator[TagWarning]:
    for sentence in corpus.sentences:
        for word in sentence:
            if tag_set and word.tag not in tag_set:
                yield TagWarning(word.line + 1, "unknown tag", word.form, word.tag)
        for (word, (word_class, features)), (other, (next_word_class, next_features)) in pairwise(
            zip(sentence, map(_parse_morphology, sentence), strict=True)
        ):
            problem, names = _AGREEMENT_RULES.get((word_class, next_word_class), ("", []))
            if any(
                name in features and name in next_features and features[name].isdisjoint(next_features[name])
                for name in names
            ):
                yield TagWarning(
                    word.line + 1, problem, f"{word.form} {other.form}", f"{word.tag} {other.tag}"
                )


def _build_tag_columns(word: Word, tag: str) -> list[str]:
    """Return the columns for a `tag` that neither file has. The old tag's features are dropped."""
    if word.layout is TagLayout.FIFTH:
        keeps_pos = tag[0] == word.tag[0]
        return [word.pos if keeps_pos else tag[0] if word.pos == word.tag[0] else "_", tag, "_"]
    pos, _, features = tag.partition("|") if word.layout is TagLayout.FEATURES else (tag, "", "")
    return [pos, pos if word.columns[4] == word.columns[3] else "_", features or "_"]


def _parse_morphology(word: Word) -> tuple[str, dict[str, set[str]]]:
    for word_class, pattern in _MULTEXT_EAST.items():
        if match := pattern.match(word.tag):
            return word_class, {name: {value} for name, value in match.groupdict().items()}
    features = (feature.lower().partition("=") for feature in word.features.split("|"))
    # A value's first letter is the same in both notations.
    return _WORD_CLASSES.get(word.pos, ""), {
        name: {value[:1] for value in values.split(",")} for name, _, values in features
    }
