"""What `extract`, `evaluate` and `train` print."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from cli.terminal import console, say
from core.cohorts.cohort import Cohort
from core.learning.card import Card
from core.learning.evaluation import Evaluation
from core.reports.evaluation import tables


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
    if card.caveats:
        say(*card.caveats)
    argument = str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'
    say("A clinic would accept this model. To activate it:", f"  cogvox serve --model {argument}")
