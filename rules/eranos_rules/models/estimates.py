"""The fitted model of a campaign's annotators, and the schedule for refitting it."""

from eranos_rules.models.base import DocumentModel

REFRESH_CHECK_INTERVAL = 10
"""A submission checks whether a refresh is due once in this many responses of an annotator."""

_MIN_NEW_RESPONSES, _GROWTH_FACTOR = 50, 1.25


class Estimates(DocumentModel):
    responses: int = 0
    """The campaign's response count when the model was fitted."""
    content: str = ""
    """The JSON that `Stage.fit_model` returned."""


def is_refresh_due(response_count: int, fitted_count: int) -> bool:
    """A refresh reads every training item.

    Geometric spacing keeps the total cost linear in `response_count`.
    """
    return response_count >= max(fitted_count + _MIN_NEW_RESPONSES, fitted_count * _GROWTH_FACTOR)
