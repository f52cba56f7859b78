"""Ranking the paragraphs of an article for its questions."""

from collections.abc import Sequence

from eranos.kinds.natural.articles import Article
from eranos_rules.kinds.natural.item import RetrievedArticle
from eranos_rules.models.attachment import Attachment
lazy from eranos.retrieval.bm25 import rank_texts

RANKED_PARAGRAPH_COUNT = 3


def rank_paragraphs(questions: Sequence[str], paragraphs: Sequence[str]) -> list[list[int]]:
    return rank_texts(questions, paragraphs, RANKED_PARAGRAPH_COUNT)


def build_retrieved_articles(
    article: Article, questions: Sequence[str]
) -> tuple[Attachment, list[RetrievedArticle]]:
    """Return the attachment of `article`, and the reference to it for each of `questions`."""
    attachment = article.to_attachment()
    attachment_id = attachment.compute_id()
    return attachment, [
        RetrievedArticle(
            attachment=attachment_id, title=article.title, source=article.source, ranked_paragraphs=first
        )
        for first in rank_paragraphs(questions, article.paragraphs)
    ]
