"""Finding a data folder's database, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Engine

from core.clinic.archive import write_archive
from core.clinic.columns import now
from core.clinic.database import postgresql_engine, sqlite_engine, storage_errors
from core.clinic.folder import (
    DATABASE_NAME,
    POSTGRESQL_MARK,
    UPGRADE_COPIES,
    holds_audio,
    holds_clinic,
    make_private,
    only_server,
)
from core.clinic.revisions import changing_schema, known_revisions, stored_revision, upgrade
from core.errors import InputError

_NO_DATABASE = (
    "{} holds audio, but its database is missing or empty. Check the folder and "
    "COGVOX_DATABASE_URL, or restore a backup into a new folder."
)


def open_database(folder: Path, database_url: str | None) -> Engine:
    try:
        _require_right_kind(folder, database_url)
        make_private(folder)
        path = folder / DATABASE_NAME
        engine = postgresql_engine(database_url) if database_url else sqlite_engine(path)
    except OSError as error:
        raise InputError(
            f"The data folder {folder} can't be used ({error.strerror}). Choose another."
        ) from error
    try:
        with storage_errors():
            _bring_up_to_date(folder, engine, on_postgresql=bool(database_url))
    except BaseException:
        engine.dispose()
        raise
    return engine


def _require_right_kind(folder: Path, database_url: str | None) -> None:
    if database_url and (folder / DATABASE_NAME).exists():
        raise InputError(
            f"The clinic in {folder} uses SQLite, but COGVOX_DATABASE_URL is set. To move it to "
            "PostgreSQL, back it up without that setting, and restore it into a new folder with it."
        )
    if not database_url and (folder / POSTGRESQL_MARK).exists():
        raise InputError(f"The clinic in {folder} uses PostgreSQL. Set COGVOX_DATABASE_URL.")
    if holds_audio(folder) and not holds_clinic(folder):
        raise InputError(_NO_DATABASE.format(folder))


def _bring_up_to_date(folder: Path, engine: Engine, *, on_postgresql: bool) -> None:
    with engine.connect() as connection:
        stored = stored_revision(connection)
    if stored is None:
        if holds_audio(folder):
            raise InputError(_NO_DATABASE.format(folder))
        if on_postgresql:
            (folder / POSTGRESQL_MARK).touch(mode=0o600)
        with changing_schema(engine) as connection:
            upgrade(connection)
    elif not holds_clinic(folder):
        raise InputError(
            f"The database holds a clinic whose audio is not in {folder}. "
            "Give that clinic's folder with --data-dir."
        )
    elif stored != known_revisions()[0]:
        with only_server(folder):
            (folder / UPGRADE_COPIES).mkdir(mode=0o700, exist_ok=True)
            # Without the audio, which a migration never touches.
            copy = folder / UPGRADE_COPIES / f"{now():%Y%m%d-%H%M%S-%f}-revision-{stored}.zip"
            write_archive(engine, None, copy)
            with changing_schema(engine) as connection:
                upgrade(connection)
