"""Printing and progress. Users' text is never read as markup."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

Progress = Callable[[float, str], None]

_PIPED_WIDTH = 110
_LOG_EVERY_S = 10


def console(stderr: bool = False) -> Console:
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(*lines: str, stderr: bool = False) -> None:
    """Unbroken, so that a path or a command can be copied."""
    console(stderr).print("\n".join(lines), soft_wrap=True)


@contextmanager
def progress_on_stderr() -> Iterator[Progress]:
    """A bar in a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)

        def show(done: float, step: str) -> None:
            if done < bar.tasks[0].completed:
                bar.reset(task)
            bar.update(task, completed=done, description=step)

        yield show


def _logged_progress() -> Progress:
    last_done, due = 1.0, 0.0

    def log(done: float, step: str) -> None:
        nonlocal last_done, due
        if done < last_done or time.monotonic() > due:
            due = time.monotonic() + _LOG_EVERY_S
            say(f"{step}: {done:.0%}", stderr=True)
        last_done = done

    return log
