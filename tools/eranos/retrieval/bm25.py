"""Okapi BM25 (Robertson and Zaragoza, 2009), with Lucene's inverse document frequency and parameters.

The questions are known beforehand, so only their terms are indexed. The texts are read once, and the index
waits on disk in batches: memory follows the number of questions, and not the size of the collection.
"""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile

import numpy as np
from more_itertools import constrained_batches
from numpy.typing import NDArray
from scipy.sparse import csr_array

from eranos.retrieval.terms import TEXT_BITS, Hashes, hash_terms

K1, B = 1.2, 0.75

MIN_SCORE = 0.15
"""The fraction of a question's maximum score below which a text does not match it."""

_MAX_POSTINGS = 50_000
"""A question uses its rarest terms, up to this many postings. The others cost most and discriminate least."""
_BATCH_CHARACTERS = 1_000_000
_BATCH_TEXTS = 500
_INDEX_IN_MEMORY = 20_000_000

Scores = NDArray[np.float32]


def find_best_texts(questions: Sequence[str], texts: Iterable[str]) -> list[int | None]:
    """Return for each question the index of the best text, or None below MIN_SCORE. The first wins a tie."""
    best, highest, first = np.full(len(questions), -1), np.full(len(questions), MIN_SCORE), 0
    for scores in _iter_scores(questions, texts):
        top = scores.max(axis=1)
        better = top > highest
        best[better], highest[better] = first + scores[better].argmax(axis=1), top[better]
        first += scores.shape[1]
    return [number if number >= 0 else None for number in best.tolist()]


def rank_texts(questions: Sequence[str], texts: Sequence[str], limit: int) -> list[list[int]]:
    """Return for each question the indexes of the best `limit` texts. Ties keep their order."""
    scores = np.hstack([np.empty((len(questions), 0), np.float32), *_iter_scores(questions, texts)])
    order: list[list[int]] = np.argsort(-scores, axis=1, kind="stable")[:, :limit].tolist()
    return order


def _iter_scores(questions: Sequence[str], texts: Iterable[str]) -> Iterator[Scores]:
    """Batch by batch, a row for each question and a column for each text. 1 is the highest possible."""
    hashes, question_indexes, _ = _count_terms(hash_terms(questions))
    vocabulary, terms = np.unique(hashes, return_inverse=True)
    frequencies = np.zeros(len(vocabulary), np.int64)
    batches = count = length = 0
    with SpooledTemporaryFile(_INDEX_IN_MEMORY) as index:
        for batch in constrained_batches(texts, _BATCH_CHARACTERS, _BATCH_TEXTS, strict=False):
            counts, lengths = _build_postings(vocabulary, batch)
            pickle.dump((counts, lengths), index, pickle.HIGHEST_PROTOCOL)
            frequencies += np.diff(counts.indptr)
            batches, count, length = batches + 1, count + len(batch), length + int(lengths.sum())
        weights = _compute_weights(len(questions), question_indexes, terms, frequencies, count)
        index.seek(0)
        for _batch in range(batches):
            counts, lengths = pickle.load(index)
            damping = (K1 * (1 - B + B * lengths * count / max(length, 1))).astype(np.float32)
            counts.data = counts.data / (counts.data + damping[counts.indices])
            yield (weights @ counts).toarray()


def _build_postings(vocabulary: Hashes, texts: Sequence[str]) -> tuple[csr_array, NDArray[np.float64]]:
    """How often each of the questions' terms is in each text, and how many terms each text has in all."""
    hashes, numbers, counts = _count_terms(hash_terms(texts))
    starts = np.searchsorted(hashes, vocabulary)
    sizes = np.searchsorted(hashes, vocabulary, side="right") - starts
    rows = np.concatenate([[0], np.cumsum(sizes)])
    selected = np.repeat(starts - rows[:-1], sizes) + np.arange(rows[-1])
    matrix = counts[selected].astype(np.float32), numbers[selected], rows.astype(np.int32)
    return csr_array(matrix, (len(vocabulary), len(texts))), np.bincount(numbers, counts, len(texts))


def _compute_weights(
    questions: int,
    question_indexes: NDArray[np.int32],
    terms: NDArray[np.intp],
    frequencies: NDArray[np.int64],
    texts: int,
) -> csr_array:
    """The share of each term in each question's score."""
    order = np.lexsort((frequencies[terms], question_indexes))
    question_indexes, terms = question_indexes[order], terms[order]
    matches = frequencies[terms]
    before = np.cumsum(matches) - matches
    kept = before - before[np.searchsorted(question_indexes, question_indexes)] < _MAX_POSTINGS
    question_indexes, terms, matches = question_indexes[kept], terms[kept], matches[kept]
    idf = np.log1p((texts - matches + 0.5) / (matches + 0.5))
    # Cap the weight of a term that no text has at that of a term that one text has.
    idf = np.minimum(idf, np.log1p(max(texts - 0.5, 0.5) / 1.5))
    shares = (idf / np.bincount(question_indexes, idf)[question_indexes]).astype(np.float32)
    return csr_array((shares, (question_indexes, terms.astype(np.int32))), (questions, len(frequencies)))


def _count_terms(term_hashes: Hashes) -> tuple[Hashes, NDArray[np.int32], NDArray[np.intp]]:
    """Return each distinct pair of a term and a text: the term's hash, the text's index, and the count."""
    is_first = np.ones(len(term_hashes), bool)
    is_first[1:] = term_hashes[1:] != term_hashes[:-1]
    firsts = np.flatnonzero(is_first)
    distinct = term_hashes[firsts]
    hashes = distinct >> TEXT_BITS
    return (
        hashes,
        (distinct - (hashes << TEXT_BITS)).astype(np.int32),
        np.diff(firsts, append=len(term_hashes)),
    )
