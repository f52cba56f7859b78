"""Classifying a question by its interrogative word."""

from collections.abc import Sequence

from eranos.languages import Interrogative, Language
from eranos.languages.phrases import PhraseMatcher
from eranos.languages.words import split_words

_SECOND_WORD_PREFIX = "^* "


class QuestionClassifier:
    """In a language's file, `^is` matches only a clause's first word, and `^* li` only its second."""

    def __init__(self, language: Language) -> None:
        phrases_with_labels = [
            (phrase, label)
            for label, phrases in (language.vocabulary.interrogatives or {}).items()
            for phrase in phrases
        ]
        self._anywhere = PhraseMatcher(
            (split_words(phrase), label)
            for phrase, label in phrases_with_labels
            if not phrase.startswith("^")
        )
        self._first = PhraseMatcher(
            (split_words(phrase), label)
            for phrase, label in phrases_with_labels
            if not phrase.startswith(_SECOND_WORD_PREFIX)
        )
        self._second = PhraseMatcher(
            (split_words(phrase), label)
            for phrase, label in phrases_with_labels
            if not _is_first_only(phrase)
        )
        self.words = {word for word in self._anywhere.by_first_word if self._anywhere.match_at([word], 0)}
        """The interrogatives that are a single word."""

    def classify(self, question: str, question_words: list[str]) -> Interrogative | None:
        """Return the interrogative that opens `question` or its last clause, or else its last one."""
        opening = self._match_opening(question_words)
        # "When he died, who ruled?" opens with a conjunction, and "Is it known as what?" is not yes/no.
        if opening not in (None, "when", "where", "yes_no"):
            return opening
        _, comma, last_clause = question.rpartition(", ")
        last_opening = self._match_opening(split_words(last_clause)) if comma else None
        if last_opening and not (opening and last_opening == "yes_no"):
            return last_opening
        if opening in ("when", "where"):
            return opening
        matches = list(self._anywhere.iter_matches(question_words))
        if matches and (not opening or matches[-1][0] == len(question_words)):
            return matches[-1][1]
        return opening

    def _match_opening(self, clause: list[str]) -> Interrogative | None:
        match = self._first.match_at(clause, 0) if clause else None
        if not match and len(clause) > 1:
            match = self._second.match_at(clause, 1)
        return match[1] if match else None


def _is_first_only(phrase: str) -> bool:
    return phrase.startswith("^") and not phrase.startswith(_SECOND_WORD_PREFIX)


def detect_language(questions: Sequence[str], candidates: Sequence[Language]) -> Language | None:
    """Return the candidate whose interrogatives occur in the most `questions`, if in over half of them."""
    question_words = [split_words(question) for question in questions]

    def count_matches(language: Language) -> int:
        interrogatives = QuestionClassifier(language).words
        return sum(not interrogatives.isdisjoint(question) for question in question_words)

    best = max(candidates, key=count_matches)
    return best if 2 * count_matches(best) > len(question_words) else None
