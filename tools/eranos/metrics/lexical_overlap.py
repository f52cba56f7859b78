"""The lexical overlap between a question and its passage."""


class PassageIndex:
    def __init__(self, words: list[str]) -> None:
        self._distinct = set(words)
        self._joined = f" {' '.join(words)} "

    def compute_overlap(self, question: set[str]) -> float:
        """Return the percentage of the words in `question` that occur in the passage."""
        return 100 * len(question & self._distinct) / len(question)

    def find_longest_run(self, question: list[str]) -> int:
        """Return the length of the longest word sequence that `question` and the passage share."""
        longest = run = 0
        for end, word in enumerate(question, 1):
            run = run + 1 if word in self._distinct else 0
            # Each word can extend the longest run by at most one.
            if run > longest and (
                not longest or f" {' '.join(question[end - longest - 1 : end])} " in self._joined
            ):
                longest += 1
        return longest
