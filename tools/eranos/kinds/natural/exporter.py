"""Exporting a campaign as TyDi QA's primary task, or its answered questions as SQuAD."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from pydantic_core import to_json

from eranos.exports.context import ExportContext, QuestionExportResult
from eranos.exports.dataset_card import DatasetCard, format_range
from eranos.exports.exclusions import ExclusionCounts
from eranos.formats.splits import SPLIT_SHARES
from eranos.formats.tydi import to_example_id, write_example
from eranos.kinds.natural.article_splits import compute_article_key
from eranos.messages import format_count
from eranos_rules.hashing import hash_content
from eranos_rules.kinds.natural.item import NaturalItem, RetrievedArticle
from eranos_rules.kinds.natural.labels import Label
from eranos_rules.models.attachment import Attachment
from eranos_rules.text.spans import is_at_offset
from eranos_server.storage.attachments import read_attachments
lazy from eranos.formats.squad import SquadWriter
lazy from eranos.languages import load_language

ITEM_FIELDS = (*(name for name in NaturalItem.model_fields if name != "work"), "work.position")
"""An item without its workflow state."""

_BATCH_SIZE = 50
_EXCLUSION_REASONS = {
    "unasked": ("prompt", "with no question yet"),
    "rejected": ("question", "rejected in review"),
    "no_article": ("question", "with no article"),
    "unlabelled": ("question", "with no labels yet"),
    "unreviewed": ("question", "awaiting review, or not sampled for it"),
    "unanswered": ("question", "with no answer, which SQuAD cannot represent: use --format tydi"),
    "no_span": ("question", "answered by yes, no or a whole paragraph: use --format tydi"),
    "misplaced": ("question", "with a label that does not match its article"),
}

_Entry = tuple[str, NaturalItem, list[Attachment]]


def export_campaign(context: ExportContext) -> QuestionExportResult:
    return _NaturalExporter(context).export()


class _NaturalExporter:
    def __init__(self, context: ExportContext) -> None:
        self._context, self._is_tydi = context, context.request.format == "tydi"
        self._exclusions, self._method_counts = ExclusionCounts(_EXCLUSION_REASONS), Counter[str]()
        self._counts = defaultdict[str, Counter[str]](Counter)
        self._prompt_lengths, self._splits_by_article = set[int](), defaultdict[str, set[str]](set)
        self._sources: dict[str, tuple[str, dict[str, str]]] = {}

    def export(self) -> QuestionExportResult:
        splits = self._spool_items()
        files = self._write_tydi(splits) if self._is_tydi else self._write_squad(splits)
        counts: dict[str, dict[str, int]] = {
            split: dict(self._counts[split]) for split in splits if self._counts[split]
        }
        sources = sorted(self._sources.values(), key=lambda source: source[0])
        return QuestionExportResult(
            files={name: self._counts[split] for split, name in files.items()},
            card=DatasetCard("question-answering", files, counts, self._describe_method(), sources),
            exclusions=self._exclusions,
            questions=self._method_counts["asked"] + self._method_counts["imported"],
            splits=counts,
        )

    def _spool_items(self) -> list[str]:
        """Spool the items to export, and return their splits."""
        context, splits = self._context, set()
        context.spool.execute(
            "create table items (id text, split text, article text, position integer, content)"
        )
        documents = context.campaign.scan_items(context.store, fields=ITEM_FIELDS)
        for item_id, item in self._exclusions.parse_documents(NaturalItem, documents):
            if item.gold:
                continue
            if reason := self._get_exclusion_reason(item):
                self._exclusions.add(reason)
            else:
                splits.add(split := item.split or "train")
                context.spool.execute(
                    "insert into items values (?, ?, ?, ?, ?)",
                    [
                        item_id,
                        split,
                        item.list_attachment_ids()[0],
                        item.work.position,
                        item.model_dump_json(),
                    ],
                )
        return [split for split in SPLIT_SHARES if split in splits]

    def _get_exclusion_reason(self, item: NaturalItem) -> str | None:
        answer, is_squad = item.answer, not self._is_tydi
        conditions = {
            "unasked": item.question is None,
            "rejected": item.verdict == "rejected",
            "no_article": not item.article,
            # A test set that was imported without labels is exported without them.
            "unlabelled": not item.kept_labels and (item.searched or is_squad),
            "unreviewed": self._context.request.reviewed and not item.verdict,
            "unanswered": is_squad and not answer,
            "no_span": is_squad and answer and not answer.span,
        }
        return next((reason for reason, applies in conditions.items() if applies), None)

    def _write_tydi(self, splits: list[str]) -> dict[str, str]:
        language = load_language(self._context.campaign.fields.language.partition("-")[0]).name.lower()
        lines = {
            split: (
                to_json(write_example(item_id, item, language, *attachments)) + b"\n"
                for item_id, item, attachments in self._iter_entries(split, "position")
            )
            for split in splits
        }
        return self._context.directory.write_splits(".jsonl", lines)

    def _write_squad(self, splits: list[str]) -> dict[str, str]:
        writer = SquadWriter(self._context.spool, self._context.request.format)
        for split in splits:
            entries = self._iter_entries(split, "article, position")
            for attachment_id, group in groupby(entries, lambda entry: entry[1].list_attachment_ids()[0]):
                _add_article(writer, hash_content(split, attachment_id, length=12), group)
        return self._context.directory.write_splits(writer.suffix, writer.serialize_splits())

    def _iter_entries(self, split: str, order: str) -> Iterator[_Entry]:
        """Yield and count the items of `split` whose labels match their attachments."""
        context = self._context
        rows = context.spool.execute(
            f"select id, content from items where split = ? order by {order}, id", [split]
        )
        while batch := [
            (row[0], NaturalItem.model_validate_json(row[1])) for row in rows.fetchmany(_BATCH_SIZE)
        ]:
            ids = {attachment_id for _, item in batch for attachment_id in item.list_attachment_ids()}
            results_by_id = dict(read_attachments(context.store, context.campaign.path, ids))
            for item_id, item in batch:
                results = [results_by_id[attachment_id] for attachment_id in item.list_attachment_ids()]
                attachments = [result for result in results if isinstance(result, Attachment)]
                if len(attachments) < len(results):
                    self._exclusions.add_error(
                        next(result for result in results if isinstance(result, Exception))
                    )
                elif errors := item.list_attachment_errors(attachments[0]):
                    self._exclusions.add_error(f"Item {item_id}: {errors[0]}", "misplaced")
                else:
                    self._count_item(split, item)
                    yield item_id, item, attachments

    def _count_item(self, split: str, item: NaturalItem) -> None:
        labels = item.kept_labels if self._is_tydi else _select_span_labels(item)
        self._counts[split].update(questions=1, labels=len(labels), answered=int(item.answer is not None))
        self._method_counts.update(
            ["asked" if item.annotator_id else "imported", item.verdict or "unreviewed"]
        )
        reviewer_label = item.review.label if item.review else None
        self._method_counts["labels"] += sum(
            label.annotator_id is not None and label is not reviewer_label for label in labels
        )
        if item.annotator_id and item.opening:
            self._prompt_lengths.add(len(item.opening.text))
        if article := item.article:
            source = article.source.model_dump(exclude_none=True) if article.source else {}
            self._sources[article.attachment] = article.title, source
            self._splits_by_article[compute_article_key(article)].add(split)

    def _describe_method(self) -> Iterator[str]:
        counts = self._method_counts
        counts["shared"] = sum(len(splits) > 1 for splits in self._splits_by_article.values())
        sentences = {
            "asked": f"Volunteers wrote {format_count(counts['asked'], 'question')} after reading only the "
            f"first {format_range(self._prompt_lengths or {0}, 'character')} of an article, as in TyDi QA "
            "(Clark et al., 2020). An article was then retrieved for each question.",
            "imported": f"{format_count(counts['imported'], 'question')} came from imported files.",
            "labels": "Annotators other than a question's author independently gave "
            f"{format_count(counts['labels'], 'label')}. They "
            "saw the top-ranked paragraphs first, and could read all the others.",
            "shared": "Imported examples kept their own splits, which share "
            f"{format_count(counts['shared'], 'article')}.",
        }
        yield from (sentence for name, sentence in sentences.items() if counts[name])
        yield (
            f"Reviewers accepted {format_count(counts['accepted'], 'question')}, corrected "
            f"{counts['corrected']:,} and did not see {counts['unreviewed']:,}."
        )
        yield (
            "A question counts as answered if a reviewer, or else at least half of its labels, "
            "found an answer."
        )
        yield (
            "Offsets count UTF-8 bytes from 0, with an exclusive end, and -1 means none."
            if self._is_tydi
            else (
                "Only questions answered by a span are included. `answer_start` counts Unicode "
                "code points from 0."
            )
        )


def _select_span_labels(item: NaturalItem) -> list[Label]:
    """Return the labels that SQuAD can represent: the answer, then the other spans in its paragraph."""
    if not (best := item.answer):
        return []
    others = (label for label in item.kept_labels if label is not best and label.paragraph == best.paragraph)
    return [label for label in (best, *others) if label.span]


def _add_article(writer: SquadWriter, article_id: str, entries: Iterator[_Entry]) -> None:
    """Add the paragraphs of one article that have answers. `entries` are the article's questions."""
    paragraphs: dict[int, tuple[NaturalItem, RetrievedArticle, str, list[dict[str, object]]]] = {}
    for item_id, item, (attachment, *_) in entries:
        if item.article and item.answer and (index := item.answer.paragraph) is not None:
            context, start = attachment.get_paragraph(index), attachment.paragraphs[index].start
            questions = paragraphs.setdefault(index, (item, item.article, context, []))[-1]
            spans = [label.span for label in _select_span_labels(item) if label.span]
            if all(is_at_offset(context, span.text, span.answer_start - start) for span in spans):
                answers = [{"text": span.text, "answer_start": span.answer_start - start} for span in spans]
                questions.append(
                    {"id": str(to_example_id(item_id)), "question": item.get_text(), "answers": answers}
                )
    for index, (item, article, context, questions) in paragraphs.items():
        writer.add_paragraph(f"{article_id}-{index}", item, article.title, article.source, context, questions)
