"""The names of templates, categories and sections in each edition: see the two TOML files."""

import tomllib
from pathlib import Path

_FILE, _TEMPLATES = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("conventions.toml", "templates.toml")
)

CATEGORIES = frozenset(_FILE["categories"])
MARKS = frozenset(name for name in _FILE["marks"] if not name.endswith("*"))
MARK_PREFIXES = tuple(name[:-1] for name in _FILE["marks"] if name.endswith("*"))
WRAPPERS = frozenset(_FILE["wrappers"])
SIGNS: dict[str, str] = _FILE["signs"]
UNITS: dict[str, str | list[str]] = {symbol: symbol for symbol in _FILE["symbols"]} | _FILE["units"]
END_SECTIONS: dict[str, list[str]] = _FILE["end_sections"]
SELF_NAMED: dict[str, str] = _TEMPLATES.pop("self_named")
PATTERNS: dict[tuple[str, str], list[str]] = {
    (language, name): patterns
    for language, table in _TEMPLATES.items()
    for names, patterns in table.items()
    for name in names.split("|")
}
"""By edition, or "all", and template name."""


def is_citation_marker(name: str) -> bool:
    return name in MARKS or name.startswith(MARK_PREFIXES)
