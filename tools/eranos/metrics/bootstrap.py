"""Cluster bootstrap confidence intervals for means."""

from collections.abc import Sequence

import numpy as np

RESAMPLE_COUNT = 1000


def compute_bootstrap_intervals(
    clusters: Sequence[Sequence[float]], seed: int
) -> list[tuple[float, float]] | None:
    """Return the 95% percentile interval of each mean, resampling whole `clusters` with replacement.

    A cluster is its observation count, followed by its sum for each measure. The order of clusters is
    irrelevant.
    """
    if len(clusters) < 2:
        return None
    table = np.array(sorted(map(tuple, clusters)), dtype=float)
    random, size = np.random.default_rng(seed), len(table)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLE_COUNT))
    # `@` would wake the BLAS threads for every resample.
    columns = table.T.copy()
    sums = np.array([np.einsum("ij,j", columns, weights.astype(float)) for weights in draws])
    lows, highs = np.percentile(sums[:, 1:] / sums[:, :1], [2.5, 97.5], axis=0)
    return list(zip(lows.tolist(), highs.tolist(), strict=True))
