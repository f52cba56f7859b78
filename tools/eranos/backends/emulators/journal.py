"""The journal's files: the Firestore commits made since a save, in commit order.

The segment `N.journal` holds commits made after save N began, and before any save with a higher number
began. A record is the length and CRC-32 of its payload, then the payload. Zero bytes follow the last one.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import BinaryIO

from eranos.errors import CommandError
from eranos.formats.output import sync_paths

_HEADER = struct.Struct("<II")
_PREALLOCATION_BYTES = 64 * 1024


def list_segments(directory: Path) -> dict[int, Path]:
    """Return the segments in `directory` by number, in ascending order."""
    paths = (path for path in directory.glob("*.journal") if path.stem.isdecimal())
    return dict(sorted((int(path.stem), path) for path in paths))


def read_segment(path: Path) -> Iterator[bytes]:
    """Yield each payload. An invalid last record was never acknowledged, and is skipped."""
    size = path.stat().st_size
    with path.open("rb") as file:
        while payload := _read_record(file, size):
            yield payload
        if _read_record(file, size):
            raise CommandError(
                f"The journal {path} has a corrupt record that is followed by valid ones. Restore it from a "
                "copy, or move it and all later journals away to start without their commits."
            )


def _read_record(file: BinaryIO, file_size: int) -> bytes | None:
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size:
        return None
    length, checksum = _HEADER.unpack(header)
    payload = file.read(min(length, file_size))
    return payload if zlib.crc32(payload) == checksum else None


class SegmentWriter:
    """Appends to a new segment, whose file is created at the first `reserve`. Not thread-safe."""

    def __init__(self, directory: Path, number: int) -> None:
        self.number = number
        self._path = directory / f"{number:06}.journal"
        self._file: FileIO | None = None
        self._offset = 0

    def reserve(self, payload_size: int) -> FileIO:
        """Allocate disk space for a record, so that a full disk raises OSError here and not in `append`."""
        if self._file is None:
            self._path.touch()
            sync_paths(self._path.parent)
            self._file = FileIO(self._path, "r+")
        missing = self._offset + _HEADER.size + payload_size - self._file.seek(0, os.SEEK_END)
        if missing > 0:
            _write_all(self._file, bytes(missing + _PREALLOCATION_BYTES))
        return self._file

    def append(self, payload: bytes) -> None:
        """Write a record and flush it to disk."""
        file = self.reserve(len(payload))
        file.seek(self._offset)
        _write_all(file, _HEADER.pack(len(payload), zlib.crc32(payload)) + payload)
        os.fsync(file.fileno())
        self._offset = file.tell()

    def close(self) -> None:
        if self._file:
            self._file.close()


def _write_all(file: FileIO, content: bytes) -> None:
    remaining = memoryview(content)
    while remaining:
        remaining = remaining[file.write(remaining) :]
