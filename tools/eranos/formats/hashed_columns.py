"""Columns of millions of cells, encoded as integers.

A string object for each cell would dominate the time.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.intp]

EMPTY = -1

_SEPARATOR = "\udfff"
"""A lone surrogate, which cannot occur in decoded text."""


class HashedColumn:
    """A column stored as the 64-bit hashes of its cells, and their text joined in blocks."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.hashes: list[IntArray] = []
        self._blocks: list[str] = []
        self.extend(cells)

    def __len__(self) -> int:
        return sum(map(len, self.hashes))

    def extend(self, cells: Sequence[str]) -> None:
        self.hashes.append(np.fromiter(map(hash, cells), np.intp, len(cells)))
        self._blocks.append(_SEPARATOR.join(cells))

    def iter_cells(self, rows: IntArray) -> Iterator[str]:
        """Yield the cells at the sorted indices `rows`."""
        ends = np.cumsum([len(block) for block in self.hashes])
        for end, block, block_rows in zip(
            ends, self._blocks, np.split(rows, rows.searchsorted(ends)), strict=False
        ):
            if len(block_rows):
                yield from map(block.split(_SEPARATOR).__getitem__, (block_rows - end).tolist())


def factorize_columns(columns: Sequence[HashedColumn]) -> tuple[IntArray, list[str]]:
    """Return an integer code for each row and column, and the text of each code.

    Codes are in order of first occurrence, and an empty cell is EMPTY. Sorting the hashes is several times as
    fast as a dictionary that exceeds the CPU cache.
    """
    row_count = len(columns[0])
    hashes = np.concatenate([[hash("")], *(block for column in columns for block in column.hashes)])
    distinct, inverse = np.unique(hashes, return_inverse=True)
    first_indices = np.full(len(distinct), len(hashes))
    np.minimum.at(first_indices, inverse, np.arange(len(hashes)))
    order = first_indices.argsort()
    column_indices, row_indices = np.divmod(first_indices[order[1:]] - 1, row_count)
    texts = [
        text
        for index, column in enumerate(columns)
        for text in column.iter_cells(row_indices[column_indices == index])
    ]
    return (order.argsort() + EMPTY)[inverse[1:]].reshape(-1, row_count).T, texts


def drop_unused_codes(codes: NDArray[np.intp], texts: list[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Renumber `codes`, so that each of the returned texts occurs."""
    is_used = np.bincount(codes.ravel() - EMPTY, minlength=len(texts) + 1)[1:] > 0
    if is_used.all():
        return codes, texts
    return np.append(is_used.cumsum() - 1, EMPTY)[codes], list(compress(texts, is_used))
