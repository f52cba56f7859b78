"""Recovering the Firestore emulator's documents at start, and deciding when to save them."""

import hashlib
import re
from pathlib import Path
from typing import Any

import httpx

from eranos.backends.emulators.commit_proxy import CommitProxy
from eranos.backends.emulators.emulators import PROJECT_ID, Emulators
from eranos.backends.emulators.journal import list_segments
from eranos.backends.emulators.saves import list_saves, prune_saves, write_save

_DATABASE = f"projects/{PROJECT_ID}/databases/(default)"
_TIMEOUT_SECONDS = 600


class Persistence:
    def __init__(self, directory: Path, emulators: Emulators) -> None:
        self._directory = directory
        self._emulators = emulators
        last_number = max([0, *list_saves(directory), *list_segments(directory)])
        self.proxy = CommitProxy(emulators.local, directory, last_number + 1)
        self._saved_commit_count = 0
        self._saved_deletion_count = 0
        self._saved_fingerprint: bytes | None = None

    def recover_documents(self) -> None:
        """Replay the journal onto the save that the emulator has loaded, then accept commits."""
        save_number = max(list_saves(self._directory), default=0)
        for number, path in list_segments(self._directory).items():
            if number >= save_number:
                self.proxy.replay_segment(path)
        self._delete_refresh_requests()
        self.proxy.start()

    def record_baseline(self) -> None:
        """If no commit has changed the loaded save, note its fingerprint, so that it is not saved again."""
        if not self.proxy.commit_count:
            self._saved_fingerprint = self._compute_fingerprint()

    @property
    def is_save_urgent(self) -> bool:
        return self.proxy.is_journal_incomplete or self.proxy.user_deletion_count > self._saved_deletion_count

    def save_if_changed(self) -> None:
        if self.is_save_urgent or self.proxy.commit_count > self._saved_commit_count:
            self.save_documents()
        # An edit over REST or in the Emulator UI bypasses the proxy.
        elif (fingerprint := self._compute_fingerprint()) != self._saved_fingerprint:
            self.save_documents()
            self._saved_fingerprint = fingerprint

    def save_documents(self) -> None:
        # Read before the rotation, so that a concurrent commit leads to another save.
        commit_count, deletion_count = self.proxy.commit_count, self.proxy.user_deletion_count
        was_journal_incomplete = self.proxy.is_journal_incomplete

        def export_firestore(directory: Path) -> None:
            body = {"database": _DATABASE, "export_directory": str(directory), "export_name": "firestore"}
            self._post(f"emulator/v1/projects/{PROJECT_ID}:export", body)
            # Replaying earlier records onto this export would undo part of a commit that the journal lacks.
            if not self.proxy.wait_for_journal() and not was_journal_incomplete:
                raise OSError("a commit during the save could not be journaled")

        write_save(self._directory, self.proxy.rotate_segment(), export_firestore)
        if was_journal_incomplete:
            self.proxy.is_journal_incomplete = False
        # Earlier saves and segments hold an erased user's data.
        prune_saves(self._directory, keep_count=1 if deletion_count > self._saved_deletion_count else 2)
        self._saved_commit_count, self._saved_deletion_count = commit_count, deletion_count

    def close(self) -> None:
        self.proxy.close()

    def _delete_refresh_requests(self) -> None:
        """The function that was to delete these has ended. Each would block its campaign's next refresh."""
        results = self._list_documents({"collectionId": "refreshes"}).json()
        if writes := [{"delete": result["document"]["name"]} for result in results if "document" in result]:
            self._post(f"v1/{_DATABASE}/documents:commit", {"writes": writes})

    def _compute_fingerprint(self) -> bytes:
        """Hash every document's update time. Any write or deletion changes the result."""
        content = self._list_documents({"allDescendants": True}).content
        return hashlib.sha256(b"".join(re.findall(rb'"updateTime":\s*"[^"]*"', content))).digest()

    def _list_documents(self, selector: dict[str, Any]) -> httpx.Response:
        query = {"from": [selector], "select": {"fields": [{"fieldPath": "__name__"}]}}
        return self._post(f"v1/{_DATABASE}/documents:runQuery", {"structuredQuery": query})

    def _post(self, path: str, body: object) -> httpx.Response:
        url = f"{self._emulators.local.firestore}/{path}"
        return self._emulators.http.post(url, json=body, timeout=_TIMEOUT_SECONDS).raise_for_status()
