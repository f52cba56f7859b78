"""The comparison table."""

from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table


class Row(NamedTuple):
    label: str
    measurements: dict[str, float]
    """By tool."""
    has_ratio: bool = True
    is_higher_better: bool = False


def format_ratio(row, name, peers):
    """Return how many times as good as the better peer the tool `name` is."""
    if not row.has_ratio:
        return ""
    value, peer_values = row.measurements[name], [row.measurements[peer] for peer in peers]
    return f"{value / max(peer_values) if row.is_higher_better else min(peer_values) / value:.2f}x"


def print_table(rows, peers, eranos):
    table = Table("", box=box.MARKDOWN)
    for heading in (*peers, eranos, "Ratio to the better peer"):
        table.add_column(heading, justify="right")
    for row in rows:
        for name in (name for name in row.measurements if name not in peers):
            cells = [_format_number(row.measurements[tool]) for tool in (*peers, name)]
            table.add_row(
                row.label if name == eranos else f"  {name}", *cells, format_ratio(row, name, peers)
            )
    Console(width=160).print(table)


def _format_number(measurement):
    return f"{measurement:,.0f}" if measurement >= 100 else f"{measurement:.3g}"
