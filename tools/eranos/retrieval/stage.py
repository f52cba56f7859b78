"""The `retrieve` stage: assigning an article to each waiting question. An interrupted run can be repeated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from eranos.formats.options import ReadOptions
from eranos.kinds.natural.article_splits import compute_article_key, reserve_splits
from eranos.kinds.natural.articles import Article, ArticleCollection, iter_article_rows, open_collection
from eranos.progress import track_progress
from eranos.retrieval.bm25 import find_best_texts
from eranos.retrieval.paragraphs import build_retrieved_articles
from eranos_rules.kinds.natural.ask import RetrieveStage
from eranos_rules.kinds.natural.item import NaturalItem, RetrievedArticle
from eranos_rules.models.attachment import Attachment
from eranos_rules.models.item import Item
from eranos_server.services.bulk_updates import edit_items
from eranos_server.services.statistics import update_stats
from eranos_server.storage.attachments import write_attachments
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.documents import parse_documents
from eranos_server.storage.store import DocumentStore

Questions = dict[str, NaturalItem]
"""By their items' ids."""
Match = tuple[Article | None, list[str]]
"""An article, or None, and the ids of the items that it matches."""


@dataclass
class RetrieveResult:
    questions: int
    found: int
    no_article: int
    articles: int
    moved: int
    """The questions that moved to the split of their article."""


def retrieve_from_collection(
    store: DocumentStore, campaign: StoredCampaign, paths: Sequence[Path], options: ReadOptions
) -> RetrieveResult:
    questions = _read_waiting_questions(store, campaign)
    with open_collection() as articles:
        for path in paths if questions else ():
            for row in iter_article_rows(path, options, campaign.fields.language):
                articles.add(row)
        return _store_matches(store, campaign, questions, _iter_matches(questions, articles), batch_size=200)


def retrieve_from_search(
    store: DocumentStore, campaign: StoredCampaign, find_article: Callable[[str], Article | None]
) -> RetrieveResult:
    questions = _read_waiting_questions(store, campaign)
    matches = ((find_article(item.get_text()), [item_id]) for item_id, item in questions.items())
    # A search takes a second, and small batches keep the results of an interrupted run.
    return _store_matches(store, campaign, questions, matches, batch_size=5)


def _read_waiting_questions(store: DocumentStore, campaign: StoredCampaign) -> Questions:
    """Sort questions with an earlier failed search last, so that an interrupted run has made progress."""
    documents = campaign.scan_items(
        store, f"at:{RetrieveStage.name}", fields=["question", "searched", "split"]
    )
    items = {document.id: item for document, item in parse_documents(NaturalItem, documents)}
    return dict(sorted(items.items(), key=lambda pair: (bool(pair[1].searched), pair[0])))


def _iter_matches(questions: Questions, articles: ArticleCollection) -> Iterator[Match]:
    def iter_texts() -> Iterator[str]:
        with track_progress("Indexing", len(articles)) as report_progress:
            for index, article in enumerate(articles):
                yield "\n".join([article.title, *article.paragraphs])
                report_progress(index)

    ids_by_article = defaultdict[int | None, list[str]](list)
    queries = [item.get_text() for item in questions.values()]
    for item_id, index in zip(questions, find_best_texts(queries, iter_texts()), strict=True):
        ids_by_article[index].append(item_id)
    for index, item_ids in ids_by_article.items():
        yield None if index is None else articles[index], item_ids


def _store_matches(
    store: DocumentStore,
    campaign: StoredCampaign,
    questions: Questions,
    matches: Iterable[Match],
    batch_size: int,
) -> RetrieveResult:
    """Write `matches` in batches of `batch_size`."""

    def write_batch(attachments: list[Attachment], results: dict[str, RetrievedArticle | None]) -> None:
        keys = {item_id: compute_article_key(article) for item_id, article in results.items() if article}
        preferred_splits = {
            key: questions[item_id].split or "train" for item_id, key in reversed(keys.items())
        }
        splits = reserve_splits(store, campaign, preferred_splits)
        moved.update(item_id for item_id, key in keys.items() if splits[key] != questions[item_id].split)

        def set_article(item_id: str, item: Item) -> None:
            # Meanwhile its author may have amended the question, or another run may have set its article.
            if (
                isinstance(item, NaturalItem)
                and item.question == questions[item_id].question
                and not item.article
            ):
                item.article, item.searched = results[item_id], True
                item.split = splits[keys[item_id]] if item.article else item.split

        write_attachments(store, campaign.path, attachments)
        edit_items(store, campaign, results, set_article)

    stored, moved = set[str](), set[str]()
    found_count = count = 0
    pending = None
    # Prepare the next batch while the previous one is being written.
    with track_progress("Retrieving", len(questions)) as report_progress, ThreadPoolExecutor(1) as pool:
        for group in batched(matches, batch_size, strict=False):
            attachments: list[Attachment] = []
            results: dict[str, RetrievedArticle | None] = {
                item_id: None for _, item_ids in group for item_id in item_ids
            }
            for article, item_ids in group:
                if article:
                    attachment, references = build_retrieved_articles(
                        article, [questions[item_id].get_text() for item_id in item_ids]
                    )
                    results.update(zip(item_ids, references, strict=True))
                    attachments += [] if references[0].attachment in stored else [attachment]
                    stored.add(references[0].attachment)
                    found_count += len(item_ids)
            if pending:
                pending.result()
            pending = pool.submit(write_batch, attachments, results)
            report_progress(count := count + len(results))
        if pending:
            pending.result()
    update_stats(store, campaign.id)
    return RetrieveResult(len(questions), found_count, count - found_count, len(stored), len(moved))
