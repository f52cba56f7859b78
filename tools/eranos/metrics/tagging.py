"""Scoring a tagger's lemmas, parts of speech and full tags."""

from dataclasses import dataclass

from eranos.formats.conll import Corpus, unify_layouts


@dataclass
class TaggingScores:
    """Accuracies in percent, and the number of tokens."""

    lemma: float
    pos: float
    tag: float
    tokens: int


def score_tags(gold: Corpus, predicted: Corpus) -> TaggingScores:
    gold, predicted = unify_layouts(gold, predicted)
    gold.validate_same_tokens(predicted)
    pairs = list(zip(gold.iter_words(), predicted.iter_words(), strict=True))
    lemma, pos, tag = (
        100 * sum(getattr(expected, name) == getattr(actual, name) for expected, actual in pairs) / len(pairs)
        for name in ("lemma", "pos", "tag")
    )
    return TaggingScores(lemma, pos, tag, len(pairs))
