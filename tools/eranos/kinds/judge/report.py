"""The report of a `judge` campaign."""

from collections import Counter, defaultdict
from dataclasses import asdict
from statistics import mean
from typing import Any

import numpy as np

from eranos.errors import CommandError
from eranos.kinds import ReportRequest
from eranos.kinds.judge.results import CampaignResults, describe_method
from eranos.messages import describe_counts
from eranos.metrics import agreement
from eranos.reports import Chart, Report, Section, Series, Table
from eranos.reports.tables import build_annotator_table, build_counts_table, compute_ratio, format_percent
from eranos_rules.kinds.judge.settings import JudgeQuestion
from eranos_server.storage.campaigns import StoredCampaign
from eranos_server.storage.store import DocumentStore

_MAX_PAIRS_SHOWN = 30
_METHOD_TEXT = (
    "Gold items and abstentions are excluded. Observed agreement is the share of an item's pairs of answers "
    "that agree, averaged over items. Cohen's kappa is computed for each pair of annotators who share at "
    f"least {agreement.MIN_SHARED_ITEMS} items. Krippendorff's alpha is nominal, or ordinal for a scale. "
    "Kappa and alpha are undefined where all answers are the same."
)

_Metrics = dict[str, Any]


def report_campaign(store: DocumentStore, campaign: StoredCampaign, request: ReportRequest) -> Report:
    results = CampaignResults(store, campaign)
    if not results.annotator_codes:
        raise CommandError(f"{campaign.id} has no judgements yet, so there is nothing to report.")
    items = [result.item for result in results.items if not result.item.gold]
    sources = Counter[str](result.source for result in results.items if not result.item.gold)
    expert_count = sources["reviewer"] + sources["review"] + sources["undecided"]
    answers = Counter(len(item.judgements) for item in items if item.is_for_crowd(results.settings))
    metrics: _Metrics = {
        "items": len(items),
        "gold_items": len(results.items) - len(items),
        "judgements": sum(len(item.judgements) for item in items),
        "standings": sources,
        "experts_work_saved": compute_ratio(sources["crowd"], sources["crowd"] + expert_count),
        "answers_per_item": dict(sorted(answers.items())),
        "questions": _compute_question_metrics(results),
        "annotators": _compute_annotator_metrics(results),
    }
    highlights = [(name.capitalize(), f"{metrics[name]:,}") for name in ("items", "judgements")]
    highlights += [
        ("Annotators", f"{len(results.annotator_codes):,}"),
        ("Experts' work saved", format_percent(metrics["experts_work_saved"])),
    ]
    notes = results.exclusions.describe() + describe_counts(
        {"Items awaiting more judgements": sources["judge"]}
    )
    sections = [
        _build_decisions_section(metrics, results),
        _build_effort_section(metrics),
        _build_agreement_section(metrics, results),
        _build_annotators_section(metrics),
    ]
    return Report(campaign.fields.title, "Crowd judgements", highlights, notes, sections, metrics)


def _compute_question_metrics(results: CampaignResults) -> dict[str, _Metrics]:
    rows, questions = defaultdict[str, list[tuple[int, int, int]]](list), dict[str, JudgeQuestion]()
    labels, tasks = defaultdict[str, Counter[str]](Counter), Counter[str]()
    indices, codes = (
        {annotator_id: number for number, annotator_id in enumerate(results.annotator_codes)},
        list(results.annotator_codes.values()),
    )
    for result in results.items:
        for key, question in () if result.item.gold else result.item.get_questions(results.settings).items():
            name, choices = question.name, question.choices
            votes = [
                (annotator_id, label)
                for annotator_id, label in result.item.get_votes(key).items()
                if label and label in choices
            ]
            rows[name] += [
                (tasks[name], indices[annotator_id], choices.index(label)) for annotator_id, label in votes
            ]
            questions[name] = question
            tasks[name] += 1
            if key in result.decisions:
                labels[name][result.decisions[key].label or ""] += 1
    metrics = {}
    for name, question in questions.items():
        judged = np.array(rows[name], np.int64).reshape(-1, 3).T
        pairs = agreement.compute_cohen_kappas(judged)
        kappas = [pair.kappa for pair in pairs if pair.kappa is not None]
        metrics[name] = {
            "labels": {choice: labels[name][choice] for choice in question.choices},
            "observed_agreement": agreement.compute_observed_agreement(judged),
            "mean_kappa": mean(kappas) if kappas else None,
            "alpha": agreement.compute_krippendorff_alpha(judged, ordinal=question.scale),
            "pairs": [
                asdict(pair) | {"first": codes[pair.first], "second": codes[pair.second]} for pair in pairs
            ],
        }
    return metrics


