"""The long form of the durability tests: twenty kills under load, and a file system that is really full.

The second part runs if ERANOS_SMALL_DISK names a directory on a small file system, which it fills.
"""

import errno
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.backends.crashes import run_full_disk_scenario, run_kill_scenario

MAX_DISK_BYTES = 200_000_000


@contextmanager
def fill_disk(served):
    filler = served.directory / "filler"
    try:
        with filler.open("wb", buffering=0) as file:
            for _ in range(MAX_DISK_BYTES // 4096):
                file.write(bytes(4096))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        yield
    else:
        raise ValueError(f"ERANOS_SMALL_DISK has more than {MAX_DISK_BYTES:,} bytes free.")
    finally:
        filler.unlink()


def run():
    measurements = {}
    if small_disk := os.environ.get("ERANOS_SMALL_DISK"):
        with tempfile.TemporaryDirectory(dir=small_disk) as directory:
            measurements["responses around a full disk"] = run_full_disk_scenario(Path(directory), fill_disk)
    with tempfile.TemporaryDirectory() as directory:
        measurements |= run_kill_scenario(Path(directory), kill_count=20, item_count=20_000)
    print(f"Nothing acknowledged was lost, and `check` is clean, after: {measurements}")
    return measurements
