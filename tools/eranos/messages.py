"""Phrases that the messages of several commands share."""

from collections.abc import Mapping


def format_count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_counts(counts: Mapping[str, int]) -> str:
    """Return a list such as "train 1,200, dev 150"."""
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def describe_counts(counts: Mapping[str, int]) -> list[str]:
    """Return a sentence "Description: count." for each of `counts` that is not zero."""
    return [f"{description}: {count:,}." for description, count in counts.items() if count]
