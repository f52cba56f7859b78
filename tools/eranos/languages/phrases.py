"""Matching known phrases in a list of words."""

from collections.abc import Iterable, Iterator


class PhraseMatcher[LabelT]:
    """Matches labelled phrases of one or more words. If a phrase has two labels, the first applies."""

    def __init__(self, labelled: Iterable[tuple[list[str], LabelT]]) -> None:
        self.by_first_word: dict[str, list[tuple[list[str], LabelT]]] = {}
        for phrase, label in sorted(labelled, key=lambda entry: -len(entry[0])):
            if phrase:
                self.by_first_word.setdefault(phrase[0], []).append((phrase, label))

    def match_at(self, words: list[str], start: int) -> tuple[int, LabelT] | None:
        """Return the length and label of the longest phrase at index `start` of `words`."""
        for phrase, label in self.by_first_word.get(words[start], ()):
            if words[start : start + len(phrase)] == phrase:
                return len(phrase), label
        return None

    def iter_matches(self, words: list[str]) -> Iterator[tuple[int, LabelT]]:
        """Yield the end index and label of each non-overlapping phrase, from left to right."""
        end = 0
        for start, word in enumerate(words):
            if word in self.by_first_word and start >= end and (match := self.match_at(words, start)):
                end = start + match[0]
                yield end, match[1]
