"""The Auth emulator's account files. While it runs, firebase-tools/accounts.cjs is their only writer."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eranos.backends.emulators.passwords import hash_plaintext_password
from eranos.errors import CommandError
from eranos.formats.output import open_atomic, sync_paths


def get_account_path(directory: Path, uid: str) -> Path:
    """Must equal `getAccountPath` in firebase-tools/accounts.cjs."""
    return directory / f"{hashlib.sha256(uid.encode()).hexdigest()}.json"


def write_account_files(directory: Path, accounts: Iterable[dict[str, Any]]) -> None:
    for account in accounts:
        with open_atomic(get_account_path(directory, account["localId"]), private=True, sync=True) as file:
            json.dump(hash_plaintext_password(account), file)
    sync_paths(directory)


def validate_account_files(directory: Path) -> None:
    for path in directory.glob("*.json"):
        try:
            json.loads(path.read_bytes())
        except ValueError:
            raise CommandError(
                f"The account file {path} is not valid JSON. Restore it from a copy, or delete it to "
                "start without that account."
            ) from None
