"""`cogvox record`."""

from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError


def record(
    out: Annotated[Path, typer.Argument(metavar="OUT.wav", help="The file to write.")],
    seconds: Annotated[float, typer.Option(min=0.5, max=1800, help="Ctrl+C stops sooner.")] = 60,
) -> None:
    """Record from this computer's microphone."""
    from core.audio import microphone
    from core.audio.encode import encode

    # Claimed first, so that nobody speaks for a minute into a file that can't be written.
    try:
        out.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise InputError(f"{out} can't be made ({error.strerror}). Choose another name.") from error
    try:
        typer.echo(f"Recording for {seconds:g} s. Press Ctrl+C to stop sooner.", err=True)
        sound = microphone.record(seconds)
    except BaseException:
        out.unlink()
        raise
    out.write_bytes(encode(sound, "flac" if out.suffix.lower() == ".flac" else "wav"))
    typer.echo(f"Saved {sound.duration_s:.1f} s to {out}")
