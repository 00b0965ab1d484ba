"""Writing a clinic to one file, while it is in use."""

from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from core.clinic.archive import Manifest, write_archive
from core.clinic.audit import note
from core.clinic.clinic import Clinic
from core.clinic.database import storage_errors
from core.clinic.erasure import finish_erasure
from core.clinic.folder import AUDIO_FOLDER, backup_lock
from core.clinic.vocabulary import Action
from core.errors import InputError, StorageError

_WAIT_S = 60


def write_backup(clinic: Clinic, file: Path) -> Manifest:
    clinic.require_administrator()
    if file.resolve().is_relative_to(clinic.folder.resolve()):
        raise InputError(
            "A backup in the clinic's own folder would be lost with it, and would keep erased "
            "patients there. Write it somewhere else."
        )
    with storage_errors():
        try:
            with backup_lock(clinic.folder).acquire(timeout=_WAIT_S):
                manifest = write_archive(
                    clinic.engine, clinic.folder / AUDIO_FOLDER, file, is_demo=clinic.is_demo
                )
        except Timeout:
            raise InputError("Another backup is running. Try again when it has ended.") from None
        except OSError as error:
            raise StorageError(
                f"The backup {file} could not be written ({error.strerror}). Check that its "
                "folder exists and has room. The clinic is unchanged."
            ) from error
    note(clinic, Action.EXPORTED, "backup")
    with suppress(StorageError):  # The backup is whole, and the server will try again.
        finish_erasure(clinic)
    return manifest
