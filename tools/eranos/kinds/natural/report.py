"""The report of a `natural` campaign: its funnel, label agreement, question types and answer forms."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, get_args

from eranos.errors import CommandError
from eranos.formats.splits import SPLIT_SHARES
from eranos.kinds import ReportRequest
from eranos.kinds.natural.exporter import ITEM_FIELDS
from eranos.languages import Interrogative, format_type_name, load_language
from eranos.languages.interrogatives import QuestionClassifier
from eranos.languages.words import split_words
from eranos.messages import format_count
from eranos.metrics.annotation_agreement import measure_label_agreement
from eranos.reports import Chart, Report, Section, Series, Table
from eranos.reports.tables import build_counts_table, compute_ratio, format_percent
from eranos_rules.kinds.natural.item import NaturalItem
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.documents import parse_documents
from eranos_server.storage.store import DocumentStore

_FUNNEL_STEPS = {
    "questions": "Questions",
    "article_found": "Article found",
    "labelled": "Labelled pairs",
    "answer_found": "Answer found",
}
_EXCLUSION_REASONS = {
    "unasked": ("prompt", "with no question yet"),
    "rejected": ("question", "rejected in review"),
    "not_searched": ("question", "waiting for `eranos retrieve`"),
    "no_article": ("question", "for which no article was found"),
}
_AGREEMENT_MEASURES = {
    "answerable": "All agree whether there is an answer",
    "unanimous": "All agree on the answer",
    "majority": "A majority agrees",
    "pairs": "Pairs that agree",
}
_ANSWER_FORMS = {"span": "A span", "yes": "Yes", "no": "No", "paragraph": "A paragraph alone"}


class _NaturalCounter:
    def __init__(self, classifier: QuestionClassifier) -> None:
        self._classifier = classifier
        self.funnel = defaultdict[str, Counter[str]](Counter)
        self.excluded, self.forms, self.offered = Counter[str](), Counter[str](), Counter[str]()
        self.agreement = defaultdict[int, Counter[str]](Counter)
        self.types = defaultdict[str, Counter[str]](Counter)

    def add(self, item: NaturalItem) -> None:
        for count in range(2, len(item.labels) + 1):
            self.agreement[count].update(measure_label_agreement(item.labels[:count]), questions=1)
        if not item.has_active_question:
            self.excluded["rejected" if item.question else "unasked"] += 1
            return
        if not item.article:
            self.excluded["no_article" if item.searched else "not_searched"] += 1
        answer = item.answer
        reached = [
            step
            for step, is_reached in zip(
                _FUNNEL_STEPS, [True, item.article, item.kept_labels, answer], strict=True
            )
            if is_reached
        ]
        interrogative = self._classifier.classify(item.get_text(), split_words(item.get_text()))
        if not interrogative and answer and answer.answer in ("yes", "no"):
            interrogative = "yes_no"
        for counts in (
            self.funnel[item.split or "train"],
            self.funnel["all"],
            self.types[interrogative or "other"],
        ):
            counts.update(reached)
        if answer and item.article:
            self.forms[answer.answer] += 1
            ranked = item.article.ranked_paragraphs
            self.offered.update(first=answer.paragraph in ranked[:1], among=answer.paragraph in ranked)

    def compute_metrics(self) -> dict[str, Any]:
        def select_steps(counts: Mapping[str, Counter[str]], names: list[str]) -> dict[str, dict[str, int]]:
            return {
                name: {step: counts[name][step] for step in _FUNNEL_STEPS} for name in names if name in counts
            }

        agreement = {
            str(count): {"questions": sums["questions"]}
            | {
                name: 100 * sums[name] / sums["questions"] if sums["questions"] else None
                for name in _AGREEMENT_MEASURES
            }
            for count in sorted({2, 3, 4, *self.agreement})
            if (sums := self.agreement[count]) is not None
        }
        return {
            "funnel": select_steps(self.funnel, [*SPLIT_SHARES, "all"]),
            "aside": {reason: self.excluded[reason] for reason in _EXCLUSION_REASONS},
            "agreement": agreement,
            "question_types": select_steps(self.types, [*get_args(Interrogative), "other"]),
            "answers": {form: self.forms[form] for form in _ANSWER_FORMS},
            "answer_offered": {rank: self.offered[rank] for rank in ("first", "among")},
        }


def report_campaign(store: DocumentStore, campaign: StoredCampaign, request: ReportRequest) -> Report:
    language = load_language(request.language or campaign.fields.language)
    counter = _NaturalCounter(QuestionClassifier(language))
    for _, item in parse_documents(NaturalItem, campaign.scan_items(store, fields=ITEM_FIELDS)):
        if not item.gold and request.split in (None, item.split):
            counter.add(item)
    if "all" not in counter.funnel:
        raise CommandError(
            f"{campaign.id} has no question{f' in {request.split}' if request.split else ''} yet."
        )
    metrics = counter.compute_metrics()
    notes = []
    if not language.vocabulary.interrogatives:
        notes.append(
            f"Eranos has no list of interrogatives for {language.name}: specify a .toml file with --language."
        )
    return Report(
        title=campaign.fields.title,
        subtitle=f"Information-seeking questions in {language.name}"
        + (f", {request.split} split" if request.split else ""),
        highlights=[(name, f"{metrics['funnel']['all'][step]:,}") for step, name in _FUNNEL_STEPS.items()],
        notes=notes,
        sections=[
            _build_funnel_section(metrics),
            _build_agreement_section(metrics),
            _build_question_type_section(metrics),
            _build_answers_section(metrics),
        ],
        metrics=metrics,
    )


def _build_funnel_section(metrics: dict[str, Any]) -> Section:
    funnel, totals = metrics["funnel"], metrics["funnel"]["all"]
    excluded = [
        f"{format_count(n, _EXCLUSION_REASONS[reason][0])} {_EXCLUSION_REASONS[reason][1]}"
        for reason, n in metrics["aside"].items()
        if n
    ]
    text = [
        (
            "A pair is a question with its article. It has an answer if a reviewer gave one or, failing a "
            "reviewer's label, if at least half of its labels did. Rejected questions are not counted."
        ),
        *([f"There are {'; '.join(excluded)}."] if excluded else []),
    ]
    rows = [[split.capitalize(), *(f"{n:,}" for n in counts.values())] for split, counts in funnel.items()]
    shares = [100 * totals[step] / totals["questions"] for step in _FUNNEL_STEPS]
    table = Table("From questions to answers.", ["Split", *_FUNNEL_STEPS.values()], rows, has_total=True)
    chart = Chart(
        "The funnel.", list(_FUNNEL_STEPS.values()), [Series("All", shares)], "Share of questions (%)"
    )
    return Section("Funnel", text, [table, chart])


def _build_agreement_section(metrics: dict[str, Any]) -> Section:
    text = [
        (
            "These are the labels as submitted, before review. Two agree if both find no answer, "
            "both say yes, both say no, both choose the same paragraph alone, or their spans overlap or have "
            "the same words. Each row uses the first N labels of each question that has N or more. A "
            "question gets an extra label only if its first ones disagree, so that row is "
            "biased towards hard questions."
        )
    ]
    rows = [
        [
            count,
            f"{row['questions']:,}",
            *(format_percent(row[name] and row[name] / 100) for name in _AGREEMENT_MEASURES),
        ]
        for count, row in metrics["agreement"].items()
    ]
    header = ["Labels", "Questions", *_AGREEMENT_MEASURES.values()]
    return Section("Agreement", text, [Table("Agreement, by the number of labels.", header, rows)])


def _build_question_type_section(metrics: dict[str, Any]) -> Section:
    total = metrics["funnel"]["all"]["questions"]
    types = sorted(metrics["question_types"].items(), key=lambda entry: -entry[1]["questions"])
    text = [
        (
            "A question's type is the interrogative that opens it or its last clause, or else its last one. "
            "One that has none, and was answered by yes or no, counts as yes/no."
        )
    ]
    rows = [
        [
            format_type_name(name),
            f"{counts['questions']:,}",
            format_percent(counts["questions"] / total),
            format_percent(compute_ratio(counts["answer_found"], counts["labelled"])),
        ]
        for name, counts in types
    ]
    header = ["Question word", "Questions", "Share", "Labelled pairs with an answer"]
    series = [Series("All", [100 * counts["questions"] / total for _, counts in types])]
    chart = Chart("Question words.", [row[0] for row in rows], series, "Share of questions (%)")
    return Section("Question words", text, [Table("Questions, by their interrogative.", header, rows), chart])


def _build_answers_section(metrics: dict[str, Any]) -> Section:
    total, offered = metrics["funnel"]["all"]["answer_found"], metrics["answer_offered"]
    if not total:
        return Section("Answers", ["No answer has been found yet."])
    text = [
        (
            f"Of the answers found, {offered['first'] / total:.1%} were in the paragraph ranked first, "
            f"and {offered['among'] / total:.1%} in one of those offered first. Labellers saw those "
            "first, so this may overestimate the ranking's accuracy."
        )
    ]
    forms = {_ANSWER_FORMS[form]: count for form, count in metrics["answers"].items()}
    return Section("Answers", text, [build_counts_table("Answers by form.", "Answer", forms)])
