"""`cogvox backup` and `cogvox restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.serve import COMMAND_LINE, DataDir
from core.errors import InputError

if TYPE_CHECKING:
    from core.clinic.archive import Manifest


def backup(
    file: Annotated[Path, typer.Argument(help="The new file, such as clinic.zip.")],
    data_dir: DataDir = None,
) -> None:
    """Write the whole clinic to one file, even while it is running."""
    from core.clinic.backup import write_backup
    from core.clinic.clinic import Clinic
    from core.clinic.folder import holds_clinic
    from core.settings import read_settings

    settings = read_settings(data_dir)
    if not holds_clinic(settings.data_dir):
        raise InputError(f"{settings.data_dir} holds no clinic. Give its folder with --data-dir.")
    clinic = Clinic.open(settings.data_dir, settings.database)
    manifest = write_backup(clinic.acting_as(COMMAND_LINE), file)
    clinic.close()
    print(f"Wrote {file}: {_contents(manifest)}.")
    print("It is not encrypted. Keep it as safe as the clinic itself.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `cogvox backup` wrote.")],
    data_dir: DataDir = None,
) -> None:
    """Check a backup, and make a new clinic from it."""
    from core.clinic.audit import note
    from core.clinic.clinic import Clinic
    from core.clinic.restore import restore_backup
    from core.clinic.vocabulary import Action
    from core.settings import read_settings

    settings = read_settings(data_dir)
    manifest = restore_backup(file, settings.data_dir, settings.database)
    clinic = Clinic.open(settings.data_dir, settings.database)
    note(clinic.acting_as(COMMAND_LINE), Action.CREATED, "clinic, from a backup")
    clinic.close()
    made = f"{manifest.made_at.astimezone():%d %b %Y, %H:%M}"
    print(f"Restored the clinic as it was on {made} into {settings.data_dir}:")
    print(f"{_contents(manifest)}. Erase again any patient who was erased since then.")


def _contents(manifest: Manifest) -> str:
    counts = {"patient": manifest.patients, "audio file": manifest.audio_files}
    text = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    missing = manifest.missing_audio_files
    return f"{text}; the audio of {missing:,} more is missing" if missing else text
