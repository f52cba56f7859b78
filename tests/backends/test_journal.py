"""The journal's file format, and the commit proxy under injected faults."""

import errno
import os
import socket
from contextlib import closing
from unittest.mock import patch

import pytest

from eranos.backends.connection import open_store
from eranos.backends.emulators.commit_proxy import CommitProxy
from eranos.backends.emulators.journal import SegmentWriter, list_segments, read_segment
from eranos.errors import CommandError
from eranos.project.directory import LocalAddresses, Project
from eranos_rules.errors import ApiError

PAYLOADS = [b"first", b"second", b"third"]


@pytest.fixture
def segment(tmp_path):
    with closing(SegmentWriter(tmp_path, 1)) as writer:
        for payload in PAYLOADS:
            writer.append(payload)
    return list_segments(tmp_path)[1]


@pytest.mark.parametrize("padding", [b"", bytes(100)])
def test_torn_last_record_is_skipped(segment, padding):
    content = segment.read_bytes().rstrip(b"\0")
    assert list(read_segment(segment)) == PAYLOADS
    for length in range(content.index(b"second") + len(b"second"), len(content)):
        segment.write_bytes(content[:length] + padding)
        assert list(read_segment(segment)) == PAYLOADS[:2]


def test_corrupt_record_before_valid_ones_is_refused(segment):
    segment.write_bytes(segment.read_bytes().replace(b"second", b"secund"))
    with pytest.raises(CommandError):
        list(read_segment(segment))


def test_commit_in_memory_but_not_in_the_journal_blocks_every_acknowledgement(served, tmp_path):
    project = Project(served.directory)
    local = LocalAddresses.model_validate_json(project.local_file.read_bytes())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        local.commit_proxy = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with (
        closing(CommitProxy(local, tmp_path, 1)) as proxy,
        patch.dict(os.environ),
        open_store(project, local=local) as database,
    ):
        proxy.start()
        batch = database.create_batch()
        batch.overwrite("notes/unjournaled", {"text": "a"})
        with (
            patch.object(SegmentWriter, "append", side_effect=OSError(errno.EIO, "injected")),
            pytest.raises(ApiError),
        ):
            database.commit(batch)
        assert served.console.get("notes/unjournaled") == {"text": "a"}
        served.console.delete("notes/unjournaled")
        # A request that finds its own earlier work commits an empty batch.
        for later_batch in (database.create_batch(), batch):
            with pytest.raises(ApiError) as raised:
                database.commit(later_batch)
            assert raised.value.code == "busy"
