"""The annotator names in exports and reports."""

from functools import cache

from eranos_rules.hashing import hash_content


@cache
def get_annotator_code(campaign: str, pseudonym: str) -> str:
    """Return a stable public code, from which `pseudonym` cannot be recovered."""
    return f"annotator-{hash_content(campaign, pseudonym, length=8)}"
