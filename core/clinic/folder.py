"""What a clinic keeps in its data folder, and the locks on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import CogvoxError

AUDIO_FOLDER = "audio"
DATABASE_NAME = "clinic.sqlite"
POSTGRESQL_MARK = "uses-postgresql"
"""In place of the database, so that a forgotten setting can't open an empty clinic here."""
UPGRADE_COPIES = "before-upgrade"


def holds_clinic(folder: Path) -> bool:
    return (folder / DATABASE_NAME).exists() or (folder / POSTGRESQL_MARK).exists()


def holds_audio(folder: Path) -> bool:
    return any((folder / AUDIO_FOLDER).glob("*"))


def make_private(folder: Path) -> None:
    """Close what is ours to other accounts. A folder with other uses keeps its permissions."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    (folder / AUDIO_FOLDER).mkdir(mode=0o700, exist_ok=True)
    (folder / AUDIO_FOLDER).chmod(0o700)


def backup_lock(folder: Path) -> FileLock:
    """Held by a running backup. Audio that it may still need is deleted only afterwards."""
    return FileLock(folder / "backup.lock", mode=0o600)


@contextmanager
def only_server(folder: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / "server.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise CogvoxError(
            "Cogvox is already running for this clinic. Use its link, or stop it first."
        ) from None
    with held:
        yield
