"""Human performance on SQuAD: an additional answer is scored as a prediction against the other answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import Literal

from eranos.languages import Language
from eranos.metrics.bootstrap import compute_bootstrap_intervals
from eranos.metrics.squad import CORRECT, AnswerNormalizer, AnswerScore, compute_best_score
from eranos_rules.kinds.qa.item import Question, QuestionWording

MIN_CLUSTERS = 30
"""With fewer clusters, a bootstrap interval is too narrow."""

_Row = Sequence[float]
"""Question count; the first answer's exact match and F1; their means; unanswerable count."""


ALL = "all"

UNSPLIT = "unsplit"

SPLITS = ("train", "dev", "test", UNSPLIT)


@dataclass(frozen=True)
class AnswerAgreement:
    exact: float
    f1: float
    exact_interval: tuple[float, float] | None
    f1_interval: tuple[float, float] | None


@dataclass(frozen=True)
class HumanPerformance(AnswerAgreement):
    """The inherited scores are those of each question's first additional answer."""

    each_in_turn: AnswerAgreement
    questions: int
    unanswerable: int
    resampled: Literal["articles", "passages"]
    clusters: int


class HumanPerformanceScorer:
    def __init__(self, language: Language) -> None:
        self._tokenize = AnswerNormalizer(language).tokenize
        self._rows: defaultdict[tuple[str, str, int], list[_Row]] = defaultdict(list)

    def add(self, question: Question, passage: tuple[str, str, int]) -> None:
        """`passage` is the split, the title and the hash of the text."""
        original = question.original if question.reviews else question
        scores = self._score_spans(original)
        first = scores[0] if scores else None
        if votes := original.flags and sum(flag.flag == "no_answer" for flag in original.flags):
            scores += [
                compute_best_score([], [self._tokenize(answer.text) for answer in original.answers])
            ] * votes
            # Spans and votes have no common order, and preferring a span would inflate the score.
            first = None
        if scores:
            mean = [sum(measure) / len(scores) for measure in zip(*scores, strict=True)]
            self._rows[passage].append((1, *(first or mean), *mean, bool(original.is_impossible)))

    def _score_spans(self, wording: QuestionWording) -> list[AnswerScore]:
        if wording.is_impossible:
            return [compute_best_score(self._tokenize(span.text), []) for span in wording.additional_answers]
        texts = [answer.text for answer in wording.answers]
        if len(set(texts)) < 2:
            return [CORRECT] * (len(texts) - 1)
        tokens = {text: self._tokenize(text) for text in set(texts)}
        golds = [tokens[text] for text in texts]
        return [
            compute_best_score(golds[index], golds[:index] + golds[index + 1 :])
            for index in range(1, len(golds))
        ]

    def compute_by_split(self, seed: int) -> dict[str, HumanPerformance]:
        totals = {passage: _sum_columns(rows) for passage, rows in self._rows.items()}
        by_split = {
            split: _compute_performance(passages, seed)
            for split in SPLITS
            if (passages := [(passage[1], total) for passage, total in totals.items() if passage[0] == split])
        }
        if len(by_split) > 1:
            return by_split | {
                ALL: _compute_performance([(key[1], total) for key, total in totals.items()], seed)
            }
        return by_split and by_split | {ALL: next(iter(by_split.values()))}


def _sum_columns(rows: Sequence[_Row]) -> list[float]:
    # fsum is exact, so the result does not depend on the order of the paragraphs.
    return [*map(fsum, zip(*rows, strict=True))]


def _compute_performance(passages: Sequence[tuple[str, _Row]], seed: int) -> HumanPerformance:
    """Resample articles or passages: their questions share a topic or annotators, so are not independent."""
    articles = defaultdict(list)
    for title, total in passages:
        articles[title].append(total)
    by_article = len(articles) >= MIN_CLUSTERS and "" not in articles
    clusters = [*map(_sum_columns, articles.values())] if by_article else [total for _, total in passages]
    questions, *sums, unanswerable = _sum_columns(clusters)
    exact, f1, mean_exact, mean_f1 = (100 * total / questions for total in sums)
    intervals = compute_bootstrap_intervals([cluster[:-1] for cluster in clusters], seed)
    bounds = [(100 * low, 100 * high) for low, high in intervals] if intervals else [None] * 4
    return HumanPerformance(
        exact,
        f1,
        bounds[0],
        bounds[1],
        each_in_turn=AnswerAgreement(mean_exact, mean_f1, bounds[2], bounds[3]),
        questions=int(questions),
        unanswerable=int(unanswerable),
        resampled="articles" if by_article else "passages",
        clusters=len(clusters),
    )
