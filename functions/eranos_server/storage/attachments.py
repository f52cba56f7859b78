"""Attachments, stored once under the hash of their content, in parts that each fit a document."""

from collections.abc import Iterable, Iterator
from itertools import batched
from threading import Lock

from cachetools import LRUCache, cached

from eranos_rules.errors import ApiError
from eranos_rules.hashing import hash_content
from eranos_rules.models.attachment import Attachment
from eranos_rules.models.item import Item
from eranos_server.storage.batch_writer import write_documents
from eranos_server.storage.documents import InvalidDocumentError
from eranos_server.storage.store import DocumentStore, read_documents

_PART_LENGTH = 240_000
"""In code points, each of which takes up to four bytes."""
_READ_BATCH_SIZE = 50
_CACHED_CHARACTERS = 8_000_000


def get_attachment_path(campaign_path: str, attachment_id: str, part: int = 0) -> str:
    return f"{campaign_path}/attachments/{attachment_id}" + (f"-{part}" if part else "")


def write_attachments(store: DocumentStore, campaign_path: str, attachments: Iterable[Attachment]) -> None:
    """Call this before writing an item that references one of `attachments`.

    Writing again repairs a damaged one.
    """

    def iter_parts() -> Iterator[tuple[str, dict[str, object]]]:
        for attachment in attachments:
            content, attachment_id = attachment.model_dump_json(), attachment.compute_id()
            starts = range(0, len(content), _PART_LENGTH)
            for part, start in enumerate(starts):
                data = {"parts": len(starts), "content": content[start : start + _PART_LENGTH]}
                yield get_attachment_path(campaign_path, attachment_id, part), data

    write_documents(store, iter_parts())


@cached(LRUCache(_CACHED_CHARACTERS, lambda attachment: len(attachment.text) + 1000), lock=Lock())
def read_attachment(store: DocumentStore, campaign_path: str, attachment_id: str) -> Attachment:
    ((_, result),) = read_attachments(store, campaign_path, [attachment_id])
    if isinstance(result, InvalidDocumentError):
        raise result
    return result


def read_item_attachment(store: DocumentStore, campaign_path: str, item: Item) -> Attachment:
    """Return the attachment of `item` that annotators see. Raise `not_found` if it has none."""
    for attachment_id in item.list_attachment_ids()[:1]:
        return read_attachment(store, campaign_path, attachment_id)
    raise ApiError("not_found", "This item has no attachment.")


def read_attachments(
    store: DocumentStore, campaign_path: str, attachment_ids: Iterable[str]
) -> Iterator[tuple[str, Attachment | InvalidDocumentError]]:
    """Yield each id with its attachment, or with the error if it is missing or was edited."""
    for ids in batched(attachment_ids, _READ_BATCH_SIZE, strict=False):
        heads = read_documents(store, *(get_attachment_path(campaign_path, key) for key in ids))
        for attachment_id, head in zip(ids, heads, strict=True):
            part_count = (head.data or {}).get("parts")
            part_numbers = range(1, min(part_count, 100) if isinstance(part_count, int) else 1)
            parts = [
                head,
                *read_documents(
                    store, *(get_attachment_path(campaign_path, attachment_id, n) for n in part_numbers)
                ),
            ]
            content = "".join(str((part.data or {}).get("content", "")) for part in parts)
            if hash_content(content, length=len(attachment_id)) == attachment_id:
                yield attachment_id, Attachment.model_validate_json(content)
            else:
                yield attachment_id, InvalidDocumentError(head.path, "it is missing, or has been edited")
