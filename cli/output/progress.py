"""A progress bar on standard error, or occasional lines where that is not a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

BAR_DELAY, LOG_INTERVAL = 0.5, 10.0  # Seconds before a terminal gets a bar, and between the lines that a log gets.


@contextmanager
def progress(noun: str = "games") -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call often with the work done and wanted. Short work shows nothing."""
    with ExitStack() as stack:
        terminal = sys.stderr.isatty()
        due = time.monotonic() + (BAR_DELAY if terminal else LOG_INTERVAL)
        bar: Callable[[int, int], None] | None = None

        def update(done: int, wanted: int) -> None:
            nonlocal due, bar
            if time.monotonic() < due:
                return
            due = time.monotonic() + (0.1 if terminal else LOG_INTERVAL)
            if terminal:
                bar = bar or stack.enter_context(_bar(noun))
                bar(done, wanted)
            else:
                click.echo(f"{done:,} of {wanted:,} {noun}", err=True)

        yield update


@contextmanager
def _bar(noun: str) -> Iterator[Callable[[int, int], None]]:
    # Rich is slow to import, and short work never shows a bar.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    # Short enough that the echo of Ctrl-C does not wrap the line, which would then not be cleared.
    columns = BarColumn(24), f"{{task.completed:,}} of {{task.total:,}} {noun}", TimeRemainingColumn()
    # No thread of its own, as worker processes may be forked while it shows.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as shown:
        task = shown.add_task("", total=1, visible=False)
        yield lambda done, wanted: shown.update(task, completed=done, total=wanted, visible=True, refresh=True)
