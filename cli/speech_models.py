"""`cogvox speech-models`."""

from pathlib import Path
from typing import Annotated

import typer


def speech_models(
    export: Annotated[
        Path | None, typer.Option(help="Also copy them here, for a computer with no internet.")
    ] = None,
) -> None:
    """Download the speech models now, and not at the first recording."""
    from cli.terminal import progress_on_stderr
    from core.speech.models import ensure_models, export_models

    with progress_on_stderr() as progress:
        ensure_models(lambda step, done: progress(done, step))
    if export:
        export_models(export)
        typer.echo(f"Copy {export} to the other computer, and set COGVOX_WHISPER to it there.")
    else:
        typer.echo("The speech models are ready.")
