"""Verdicts and review sampling, for the kinds that review questions."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, StringConstraints

from eranos_rules.errors import ApiError
from eranos_rules.hashing import hash_content
from eranos_rules.models.base import DocumentModel, normalize_console_value

Verdict = Literal["accepted", "corrected", "rejected"]
ReviewCause = Literal["disputed", "reported", "drawn"]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


def is_sampled(key: str, share: float, seed: int) -> bool:
    """Return whether `key` is in the deterministic random sample of size `share`."""
    return int(hash_content(str(seed), key, length=8), 16) / 16**8 < share


def validate_reason(verdict: Verdict | None, reason: str | None) -> None:
    if verdict == "rejected" and not reason:
        raise ApiError("reason_missing", "A rejection needs a reason, which its author will see.")


AdminVerdict = Literal["accepted", "rejected", "restored"]


class Reviewable(DocumentModel):
    """An annotation on which reviewers and admins give verdicts."""

    verdict: Annotated[Verdict | None, BeforeValidator(normalize_console_value)] = None
    """The effective verdict: the last review's, unless an admin has changed it."""
    reason: str | None = None
    was_unreviewed: bool | None = None
    """Whether it had no verdict when an admin rejected it. Restoring it then gives none."""

    def override_verdict(
        self, verdict: AdminVerdict | None, reason: str | None, reviewed_as: Verdict | None
    ) -> None:
        """Apply an admin's `verdict`. `reviewed_as` is the verdict of the last review."""
        if verdict == "rejected":
            validate_reason(verdict, reason)
            if self.verdict != "rejected":
                self.was_unreviewed = self.verdict is None or None
            self.verdict, self.reason = verdict, reason
            return
        if verdict == "restored" and self.verdict != "rejected":
            return
        if verdict is None or (verdict == "restored" and self.was_unreviewed):
            self.verdict = None
        else:
            # The reviewer's correction still applies, so the verdict stays `corrected`.
            self.verdict = "corrected" if reviewed_as == "corrected" else "accepted"
        self.reason, self.was_unreviewed = reason or None, None
