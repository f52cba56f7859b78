import itertools
import math
from collections import Counter

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eranos.kinds.bws.design import design_tuples, extend_design


def count_pairs(tuples):
    return Counter(pair for row in tuples for pair in itertools.combinations(sorted(row), 2))


def is_connected(tuples, texts):
    graph = networkx.Graph(list(count_pairs(tuples)))
    return len(graph) == texts and networkx.is_connected(graph)


@pytest.fixture
def brief_search(monkeypatch):
    """No guarantee depends on the search budget."""
    monkeypatch.setattr("eranos.kinds.bws.design._SEARCH_BUDGET", 2000)


@pytest.mark.usefixtures("brief_search")
@given(st.integers(0, 12) | st.integers(0, 300), st.integers(2, 8), st.integers(2, 9), st.integers(0, 99))
def test_design_is_balanced_and_connected(extra_count, size, appearances, seed):
    texts = size + extra_count
    tuples = design_tuples(texts, size, appearances, seed)
    assert tuples.shape == (math.ceil(texts * appearances / size), size)
    assert all(len(set(row)) == size for row in tuples.tolist())
    by_position = np.array([np.bincount(column, minlength=texts) for column in tuples.T])
    assert set(by_position.sum(axis=0)) <= {appearances, appearances + 1}
    assert np.ptp(by_position, axis=0).max() <= 1
    assert is_connected(tuples.tolist(), texts)


@settings(max_examples=30)
@given(st.integers(20, 3000), st.integers(0, 99))
def test_no_pair_repeats_with_twenty_or_more_texts(texts, seed):
    assert max(count_pairs(design_tuples(texts, 4, 4, seed).tolist()).values()) == 1


@pytest.mark.parametrize("texts", [5, 7, 9, 11])
def test_pair_counts_are_minimal_with_few_texts(texts):
    pair_counts = count_pairs(design_tuples(texts, 4, 4, 0).tolist())
    assert max(pair_counts.values()) == math.ceil(pair_counts.total() / math.comb(texts, 2))


def test_design_is_determined_by_seed():
    assert (
        design_tuples(50, 4, 4, 1).tolist()
        == design_tuples(50, 4, 4, 1).tolist()
        != design_tuples(50, 4, 4, 2).tolist()
    )


@pytest.mark.usefixtures("brief_search")
@given(st.integers(0, 200), st.integers(1, 5) | st.integers(1, 200), st.integers(2, 6), st.integers(2, 6))
def test_extension_connects_new_texts_to_earlier_ones(extra_count, later, size, appearances):
    earlier = size + extra_count
    first = design_tuples(earlier, size, appearances, 0)
    second = extend_design(np.bincount(first.ravel()).tolist(), later, size, appearances, 0)
    tuples = [*first.tolist(), *second.tolist()]
    assert all(len(set(row)) == size for row in tuples)
    assert is_connected(tuples, earlier + later)
    shown = np.bincount(np.ravel(tuples))
    assert set(shown[earlier:]) <= {appearances, appearances + 1}
    assert np.ptp(shown) <= 1 or earlier < (appearances + 2) * size
