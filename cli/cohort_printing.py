"""What `extract`, `evaluate` and `train` print. Users' text is never read as markup."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Table

from core.cohorts.cohort import Cohort
from core.learning.card import Card
from core.learning.evaluation import Evaluation
from core.learning.methods import Progress
from core.reports.evaluation import tables
from core.speech.transcript import TranscriptSource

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
        task = bar.add_task("Reading the cohort", total=1)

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


def print_left_out(cohort: Cohort, stderr: bool = False) -> None:
    lines = list(cohort.notes)
    if cohort.left_out:
        lines.append(f"Recordings left out: {len(cohort.left_out)}")
    for reason, items in cohort.left_out_by_reason().items():
        lines.append(f"  {', '.join(map(str, items))}: {reason}")
    if lines:
        say(*lines, "", stderr=stderr)


def left_out_json(cohort: Cohort) -> dict[str, Any]:
    return {"left_out": [asdict(item) for item in cohort.left_out], "notes": cohort.notes}


def print_evaluation(evaluation: Evaluation, more: Iterable[tables.TextTable] = ()) -> None:
    say(tables.describe_cohort(evaluation), "")
    for method, result in evaluation.methods.items():
        say(f"{method}: {result.verdict.sentence}", "")
    main = (tables.results_table, tables.confusion_table, tables.mmse_table)
    for table in (*(build(evaluation) for build in main), *more):
        if table.rows:
            _print_table(table)
    if lines := tables.not_run(evaluation):
        say("Not run", *(f"  {line}" for line in lines), "")


def _print_table(found: tables.TextTable) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(found.columns):
        table.add_column(heading, justify="right" if position else "left", overflow="fold")
    for row in found.rows:
        table.add_row(*row)
    console().print(found.title, style="bold")
    console().print(table)
    say(*filter(None, [found.note]), "")


def print_activation(card: Card, folder: Path) -> None:
    say(
        f"Saved model {card.id} in {folder}. Task: {card.task}. Members: {', '.join(card.members)}."
    )
    if card.refusal:
        say(card.refusal)
        return
    if card.transcript_source is TranscriptSource.HAND_CODED:
        say(
            "It learnt from hand-coded transcripts, so it can't score the automatic ones that a "
            "clinic makes. For a clinic, train on the cohort's audio without --corpus-transcripts."
        )
        return
    argument = str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'
    say("A clinic would accept this model. To activate it:", f"  cogvox serve --model {argument}")
