"""Best-worst scaling: computing a score from -1 to 1 for each item."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csc_array
from scipy.sparse.csgraph import connected_components
lazy from scipy.optimize import minimize

from eranos.formats.bws_judgements import PADDING, IntArray, Judgements

FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]
ScoringMethod = Literal["counting", "model"]


_PRIOR_VARIANCE = 2.0


class CountingScorer:
    """(best - worst) / appearances: Orme (2009), as in Kiritchenko and Mohammad (2017)."""

    def __init__(self, judgements: Judgements) -> None:
        self._net = _to_matrix(judgements, [1, -1])
        self._appearances = _to_matrix(judgements, [1] * judgements.shown.shape[1])
        self._totals = self._net.sum(axis=1), self._appearances.sum(axis=1)

    def compute_scores(self) -> FloatArray:
        return divide_or_nan(*self._totals)

    def score_halves(self, in_first_half: BoolArray) -> tuple[FloatArray, FloatArray]:
        net, appearances = self._net @ in_first_half, self._appearances @ in_first_half
        return divide_or_nan(net, appearances), divide_or_nan(
            self._totals[0] - net, self._totals[1] - appearances
        )


class LogitScorer:
    """The best is a logit choice among all items, and the worst among the rest: Marley and Louviere (2005).

    Utilities have a normal prior. A score is the probability of beating an average item minus that of losing
    to it.
    """

    def __init__(self, judgements: Judgements) -> None:
        self._shown, self._count = judgements.shown, len(judgements.items)

    def compute_scores(self) -> FloatArray:
        return self._fit(self._shown)

    def score_halves(self, in_first_half: BoolArray) -> tuple[FloatArray, FloatArray]:
        return self._fit(self._shown[in_first_half]), self._fit(self._shown[~in_first_half])

    def _fit(self, rows: IntArray) -> FloatArray:
        # PADDING becomes item 0, whose choice probability is zero.
        shown = np.ascontiguousarray(rows.T - PADDING)

        def sum_by_item(positions: IntArray, weights: FloatArray | None = None) -> FloatArray:
            return np.asarray(np.bincount(positions.ravel(), weights, self._count + 1)[1:], dtype=np.float64)

        net, appearances = sum_by_item(shown[0]) - sum_by_item(shown[1]), sum_by_item(shown)
        # Preconditioning: in these units all utilities have similar curvature, which saves most iterations.
        unit = (appearances / len(shown) + 1 / _PRIOR_VARIANCE) ** -0.5

        def compute_loss(position: FloatArray) -> tuple[float, FloatArray]:
            utilities = position * unit
            high = np.append(0, np.exp(utilities)).take(shown)
            low = np.append(0, np.exp(-utilities)).take(shown[1:])
            highs, lows = high.sum(axis=0), low.sum(axis=0)
            high /= highs
            high[1:] -= low / lows
            value = np.log(highs * lows).sum() + (utilities * (utilities / (2 * _PRIOR_VARIANCE) - net)).sum()
            return value, (sum_by_item(shown, high.ravel()) - net + utilities / _PRIOR_VARIANCE) * unit

        options = {"gtol": 1e-4, "ftol": 0, "maxcor": 5}
        fitted = minimize(compute_loss, np.zeros(self._count), jac=True, method="L-BFGS-B", options=options)
        scores: FloatArray = np.where(appearances > 0, np.tanh(fitted.x * unit / 2), np.nan)
        return scores


SCORERS: dict[ScoringMethod, Callable[[Judgements], CountingScorer | LogitScorer]] = {
    "counting": CountingScorer,
    "model": LogitScorer,
}


def compute_scores(judgements: Judgements, method: ScoringMethod) -> FloatArray:
    return SCORERS[method](judgements).compute_scores()


def round_scores(scores: FloatArray) -> FloatArray:
    """Round to six decimals. Adding 0 turns -0.0 into 0.0."""
    return scores.round(6) + 0


def scale_scores(scores: FloatArray) -> FloatArray:
    """Map `scores` to 0 to 1. Rounding makes comparisons with a threshold exact."""
    return np.round((scores + 1) / 2, 6)


def divide_or_nan(numerator: IntArray | FloatArray, denominator: IntArray | FloatArray) -> FloatArray:
    """Return NaN where `denominator` is 0."""
    return np.asarray(
        np.divide(numerator, denominator, out=np.full(denominator.shape, np.nan), where=denominator > 0)
    )


def find_components(tuples: IntArray, text_count: int) -> IntArray:
    """Return the connected component of each text in the comparison graph of `tuples`."""
    ends = np.repeat(tuples[:, 0], tuples.shape[1]), tuples.ravel()
    graph = coo_array((np.ones(tuples.size, dtype=bool), ends), shape=(text_count, text_count))
    return np.asarray(connected_components(graph, directed=False)[1])


def _to_matrix(judgements: Judgements, weights: Sequence[int]) -> csc_array:
    """Return an items-by-judgements matrix, with the weight of each item's position."""
    shown = judgements.shown[:, : len(weights)]
    filled = shown != PADDING
    values = np.broadcast_to(np.array(weights, dtype=np.int32), shown.shape)[filled]
    starts = np.concatenate([[0], filled.sum(axis=1).cumsum()]).astype(np.int32)
    return csc_array((values, shown[filled].astype(np.int32), starts), (len(judgements.items), len(shown)))
