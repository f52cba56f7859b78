"""Replacing an export's files atomically, in a directory that may contain other files."""

import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from eranos.errors import CommandError
from eranos.formats.output import EXPORT_MANIFEST_NAME, open_atomic, sync_paths
from eranos.formats.splits import SPLIT_SHARES

_WORK_DIRECTORY_NAME = ".eranos-export.partial"


class ExportDirectory:
    """An exporter's view of `path`. Files go to `staging_directory` until the export succeeds."""

    def __init__(self, path: Path) -> None:
        self.path, self.staging_directory = path, path / _WORK_DIRECTORY_NAME / "new"
        manifest_path = path / EXPORT_MANIFEST_NAME
        self._old_manifest = manifest_path.read_text("utf-8").splitlines() if manifest_path.exists() else []
        self._manifest = set(self._old_manifest)

    def replace(self, names: Collection[str], pattern: str = "") -> None:
        """Add `names` to the manifest, and remove the other files of earlier exports that match `pattern`.

        Raise CommandError if one of `names` exists and no export wrote it.
        """
        if conflicts := [
            name for name in names if name not in self._manifest and (self.path / name).exists()
        ]:
            raise CommandError(
                f"{self.path} has {' and '.join(conflicts[:3])}, which no export wrote. "
                "Nothing was replaced: specify another directory with --out."
            )
        self._manifest = {name for name in self._manifest if not re.fullmatch(pattern, name)}.union(names)

    def write_text(self, name: str, chunks: Iterable[str | bytes]) -> int:
        """Stage the file `name`, and return the number of `chunks`. Bytes must be UTF-8."""
        count = 0
        with open_atomic(self.staging_directory / name) as file:
            for count, chunk in enumerate(chunks, 1):  # noqa: B007
                file.buffer.write(chunk.encode() if isinstance(chunk, str) else chunk)
        return count

    def write_splits(
        self, suffix: str, chunks: Mapping[str, Iterable[str | bytes]], splits: Collection[str] = SPLIT_SHARES
    ) -> dict[str, str]:
        """Write SPLIT + `suffix` for each key of `chunks`, and return the file names by split.

        An earlier export's files for the other `splits` are removed.
        """
        names = {split: split + suffix for split in splits if split in chunks}
        self.replace(names.values(), f"({'|'.join(splits)}){re.escape(suffix)}")
        for split, name in names.items():
            self.write_text(name, chunks[split])
        return names

    def commit(self) -> None:
        """Move every old file out before any new one in, so that not even SIGKILL leaves a mix of the two."""
        self.write_text(EXPORT_MANIFEST_NAME, (f"{name}\n" for name in sorted(self._manifest)))
        path, staging_directory = self.path, self.staging_directory
        staged_paths = sorted(filter(Path.is_file, staging_directory.rglob("*")))
        sync_paths(*staged_paths)
        new_names = {file.relative_to(staging_directory).as_posix() for file in staged_paths}
        new_names.remove(EXPORT_MANIFEST_NAME)
        old_names = [*sorted(new_names | {*self._old_manifest} - self._manifest), EXPORT_MANIFEST_NAME]
        old_directory = staging_directory.with_name("old")
        moves = [(path / name, old_directory / name) for name in old_names if (path / name).is_file()]
        moves += [
            (staging_directory / name, path / name) for name in [EXPORT_MANIFEST_NAME, *sorted(new_names)]
        ]
        completed_moves = []
        try:
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                completed_moves.append((source, target))
                source.rename(target)
        except BaseException:
            for source, target in reversed(completed_moves):
                if not source.exists():
                    target.rename(source)
            raise


@contextmanager
def open_export_directory(path: Path) -> Iterator[ExportDirectory]:
    """Move the staged files into `path` when the block succeeds. On any error, leave `path` unchanged."""
    directory, is_new = ExportDirectory(path), not path.exists()
    shutil.rmtree(path / _WORK_DIRECTORY_NAME, ignore_errors=True)
    try:
        directory.staging_directory.mkdir(parents=True)
        yield directory
        directory.commit()
    finally:
        shutil.rmtree(path / _WORK_DIRECTORY_NAME, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                path.rmdir()
