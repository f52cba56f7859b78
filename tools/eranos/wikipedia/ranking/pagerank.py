"""PageRank (Brin and Page, 1998)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, gmres

from eranos.wikipedia.ranking.links import Graph

Ranks = NDArray[np.float64]

DAMPING = 0.85

_TOLERANCE = 1e-10
"""On the summed change of one step. The summed error is then below 0.85 / 0.15 of it."""


def compute_pagerank(graph: Graph) -> Ranks:
    """The ranks sum to 1. An article without links spreads its rank over all."""
    count = len(graph.titles)
    starts = graph.starts.astype(np.int32 if len(graph.sources) < 2**31 else np.int64)
    links = csr_array((np.ones(len(graph.sources)), graph.sources, starts), shape=(count, count))
    shares = DAMPING / np.maximum(np.ones(count) @ links, 1)

    def apply_step(ranks: Ranks) -> Ranks:
        passed: Ranks = links @ (ranks * shares)
        passed += (ranks.sum() - passed.sum()) / count
        return passed

    # Repeating the step takes over 100 rounds on real links. Solving for its fixed point takes far fewer,
    # and the step then only has to confirm it.
    uniform = np.full(count, 1 / count)
    system = LinearOperator((count, count), lambda delta: delta - apply_step(delta), dtype=float)
    limit = _TOLERANCE / math.sqrt(count)
    ranks: Ranks = (
        uniform + gmres(system, apply_step(uniform) - uniform, rtol=0, atol=limit, restart=20, maxiter=5)[0]
    )
    while True:
        ranks, previous = apply_step(ranks), ranks
        if np.abs(ranks - previous).sum() < _TOLERANCE:
            return ranks / float(ranks.sum())


@dataclass
class RankResult:
    dumps: list[str]
    articles: int
    links: int
    written: int


def list_top_articles(graph: Graph, top: int) -> list[tuple[str, float, float]]:
    """Return the title, rank and its logarithm of the `top` articles. Ties are sorted by title."""
    ranks = compute_pagerank(graph)
    threshold = np.sort(ranks)[-min(top, len(ranks))]
    chosen = np.flatnonzero(ranks >= threshold)
    order = sorted(zip((-ranks[chosen]).tolist(), (graph.titles[n] for n in chosen.tolist()), strict=True))
    return [
        (title.decode(errors="replace").replace("_", " "), -rank, round(math.log10(-rank), 12))
        for rank, title in order[:top]
    ]
