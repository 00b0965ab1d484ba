"""`cogvox analyze`."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from core.errors import CogvoxError, InputError, ModelUnavailableError
from core.tasks import Task

if TYPE_CHECKING:
    from core.analysis.result import Analysis
    from core.analysis.setup import Setup


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"


def analyze(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Audio, video, or a .cha, .TextGrid or .txt file."),
    ],
    task: Annotated[Task, Option(case_sensitive=False)] = Task.PICTURE,
    voice_only: Annotated[bool, Option("--voice-only", help="Recognise no words.")] = False,
    examiner: Annotated[bool, Option("--examiner", help="A second person speaks.")] = False,
    transcript: Annotated[Path | None, Option(help="Take the words from this file.")] = None,
    picture: Annotated[
        str | None, Option(help="Count content units: park or cookie-theft.")
    ] = None,
    model: Annotated[Path | None, Option(metavar="DIR|demo", help="Score with this model.")] = None,
    age: Annotated[float | None, Option(min=0, max=130, help="In years, for the norms.")] = None,
    sex: Annotated[Sex | None, Option(case_sensitive=False)] = None,
    education: Annotated[float | None, Option(min=0, max=40, metavar="YEARS")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Measure recordings, and score them with a model or against norms."""
    from cli import analysis_printing as printing
    from core.analysis.setup import Setup
    from core.measures.pictures.builtin import PICTURES
    from core.norms.expected import Demographics

    if picture and picture not in PICTURES:
        raise InputError(f"--picture must be one of: {', '.join(PICTURES)}.")
    if transcript and len(files) > 1:
        raise InputError("--transcript belongs to one recording. Give one FILE with it.")
    scorer = None
    if model:
        from core.learning.shipped import open_model

        scorer = open_model(model)
    setup = Setup(
        task,
        examiner,
        transcript=transcript,
        content_units=PICTURES[picture].units if picture else (),
        voice_only=voice_only,
        compare=bool(scorer and scorer.card.acoustic_set == "compare"),
    )
    failed = False
    for file, outcome in _analyses(files, setup):
        if isinstance(outcome, CogvoxError):
            failed = True
            printing.print_failure(file, outcome, as_json)
        else:
            report = printing.Report(file, outcome, Demographics(age, sex, education), scorer)
            printing.print_json(report) if as_json else printing.print_tables(report)
    raise typer.Exit(int(failed))


def _analyses(files: list[str], setup: Setup) -> Iterator[tuple[str, Analysis | CogvoxError]]:
    from cli.terminal import progress_on_stderr, say
    from core.analysis.pipeline import analyze
    from core.analysis.workers import Workers

    with Workers(1) as workers:
        for file in files:
            outcome: Analysis | CogvoxError
            try:
                with progress_on_stderr() as progress:
                    run = partial(analyze, file, workers=workers)
                    try:
                        outcome = run(setup, progress=lambda step, done: progress(done, step))
                    except ModelUnavailableError as error:
                        say(f"Only the voice is measured. {error}", stderr=True)
                        outcome = run(replace(setup, voice_only=True))
            except CogvoxError as error:
                outcome = error
            yield file, outcome
