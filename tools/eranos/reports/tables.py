"""Formatting table cells, and rendering tables as LaTeX and Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from eranos.reports import Table

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "\n": " ",
    }
)


def render_latex(table: Table) -> str:
    """The result requires the booktabs package."""

    def format_row(cells: Sequence[str]) -> str:
        return " & ".join(cell.translate(_LATEX_ESCAPES) for cell in cells) + r" \\"

    rows = [format_row(row) for row in table.rows]
    if table.has_total:
        rows.insert(-1, r"\midrule")
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            r"\toprule",
            format_row(table.header),
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{table.caption.translate(_LATEX_ESCAPES)}}}",
            r"\end{table}",
        ]
    )


def render_markdown(table: Table) -> str:
    header, *rows = (
        format_markdown_row(map(escape_markdown, cells)) for cells in [table.header, *table.rows]
    )
    return "\n".join([header, "|:--|" + "--:|" * (len(table.header) - 1), *rows])


def format_markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escape_markdown(text: str) -> str:
    """Escape `text`, and put it on one line."""
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.split()))


NO_VALUE = "–"


def compute_ratio(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None


def format_number(value: float | None, format_spec: str) -> str:
    return NO_VALUE if value is None else format(value, format_spec)


def format_percent(fraction: float | None) -> str:
    return format_number(fraction, ".1%")


def build_counts_table(caption: str, heading: str, counts: Mapping[str, int]) -> Table:
    total = sum(counts.values())
    rows = [
        [name, f"{count:,}", format_percent(compute_ratio(count, total))]
        for name, count in [*counts.items(), ("All", total)]
    ]
    return Table(caption, [heading, "Count", "Share"], rows, has_total=True)


def build_annotator_table(annotators: Iterable[Mapping[str, Any]], titles: Mapping[str, str]) -> Table:
    """`titles` has each column's title by key. An integer is a count, and any other value a fraction."""
    rows = [
        [
            annotator["annotator"],
            *(
                f"{value:,}" if isinstance(value, int) else format_percent(value)
                for value in map(annotator.get, titles)
            ),
        ]
        for annotator in annotators
    ]
    return Table("Results by annotator", ["Annotator", *titles.values()], rows)
