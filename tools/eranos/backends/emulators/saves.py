"""The directory `.eranos/saves`: the saves, the journal's segments and the account files.

A save is a numbered directory in the layout of `firebase emulators:export`. It gets its number, by a rename,
only once it is complete and on disk. firebase-tools' own export deletes the old copy first, so is not used.
"""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from eranos.backends.emulators.accounts import validate_account_files, write_account_files
from eranos.backends.emulators.journal import list_segments
from eranos.errors import CommandError
from eranos.formats.output import open_atomic, sync_paths

ACCOUNTS_DIRECTORY = "accounts"

_INDEX_FILE = "firebase-export-metadata.json"
_INDEX = {
    "version": "eranos",
    "firestore": {"path": "firestore", "metadata_file": "firestore/firestore.overall_export_metadata"},
}


def find_latest_save(directory: Path) -> Path | None:
    """Return the save to open.

    Reject a damaged one: the emulator might start empty, and that would be saved.
    """
    saves = list(list_saves(directory).values())
    if not saves:
        return None
    with suppress(OSError, ValueError, KeyError):
        if _measure_files(saves[-1]).items() >= _read_index(saves[-1])["sizes"].items():
            return saves[-1]
    alternative = (
        f"move it out of that directory to open the save before it, {saves[-2].name}"
        if len(saves) > 1
        else f"move {directory} away to start with no data"
    )
    raise CommandError(
        f"The last save, {saves[-1]}, has files that are missing or truncated. "
        f"Restore it from a copy, or {alternative}."
    )


def list_saves(directory: Path) -> dict[int, Path]:
    """Return the complete saves by number, in ascending order."""
    return dict(sorted((int(path.name), path) for path in directory.glob("*") if path.name.isdecimal()))


def prepare_saves(directory: Path) -> Path | None:
    """Create or upgrade `directory`, validate it, and return the save to open."""
    save = find_latest_save(directory)
    accounts_directory = directory / ACCOUNTS_DIRECTORY
    accounts_directory.mkdir(parents=True, exist_ok=True)
    sync_paths(directory, directory.parent)
    # A save of format 1 holds the accounts, with plaintext passwords.
    if save and "auth" in _read_index(save):
        accounts = json.loads((save / "auth/accounts.json").read_bytes()).get("users", [])
        write_account_files(accounts_directory, accounts)
    for path in list_saves(directory).values():
        _remove_accounts(path)
    shutil.rmtree(directory / "partial", ignore_errors=True)
    validate_account_files(accounts_directory)
    return save


def write_save(directory: Path, number: int, export_firestore: Callable[[Path], None]) -> None:
    partial = directory / "partial"
    try:
        partial.mkdir()
        export_firestore(partial)
        (partial / _INDEX_FILE).write_text(json.dumps(_INDEX | {"sizes": _measure_files(partial)}))
        sync_paths(*partial.rglob("*"), partial)
        partial.rename(directory / f"{number:06}")
        sync_paths(directory)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def prune_saves(directory: Path, keep_count: int) -> None:
    """Delete all but the last `keep_count` saves, and the segments that precede those."""
    saves = list_saves(directory)
    first_number = list(saves)[-keep_count:][0]
    for number, path in saves.items():
        if number < first_number:
            shutil.rmtree(path, ignore_errors=True)
    for number, path in list_segments(directory).items():
        if number < first_number:
            path.unlink()


def _remove_accounts(save: Path) -> None:
    if not (save / "auth").exists():
        return
    # An earlier save may be damaged, and is then never opened.
    with suppress(FileNotFoundError, ValueError, KeyError):
        sizes = {
            name: size for name, size in _read_index(save)["sizes"].items() if name.startswith("firestore/")
        }
        with open_atomic(save / _INDEX_FILE, sync=True) as file:
            json.dump(_INDEX | {"sizes": sizes}, file)
        sync_paths(save)
    shutil.rmtree(save / "auth")


def _read_index(save: Path) -> Any:
    return json.loads((save / _INDEX_FILE).read_bytes())


def _measure_files(save: Path) -> dict[str, int]:
    files = filter(Path.is_file, save.rglob("*"))
    return {file.relative_to(save).as_posix(): file.stat().st_size for file in files}