def _compute_annotator_metrics(results: CampaignResults) -> list[_Metrics]:
    counts = defaultdict[str, Counter[str]](Counter)
    for result in results.items:
        for judgement in result.item.judgements:
            counts[judgement.annotator_id]["tasks"] += 1
            for key in result.item.get_questions(results.settings):
                label, part = judgement.answers.get(key), "gold" if result.item.gold else "decided"
                counts[judgement.annotator_id].update(asked=1, abstained=int(not label))
                if label and key in result.decisions:
                    counts[judgement.annotator_id].update(
                        {part: 1, f"{part}_correct": int(label == result.decisions[key].label)}
                    )
    return [
        {
            "annotator": name,
            "tasks": counts[annotator_id]["tasks"],
            "dont_know": compute_ratio(counts[annotator_id]["abstained"], counts[annotator_id]["asked"]),
            "gold_answered": counts[annotator_id]["gold"],
            "accuracy": compute_ratio(counts[annotator_id]["gold_correct"], counts[annotator_id]["gold"]),
            "agrees_with_decisions": compute_ratio(
                counts[annotator_id]["decided_correct"], counts[annotator_id]["decided"]
            ),
        }
        for annotator_id, name in results.annotator_codes.items()
    ]


def _build_decisions_section(metrics: _Metrics, results: CampaignResults) -> Section:
    names = {
        "crowd": "Decided by the crowd",
        "reviewer": "Decided by a reviewer",
        "review": "Awaiting a reviewer",
        "undecided": "Closed with no decision",
        "judge": "Awaiting judgements",
    }
    counts = {names[name]: metrics["standings"][name] for name in names if metrics["standings"][name]}
    exhibits = [build_counts_table("Items by decision source", "Source", counts)]
    exhibits += [
        build_counts_table(f"Decisions: {name}", "Choice", question["labels"])
        for name, question in metrics["questions"].items()
    ]
    saved = (
        f"Of the items that need no more crowd judgements, "
        f"{format_percent(metrics['experts_work_saved'])} needed no expert: that is the experts' work saved."
    )
    method = describe_method([result for result in results.items if result.decisions], results.settings)
    return Section("Decisions", [*filter(None, [" ".join(method)]), saved], exhibits)


def _build_effort_section(metrics: _Metrics) -> Section:
    answers: dict[int, int] = metrics["answers_per_item"]
    items, sizes = sum(answers.values()) or 1, range(min(answers, default=0), max(answers, default=0) + 1)
    shares = Series("Items", [100 * answers.get(size, 0) / items for size in sizes])
    chart = Chart(
        "Answers per item", list(map(str, sizes)), [shares], "% of items", "Answers", is_vertical=True
    )
    text = f"An item has {metrics['judgements'] / items:.2f} answers on average, excluding gold items."
    return Section("Answers per item", [text], [chart])


def _build_agreement_section(metrics: _Metrics, results: CampaignResults) -> Section:
    rows, tables = [], []
    for name, question in metrics["questions"].items():
        if question["observed_agreement"] is None:
            rows.append([name, *["not enough overlap"] * 3])
            continue
        kappa = _format_coefficient(question["mean_kappa"]) if question["pairs"] else "not enough overlap"
        rows.append(
            [
                name,
                format_percent(question["observed_agreement"]),
                kappa,
                _format_coefficient(question["alpha"]),
            ]
        )
        pairs = [
            [
                f"{pair['first']} and {pair['second']}",
                f"{pair['shared']:,}",
                format_percent(pair["observed"]),
                _format_coefficient(pair["kappa"]),
            ]
            for pair in sorted(question["pairs"], key=lambda pair: -pair["shared"])[:_MAX_PAIRS_SHOWN]
        ]
        suffix = f" (the {len(pairs)} of {len(question['pairs']):,} with the most shared items)"
        caption = f"Pairs of annotators{suffix if len(pairs) < len(question['pairs']) else ''}: {name}"
        tables += [Table(caption, ["Annotators", "Items", "Observed", "Kappa"], pairs)] if pairs else []
    text = [_METHOD_TEXT]
    if results.settings.max_responses > results.settings.min_responses:
        text.append("Disputed items got more answers, so kappa and alpha are lower than on a fixed design.")
    overall = Table("Agreement", ["Question", "Observed", "Mean kappa", "Alpha"], rows)
    return Section("Agreement", text, [overall, *tables])


def _build_annotators_section(metrics: _Metrics) -> Section:
    table = build_annotator_table(
        sorted(metrics["annotators"], key=lambda annotator: -annotator["tasks"]),
        {
            "tasks": "Tasks",
            "gold_answered": "Gold answered",
            "accuracy": "Accuracy",
            "agrees_with_decisions": "With decisions",
            "dont_know": "Don't know",
        },
    )
    text = (
        'Accuracy is the share of gold answers that are correct; "don\'t know" abstains. '
        "The names are those of the exported judgements."
    )
    return Section("Annotators", [text], [table])


def _format_coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
