"""Designing the tuples. A design has a row for each tuple, and identifies texts by index."""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from eranos.formats.hashed_columns import IntArray
from eranos.metrics.bws_scores import find_components

_SHUFFLE_ROUNDS = 3
_SEARCH_BUDGET = 400_000
"""The number of pairs to evaluate. It bounds the search if some pairs must repeat."""


def design_tuples(text_count: int, size: int, appearances: int, seed: int) -> IntArray:
    """Return a balanced, connected design. It requires `text_count` >= `size` and `appearances` >= 2.

    The initial design has each text equally often in each position; the lowest indices pad the last tuple.
    Later steps only swap texts within a position and never repeat one in a tuple, which preserves the
    balance.
    """
    generator = np.random.default_rng(seed)
    tuples = _build_cyclic_design(text_count, size, appearances)
    for position in list(range(size)) * _SHUFFLE_ROUNDS:
        _shuffle_position(tuples, position, generator)
    _reduce_repeated_pairs(tuples, text_count, random.Random(seed))
    _connect_components(tuples, text_count, generator)
    return tuples


def extend_design(
    earlier_appearances: Sequence[int], text_count: int, size: int, appearances: int, seed: int
) -> IntArray:
    """Return tuples for `text_count` new texts, whose indices follow those of the earlier texts.

    `earlier_appearances` has a count for each earlier text. About one position in each tuple goes to an
    earlier text, the least shown first.
    """
    earlier_count = len(earlier_appearances)
    if not earlier_count:
        return design_tuples(text_count, size, appearances, seed)
    least_shown = list(earlier_appearances).count(min(earlier_appearances))
    placeholder_count = max(
        1, size - text_count, min(text_count // (size - 1), (least_shown - size) // appearances)
    )
    tuples = design_tuples(placeholder_count + text_count, size, appearances, seed)
    earlier_order = np.lexsort(
        (np.random.default_rng(seed).permutation(earlier_count), np.array(earlier_appearances))
    )
    is_placeholder = tuples < placeholder_count
    tuples += earlier_count - placeholder_count
    tuples[is_placeholder] = np.resize(earlier_order, np.count_nonzero(is_placeholder))
    return tuples


def _build_cyclic_design(text_count: int, size: int, appearances: int) -> IntArray:
    rows = np.arange(math.ceil(text_count * appearances / size))[:, None]
    # Rotate by one position after each cycle, so that the rows do not repeat.
    rotations = rows // (text_count // math.gcd(text_count, size))
    return (rows * size + (np.arange(size) + rotations) % size) % text_count


def _shuffle_position(tuples: IntArray, position: int, generator: np.random.Generator) -> None:
    rows, other_rows = generator.permutation(len(tuples))[: len(tuples) // 2 * 2].reshape(2, -1)
    text, other_text = tuples[rows, position], tuples[other_rows, position]
    can_swap = ~((tuples[other_rows] == text[:, None]) | (tuples[rows] == other_text[:, None])).any(axis=1)
    tuples[rows[can_swap], position], tuples[other_rows[can_swap], position] = (
        other_text[can_swap],
        text[can_swap],
    )


def _reduce_repeated_pairs(tuples: IntArray, text_count: int, generator: random.Random) -> None:
    """Apply swaps that do not increase the sum of squared pair counts."""
    count, size = tuples.shape
    left, right = (np.sort(tuples)[:, side] for side in np.triu_indices(size, 1))
    pairs, inverse, counts = np.unique(left * text_count + right, return_inverse=True, return_counts=True)
    # With few texts, some pairs must repeat.
    max_pair_count = math.ceil(left.size / math.comb(text_count, 2))
    candidates = np.flatnonzero((counts[inverse.reshape(left.shape)] > max_pair_count).any(axis=1)).tolist()
    pair_counts = defaultdict(int, zip(pairs.tolist(), counts.tolist(), strict=True))

    def list_pairs(text: int, row: list[int]) -> list[int]:
        return [min(text, other) * text_count + max(text, other) for other in row if other != text]

    def find_repeated_positions(row: list[int]) -> list[int]:
        return [
            n
            for n, text in enumerate(row)
            if any(pair_counts[pair] > max_pair_count for pair in list_pairs(text, row))
        ]

    for _ in range(_SEARCH_BUDGET // size**2 + 3 * len(candidates)):
        if not candidates:
            break
        index, other = generator.randrange(len(candidates)), generator.randrange(count)
        current_row, other_row = tuples[candidates[index]].tolist(), tuples[other].tolist()
        if not (positions := find_repeated_positions(current_row)):
            candidates[index] = candidates[-1]
            candidates.pop()
            continue
        position = generator.choice(positions)
        outgoing, incoming = current_row[position], other_row[position]
        if outgoing in other_row or incoming in current_row:
            continue
        removed_pairs = itertools.chain(list_pairs(outgoing, current_row), list_pairs(incoming, other_row))
        current_row[position], other_row[position] = incoming, outgoing
        deltas = Counter(list_pairs(incoming, current_row) + list_pairs(outgoing, other_row))
        deltas.subtract(removed_pairs)
        if sum(delta * (2 * pair_counts[pair] + delta) for pair, delta in deltas.items()) <= 0:
            for pair, delta in deltas.items():
                pair_counts[pair] += delta
            tuples[candidates[index]], tuples[other] = current_row, other_row
            candidates += [other] if find_repeated_positions(other_row) else []


def _connect_components(tuples: IntArray, text_count: int, generator: np.random.Generator) -> None:
    """Rotate one text among the connected components until there is one. This creates only new pairs."""
    while (components := find_components(tuples, text_count)).any():
        order = generator.permutation(len(tuples))
        rows = order[np.unique(components[tuples[order, 0]], return_index=True)[1]]
        position = generator.integers(tuples.shape[1])
        tuples[rows, position] = np.roll(tuples[rows, position], 1)
