"""Showing the progress of a long job on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import Progress

_LOG_INTERVAL_SECONDS = 5


@contextmanager
def track_progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. A terminal gets a bar, and a log a periodic line."""
    if sys.stderr.isatty():
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(escape(label), total=total)
            yield lambda done: bar.update(task, completed=done)
        return
    logged_at = time.monotonic()

    def log_progress(done: int) -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at >= _LOG_INTERVAL_SECONDS:
            logged_at = time.monotonic()
            print(f"{label}: {done / max(total, 1):.0%}", file=sys.stderr)

    yield log_progress
