"""The commands, and how their failures are reported."""

import io
import sys

import typer

from cli.analyze import analyze
from cli.backup import backup, restore
from cli.evaluate import evaluate
from cli.extract import extract
from cli.record import record
from cli.serve import demo, serve
from cli.speech_models import speech_models
from cli.train import train
from core.errors import CogvoxError

app = typer.Typer(
    help="Record, measure and follow a patient's speech. Research software, not a medical device.",
    no_args_is_help=True,
    add_completion=False,
    # Rich help costs a tenth of a second, and its tracebacks would print patients' data.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    demo,
    serve,
    analyze,
    record,
    extract,
    evaluate,
    train,
    backup,
    restore,
    speech_models,
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows isn't Unicode.
    try:
        app()
    except CogvoxError as error:
        sys.exit(f"Error: {error}")
