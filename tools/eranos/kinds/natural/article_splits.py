"""Each article belongs to one split, so that no model is tested on its training data.

A question has a split before it has an article. The first question to get an article fixes the article's
split, and later questions move to that split.
"""

from collections.abc import Mapping, Sequence

from eranos_rules.hashing import hash_content
from eranos_rules.kinds.natural.item import RetrievedArticle
from eranos_rules.models.base import DocumentModel
from eranos_rules.models.item import Split
from eranos_server.storage.batch_writer import BatchWriter
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.documents import dump_document, parse_document
from eranos_server.storage.store import DocumentStore, WriteBatch


class ArticleSplit(DocumentModel):
    split: Split


def compute_article_key(article: RetrievedArticle) -> str:
    """Hash the title if there is one, so that all revisions of an article have the same key."""
    return hash_content(article.title or article.attachment)


def reserve_splits(
    store: DocumentStore, campaign: StoredCampaign, requested: Mapping[str, Split]
) -> dict[str, Split]:
    """Return each article key's stored split, first storing its split from `requested` if it has none."""

    def build_batch(batch: WriteBatch, keys: Sequence[str]) -> dict[str, Split]:
        splits = {}
        for document in store.get(*(f"{campaign.path}/splits/{key}" for key in keys)):
            if document.data is None:
                batch.put(document, dump_document(article := ArticleSplit(split=requested[document.id])))
            else:
                article = parse_document(ArticleSplit, document)
            splits[document.id] = article.split
        return splits

    results = BatchWriter(store, build_batch).write(requested)
    return {key: split for splits in results for key, split in splits.items()}
