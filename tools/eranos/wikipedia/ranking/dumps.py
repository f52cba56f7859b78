"""Finding the dumps of one edition and one date in a directory."""

import re
from collections import defaultdict
from pathlib import Path

from eranos.errors import CommandError

TABLES = ("page", "pagelinks", "linktarget", "redirect")

_NAME = re.compile(rf"(?:(\w+)-(\d{{8}}|latest)-)?({'|'.join(TABLES)})\.sql(?:\.gz)?")

Dumps = dict[str, Path]
"""By table."""


def group_dumps(directory: Path) -> dict[tuple[str, str], Dumps]:
    """By database and date."""
    sets: dict[tuple[str, str], Dumps] = defaultdict(dict)
    for file in sorted(directory.iterdir()):
        if name := _NAME.fullmatch(file.name):
            sets[name[1] or "", name[2] or ""][name[3]] = file
    return sets


def find_dumps(directory: Path) -> Dumps:
    """Return the only set, or the newest complete one.

    A single incomplete set fails later, when it is read.
    """
    sets = group_dumps(directory)
    if not sets:
        raise CommandError(
            f"{directory} holds no dump named like elwiki-20260101-page.sql.gz. --language downloads them."
        )
    complete_keys = [key for key in sets if len(sets[key]) == len(TABLES)]
    if len(sets) == 1 or (complete_keys and len({database for database, _ in complete_keys}) == 1):
        return sets[max(complete_keys or sets)]
    names = ", ".join(file.name for dumps in sets.values() for file in dumps.values())
    raise CommandError(
        f"The dumps in {directory} must be of one edition and one date, and these are not: {names}."
    )


def require_dump(dumps: Dumps, table: str) -> Path:
    if table not in dumps:
        other = next(iter(dumps.values()))
        name = re.sub(r"[a-z]+(?=\.sql)", table, other.name)
        raise CommandError(f"{other.with_name(name)} is missing. --language downloads all four dumps.")
    return dumps[table]
