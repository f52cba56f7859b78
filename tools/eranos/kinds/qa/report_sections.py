"""The text, tables and charts of a `qa` report."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from eranos.kinds.qa.statistics import (
    UNLABELLED,
    CategoryCount,
    Distribution,
    QaStatistics,
    compute_percentage,
)
from eranos.languages import format_type_name
from eranos.metrics.bootstrap import RESAMPLE_COUNT
from eranos.metrics.human_performance import ALL, MIN_CLUSTERS, AnswerAgreement, HumanPerformance
from eranos.reports import Chart, Section, Series, Table
from eranos.reports.tables import NO_VALUE, format_number

_UNBOUNDED = 10**9


def build_highlights(statistics: QaStatistics) -> list[tuple[str, str]]:
    size = statistics.splits[ALL]
    highlights = [("Articles", f"{size.articles:,}")] if size.articles else []
    highlights += [("Passages", f"{size.passages:,}"), ("Questions", f"{size.questions:,}")]
    if statistics.answer_tokens:
        highlights.append(("Tokens per answer", f"{statistics.answer_tokens.mean:.2f}"))
    if human := statistics.human_performance.get(ALL):
        highlights += [("Human EM", f"{human.exact:.1f}"), ("Human F1", f"{human.f1:.1f}")]
    return highlights


def build_sections(statistics: QaStatistics, compared: QaStatistics | None) -> list[Section]:
    datasets = [statistics, compared] if compared else [statistics]
    return [
        _build_size_section(statistics),
        _build_length_section(datasets),
        _build_answer_type_section(statistics),
        _build_question_type_section(datasets),
        _build_reasoning_type_section(statistics),
        _build_overlap_section(datasets),
        _build_human_performance_section(statistics),
    ]


def _list_split_rows(rows: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """Omit the total if there is only one split."""
    return [[format_type_name(split), *row] for split, row in rows.items() if split != ALL or len(rows) > 2]


def _build_size_section(statistics: QaStatistics) -> Section:
    total = statistics.splits[ALL]
    rows = {
        split: [
            *(f"{size.articles:,}", f"{size.articles_share:.1f}"),
            *(f"{size.passages:,}", f"{size.passages_share:.1f}"),
            *(f"{size.questions:,}", f"{size.questions_share:.1f}"),
            *([f"{size.unanswerable:,}"] if total.unanswerable else []),
        ]
        for split, size in statistics.splits.items()
    }
    header = ["Split", "Articles", "%", "Passages", "%", "Questions", "%"]
    header += ["Unanswerable"] if total.unanswerable else []
    text = f"A passage has {total.questions / total.passages:.1f} questions on average."
    if total.unanswerable:
        text += (
            f" Of all questions, {compute_percentage(total.unanswerable, total.questions):.1f}% "
            "have no answer."
        )
    if statistics.rejected:
        text += f" Rejected questions are excluded from all statistics: {statistics.rejected:,}."
    if statistics.passages_without_questions:
        text += f" Passages with no question are excluded: {statistics.passages_without_questions:,}."
    table = Table("Articles, passages and questions by split.", header, _list_split_rows(rows), len(rows) > 2)
    return Section("Size", [text], [table])


def _build_histogram(
    caption: str,
    axes: tuple[str, str],
    edges: Sequence[int],
    distributions: Sequence[tuple[str, Distribution | None]],
) -> list[Chart]:
    """The last bin has all values from the last of `edges` upwards."""
    bins = [range(low, high) for low, high in pairwise([*edges, _UNBOUNDED])]
    names = [f"{values[0]}" if len(values) == 1 else f"{values[0]}–{values[-1]}" for values in bins[:-1]]
    series = [
        Series(name, [distribution.compute_share(values) for values in bins])
        for name, distribution in distributions
        if distribution
    ]
    return [Chart(caption, [*names, f"{edges[-1]}+"], series, *axes, is_vertical=True)] if series else []


def _build_measures_table(
    caption: str,
    datasets: Sequence[QaStatistics],
    measures: Mapping[str, Callable[[QaStatistics], float | None]],
) -> Table:
    rows = [
        [name, *(format_number(measure(dataset), ".2f") for dataset in datasets)]
        for name, measure in measures.items()
    ]
    return Table(caption, ["Measure", *(statistics.name for statistics in datasets)], rows)


def _build_length_section(datasets: Sequence[QaStatistics]) -> Section:
    answers = datasets[0].answer_tokens
    summary = "No question has an answer."
    if answers:
        summary = (
            f"An answer has {answers.mean:.2f} tokens on average, "
            f"and {answers.compute_share(range(4)):.1f}% have three or fewer."
        )
    method = (
        "Answers are split with a regular-expression tokenizer, without articles and punctuation. "
        "A hyphenated word is one token. In a script without spaces, such as Chinese, each character "
        "is one. Each question counts once, with its first answer."
    )
    distributions = [(statistics.name, statistics.answer_tokens) for statistics in datasets]
    first = 0 if any(distribution and 0 in distribution.histogram for _, distribution in distributions) else 1
    chart = _build_histogram(
        "Tokens per answer.", ("% of answers", "Tokens"), range(first, 16), distributions
    )
    table = _build_measures_table(
        "Answers in tokens; questions and passages in words, including articles.",
        datasets,
        {
            "Answer, mean": lambda dataset: dataset.answer_tokens.mean if dataset.answer_tokens else None,
            "Answer, median": lambda dataset: dataset.answer_tokens.median if dataset.answer_tokens else None,
            "Question, mean": lambda dataset: dataset.question_words.mean if dataset.question_words else None,
            "Question, median": lambda dataset: (
                dataset.question_words.median if dataset.question_words else None
            ),
            "Passage, mean": lambda dataset: dataset.passage_words.mean if dataset.passage_words else None,
            "Passage, median": lambda dataset: (
                dataset.passage_words.median if dataset.passage_words else None
            ),
        },
    )
    return Section("Answer length", [summary, method], [*chart, table])


def _build_share_chart(
    caption: str, axis: str, types_by_dataset: Sequence[tuple[str, Mapping[str, CategoryCount]]]
) -> Chart:
    series = [Series(name, [part.share for part in types.values()]) for name, types in types_by_dataset]
    return Chart(caption, [*map(format_type_name, types_by_dataset[0][1])], series, axis)


def _build_answer_type_section(statistics: QaStatistics) -> Section:
    if not statistics.answer_tokens:
        return Section("Answer types", ["No question has an answer."])
    # Omit the types that no labeller could detect: their counts are unknown, not zero.
    detectable = {"date", "other_numeric", UNLABELLED, *(("person", "location") if statistics.spacy else ())}
    reviewed = statistics.answer_types_by["reviewer"]
    types = {name: part for name, part in statistics.answer_types.items() if reviewed or name in detectable}
    summary = f"{100 - types[UNLABELLED].share:.1f}% of the answers have a type."
    entities = (
        f"People and locations are those that the spaCy pipeline {statistics.spacy} finds in the passage."
        if statistics.spacy
        else "People and locations need a spaCy pipeline, and none was specified with --spacy."
    )
    method = (
        f"Dates and other numbers are found by rule. {entities} A reviewer's label overrides the others, "
        "and is the only source of adjectives, common nouns, verbal nouns and other entities. Unlabelled "
        "answers can be of any type, so each share is a lower bound."
    )
    header = ["Type", "Answers", "%", *(["By reviewers"] if reviewed else [])]
    rows = [
        [format_type_name(name), f"{part.count:,}", f"{part.share:.1f}", f"{reviewed.get(name, 0):,}"][
            : len(header)
        ]
        for name, part in types.items()
    ]
    total = ["All", f"{statistics.answer_tokens.count:,}", "100.0", f"{sum(reviewed.values()):,}"][
        : len(header)
    ]
    chart = _build_share_chart("Answer types.", "% of answers", [(statistics.name, types)])
    return Section(
        "Answer types", [summary, method], [chart, Table("Answer types.", header, [*rows, total], True)]
    )


def _build_question_type_section(datasets: Sequence[QaStatistics]) -> Section:
    types = datasets[0].question_types
    if not types:
        return Section(
            "Question types", ["Question types require a list of the language's interrogative words."]
        )
    typed = [
        (statistics.name, statistics.question_types) for statistics in datasets if statistics.question_types
    ]
    most_frequent = max(types, key=lambda name: types[name].count)
    summary = (
        f"The most frequent type is “{format_type_name(most_frequent).lower()}”, with "
        f"{types[most_frequent].share:.1f}%."
    )
    method = (
        "A question's type is the interrogative that opens it or its last clause, or else its last one. "
        "The classification is lexical, not semantic: “in what year” counts as “what”."
    )
    header = ["Type", "Questions", "%", *(f"{name}, %" for name, _ in typed[1:])]
    rows = [
        [
            format_type_name(name),
            f"{part.count:,}",
            *(f"{dataset_types[name].share:.1f}" for _, dataset_types in typed),
        ]
        for name, part in types.items()
    ]
    total = ["All", f"{datasets[0].splits[ALL].questions:,}", *["100.0"] * len(typed)]
    caption = "Question types, by interrogative word."
    exhibits = (
        _build_share_chart(caption, "% of questions", typed),
        Table(caption, header, [*rows, total], True),
    )
    return Section("Question types", [summary, method], exhibits)


def _build_reasoning_type_section(statistics: QaStatistics) -> Section:
    unlabelled, questions = statistics.reasoning_types[UNLABELLED], statistics.splits[ALL].questions
    labelled = questions - unlabelled.count
    if not labelled:
        text = "No question has a reasoning type. Reviewers assign them, and only a campaign stores them."
        return Section("Reasoning types", [text])
    types = {
        name: CategoryCount(part.count, compute_percentage(part.count, labelled))
        for name, part in statistics.reasoning_types.items()
        if name != UNLABELLED
    }
    summary = f"Reviewers labelled {labelled:,} of the {questions:,} questions, with one type each."
    method = "Disputed questions always go to review, so the labelled ones are not a random sample."
    rows = [[format_type_name(name), f"{part.count:,}", f"{part.share:.1f}"] for name, part in types.items()]
    rows += [["Unlabelled", f"{unlabelled.count:,}", NO_VALUE], ["All", f"{questions:,}", NO_VALUE]]
    caption = "The reasoning that the questions need."
    chart = _build_share_chart(caption, "% of labelled questions", [(statistics.name, types)])
    table = Table(caption, ["Type", "Questions", "% of labelled"], rows, True)
    return Section("Reasoning types", [summary, method], [chart, table])


def _build_overlap_section(datasets: Sequence[QaStatistics]) -> Section:
    overlap = datasets[0].copied_share
    summary = (
        [f"On average, {overlap.mean:.1f}% of a question's words are in its passage."] if overlap else []
    )
    method = (
        "Words are compared as written, apart from case, so an inflected language scores lower. The share "
        "counts distinct words, without articles and interrogatives. A run is a sequence of "
        "consecutive words that the passage has in the same order."
    )
    shares = _build_histogram(
        "A question's words that are in its passage.",
        ("% of questions", "% of its words"),
        range(0, 81, 20),
        [(statistics.name, statistics.copied_share) for statistics in datasets],
    )
    runs = _build_histogram(
        "The longest run that a question copies.",
        ("% of questions", "Consecutive words"),
        range(11),
        [(statistics.name, statistics.copied_run) for statistics in datasets],
    )
    table = _build_measures_table(
        "Lexical overlap of questions with their passage.",
        datasets,
        {
            "Words in the passage, mean %": lambda dataset: (
                dataset.copied_share.mean if dataset.copied_share else None
            ),
            "Longest run, mean": lambda dataset: dataset.copied_run.mean if dataset.copied_run else None,
            "Run of 5 or more, % of questions": (
                lambda dataset: (
                    dataset.copied_run.compute_share(range(5, _UNBOUNDED)) if dataset.copied_run else None
                )
            ),
        },
    )
    return Section("Copying", [*summary, method], [*shares, *runs, table])


def _format_with_interval(value: float, interval: tuple[float, float] | None) -> str:
    return f"{value:.1f} ({interval[0]:.1f}–{interval[1]:.1f})" if interval else f"{value:.1f}"


def _format_scores(agreement: AnswerAgreement) -> list[str]:
    return [
        _format_with_interval(agreement.exact, agreement.exact_interval),
        _format_with_interval(agreement.f1, agreement.f1_interval),
    ]


def _format_cluster_count(performance: HumanPerformance) -> str:
    return f"{performance.clusters:,} {performance.resampled}" if performance.exact_interval else NO_VALUE


def _build_human_performance_section(statistics: QaStatistics) -> Section:
    by_split = statistics.human_performance
    if not by_split:
        return Section("Human performance", ["No question has an additional answer to score."])
    overall, size = by_split[ALL], statistics.splits[ALL]
    summary = (
        f"A second annotator reaches {overall.exact:.1f} exact match and {overall.f1:.1f} F1, over the "
        f"{overall.questions:,} of {size.questions:,} questions that have an additional answer."
    )
    if size.unanswerable and not overall.unanswerable:
        summary += " None of them is unanswerable, so compare this with a system's HasAns scores."
    method = (
        "As for SQuAD, the first additional answer is the prediction, and the other spans, the author's "
        "among them, are gold. “In turn” averages over each additional answer as the prediction. A vote for "
        "“no answer” is an empty prediction, and its question always counts in turn. Answers are scored as "
        "they were before any correction."
    )
    intervals = (
        f"The 95% intervals are bootstrap percentiles ({RESAMPLE_COUNT:,} resamples, seed "
        f"{statistics.seed}). "
        "Questions on one text are not independent, so whole articles are resampled, or whole passages "
        f"where there are fewer than {MIN_CLUSTERS} articles. "
        "An interval over passages does not generalize to other articles."
    )
    if any(performance.clusters < MIN_CLUSTERS for performance in by_split.values()):
        intervals += f" An interval from fewer than {MIN_CLUSTERS} passages is likely too narrow."
    rows = {
        split: [
            f"{performance.questions:,}",
            *_format_scores(performance),
            *_format_scores(performance.each_in_turn),
            _format_cluster_count(performance),
        ]
        for split, performance in by_split.items()
    }
    header = ["Split", "Questions", "Exact match", "F1", "Exact match, in turn", "F1, in turn", "Resampled"]
    caption = "Human performance in percent, with 95% bootstrap intervals."
    table = Table(caption, header, _list_split_rows(rows), len(rows) > 2)
    performances = list(by_split.values())[: len(table.rows)]
    series = [
        Series(
            "Exact match",
            [performance.exact for performance in performances],
            [performance.exact_interval for performance in performances],
        ),
        Series(
            "F1",
            [performance.f1 for performance in performances],
            [performance.f1_interval for performance in performances],
        ),
    ]
    chart = Chart(caption, [row[0] for row in table.rows], series, "%")
    return Section("Human performance", [summary, method, intervals], [table, chart])
