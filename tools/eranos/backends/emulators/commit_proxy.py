"""A gRPC server between Eranos's processes and the Firestore emulator, which journals every commit.

The function and the commands send their commits here, and their reads directly to the emulator. One commit
at a time is applied and appended to the journal, and only then acknowledged. A commit with no writes is a
barrier: it succeeds once everything that its sender can have read is on disk.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import grpc
from google.cloud.firestore_v1 import types
from google.cloud.firestore_v1.field_path import parse_field_path

from eranos.backends.emulators.journal import SegmentWriter, read_segment
from eranos.errors import CommandError
from eranos.project.directory import LocalAddresses
from eranos_server.storage.firestore import DISK_ERROR_STATUS

_CommitRequest, _CommitResponse = types.CommitRequest.pb(), types.CommitResponse.pb()
_SERVICE = "google.firestore.v1.Firestore"
_OPTIONS = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0), ("grpc.so_reuseport", 0)]
_OWNER = [("authorization", "Bearer owner")]
_TIMEOUT_SECONDS = 120
# After any other error, the emulator may or may not have applied the commit.
_REJECTION_CODES = {
    grpc.StatusCode.ABORTED,
    grpc.StatusCode.ALREADY_EXISTS,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.NOT_FOUND,
    grpc.StatusCode.PERMISSION_DENIED,
}


class CommitProxy:
    def __init__(self, local: LocalAddresses, directory: Path, segment_number: int) -> None:
        self.commit_count = 0
        """The commits replayed or journaled by this process."""
        self.user_deletion_count = 0
        """Those of them that delete a document of `users`."""
        self.is_journal_incomplete = False
        """The emulator may hold a commit that the journal lacks. Commits are refused until the next save."""
        self.storage_error: OSError | None = None
        """Why the last commit could not be stored."""
        self._address = urlsplit(local.commit_proxy).netloc
        self._directory = directory
        self._segment = SegmentWriter(directory, segment_number)
        self._lock = Lock()
        self._channel = grpc.insecure_channel(urlsplit(local.firestore).netloc, _OPTIONS)
        self._send_commit = self._channel.unary_unary(
            f"/{_SERVICE}/Commit", _CommitRequest.SerializeToString, _CommitResponse.FromString
        )
        handler = grpc.unary_unary_rpc_method_handler(
            self._handle_commit, _CommitRequest.FromString, _CommitResponse.SerializeToString
        )
        handlers = [grpc.method_handlers_generic_handler(_SERVICE, {"Commit": handler})]
        self._server = grpc.server(ThreadPoolExecutor(2), handlers, options=_OPTIONS)

    def replay_segment(self, path: Path) -> None:
        """Apply a segment's commits. Only the emulator's memory changes, so an interruption is harmless."""
        for payload in read_segment(path):
            request = _CommitRequest.FromString(payload)
            try:
                self._send_commit(request, metadata=_OWNER, timeout=_TIMEOUT_SECONDS)
            except grpc.RpcError as error:
                raise CommandError(
                    f"Could not replay {path}, which is unchanged: {error.details()}"
                ) from None
            self._count_commit(request)

    def start(self) -> None:
        try:
            self._server.add_insecure_port(self._address)
        except RuntimeError:
            raise CommandError(f"Could not listen on {self._address}. Run `eranos serve` again.") from None
        self._server.start()

    def rotate_segment(self) -> int:
        """Begin the next segment, and return its number. The emulator holds every earlier commit."""
        with self._lock:
            self._segment.close()
            self._segment = SegmentWriter(self._directory, self._segment.number + 1)
            return self._segment.number

    def wait_for_journal(self) -> bool:
        """Wait for the commit in progress. Return whether the journal holds every commit so far."""
        with self._lock:
            return not self.is_journal_incomplete

    def stop(self) -> None:
        """Accept no further commit, and wait for the one in progress."""
        self._server.stop(grace=None).wait()
        with self._lock:
            self._segment.close()

    def close(self) -> None:
        self._channel.close()
        self.stop()

    def _handle_commit(self, request: Any, context: grpc.ServicerContext) -> Any:
        with self._lock:
            if self.is_journal_incomplete:
                context.abort(DISK_ERROR_STATUS, "the journal is incomplete until the next save")
            if not request.writes or not context.is_active():
                return _CommitResponse()
            try:
                response = self._apply_and_append(request, context.invocation_metadata())
            except grpc.RpcError as error:
                context.abort(error.code(), error.details() or "")
            except OSError as error:
                self.storage_error = error
                context.abort(DISK_ERROR_STATUS, str(error.strerror))
            self.storage_error = None
            return response

    def _apply_and_append(self, request: Any, metadata: Any) -> Any:
        self._segment.reserve(request.ByteSize())
        authorization = [(name, value) for name, value in metadata if name == "authorization"]
        try:
            response = self._send_commit(request, metadata=authorization, timeout=_TIMEOUT_SECONDS)
            make_idempotent(request, response)
            self._segment.append(request.SerializeToString())
        except Exception as error:
            is_rejected = isinstance(error, grpc.RpcError) and error.code() in _REJECTION_CODES
            self.is_journal_incomplete = not is_rejected
            raise
        self._count_commit(request)
        return response

    def _count_commit(self, request: Any) -> None:
        self.commit_count += 1
        if any(write.delete.startswith(f"{request.database}/documents/users/") for write in request.writes):
            self.user_deletion_count += 1


def make_idempotent(request: Any, response: Any) -> None:
    """Remove the preconditions from `request`, and replace each increment with its result in `response`.

    A save is made while commits continue, so it may already hold the first records of its own segment.
    """
    for write, result in zip(request.writes, response.write_results, strict=True):
        write.ClearField("current_document")
        for transform, value in zip(write.update_transforms, result.transform_results, strict=True):
            *parent_names, name = parse_field_path(transform.field_path)
            fields = write.update.fields
            for parent_name in parent_names:
                fields = fields[parent_name].map_value.fields
            fields[name].CopyFrom(value)
            if write.HasField("update_mask"):
                write.update_mask.field_paths.append(transform.field_path)
        write.ClearField("update_transforms")
