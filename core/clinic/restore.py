"""Making a new clinic from a backup. It appears whole, or not at all."""

import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from sqlalchemy import Connection, Table, exc, select

from core.clinic.archive import FORMAT, MANIFEST, Manifest, seal_of, stored_tables, value_reader
from core.clinic.database import postgresql_engine, sqlite_engine, storage_errors
from core.clinic.folder import (
    AUDIO_FOLDER,
    DATABASE_NAME,
    POSTGRESQL_MARK,
    holds_audio,
    holds_clinic,
    make_private,
    only_server,
)
from core.clinic.revisions import changing_schema, known_revisions, stored_revision, upgrade
from core.clinic.schema import Base
from core.errors import InputError

_STAGING = "restoring"
_FILE_NAME = re.compile(r"[0-9a-f]{32}(\.[a-z0-9]{1,8})?")
_BATCH_BYTES = 1 << 20
_LONGEST_ROW_BYTES = 1 << 29
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(LookupError, TypeError, ValueError, OverflowError, exc.IntegrityError, exc.DataError),
)


def restore_backup(
    file: Path, folder: Path, database_url: str | None = None, *, is_demo: bool = False
) -> Manifest:
    """`folder`, and the PostgreSQL database if one is given, must hold no clinic."""
    with storage_errors():
        _require_no_clinic(folder)
        with _checked(file) as (zipped, manifest):
            if manifest.is_demo and not is_demo:
                raise InputError("This is the demo's synthetic clinic. Open it with `cogvox demo`.")
            with _staging(folder) as staging:
                _extract_audio(zipped, staging)
                if database_url:
                    _into_postgresql(zipped, manifest, staging, database_url)
                else:
                    _into_sqlite(zipped, manifest, staging)
    return manifest


def _require_no_clinic(folder: Path) -> None:
    if holds_clinic(folder) or holds_audio(folder):
        raise InputError(
            f"{folder} already holds a clinic, which is never overwritten. "
            "Restore into a new folder with --data-dir, or move this one away first."
        )


@contextmanager
def _checked(file: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    damaged = InputError(
        f"{file} is damaged, or is not a Cogvox backup. Nothing was changed. Try another copy."
    )
    try:
        stream = file.open("rb")
    except OSError as error:
        raise InputError(f"{file} can't be read ({error.strerror}). Check its name.") from error
    try:
        with stream:
            if seal_of(stream) != stream.read():
                raise damaged
            with ZipFile(stream) as zipped, zipped.open(MANIFEST) as member:
                fields = json.loads(member.read(_BATCH_BYTES))
                if fields["format"] > FORMAT or fields["revision"] not in known_revisions():
                    raise InputError(
                        f"{file} was made by a newer Cogvox. Upgrade Cogvox to restore it."
                    )
                yield zipped, Manifest.model_validate(fields)
    except _DAMAGE as error:
        raise damaged from error


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Inside `folder`, so that moving out of it is a rename. A failure leaves nothing behind."""
    staging = folder / _STAGING
    with ExitStack() as undo:
        for path in (folder, folder / AUDIO_FOLDER, folder / "server.lock"):
            if not path.exists():
                undo.callback(_remove_if_empty, path)
        make_private(folder)
        with only_server(folder):
            _require_no_clinic(folder)
            shutil.rmtree(staging, ignore_errors=True)  # Left by a restore that was killed.
            try:
                make_private(staging)
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
        undo.pop_all()


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()


def _extract_audio(zipped: ZipFile, staging: Path) -> None:
    needed = sum(member.file_size for member in zipped.infolist())
    if needed > shutil.disk_usage(staging).free:
        raise InputError(
            f"The backup needs {needed / 1e6:,.0f} MB, which {staging.parent} does not have. "
            "Free some space, or choose another folder."
        )
    for member in zipped.namelist():
        if member.startswith("audio/"):
            target = staging / AUDIO_FOLDER / _file_name(member.removeprefix("audio/"))
            target.touch(mode=0o600)
            with zipped.open(member) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)


def _file_name(name: str) -> str:
    if not _FILE_NAME.fullmatch(name):
        raise ValueError("Not a name that Cogvox gives to audio")
    return name


def _into_sqlite(zipped: ZipFile, manifest: Manifest, staging: Path) -> None:
    engine = sqlite_engine(staging / DATABASE_NAME)
    try:
        with changing_schema(engine) as connection:
            _load(zipped, manifest, connection)
    finally:
        engine.dispose()
    _move_out(staging, DATABASE_NAME)


def _into_postgresql(zipped: ZipFile, manifest: Manifest, staging: Path, url: str) -> None:
    engine = postgresql_engine(url)
    try:
        with changing_schema(engine) as connection:
            if stored_revision(connection):
                raise InputError(
                    "The database already holds a clinic, which is never overwritten. "
                    "Create an empty one, and name it in COGVOX_DATABASE_URL."
                )
            _load(zipped, manifest, connection)
            (staging / POSTGRESQL_MARK).touch(mode=0o600)
    finally:
        engine.dispose()
    _move_out(staging, POSTGRESQL_MARK)


def _move_out(staging: Path, last: str) -> None:
    (staging.parent / AUDIO_FOLDER).rmdir()
    # The database's log is still there if it could not be folded in, as on a full disk.
    for name in (AUDIO_FOLDER, *(log.name for log in staging.glob("*-wal")), last):
        (staging / name).rename(staging.parent / name)


def _load(zipped: ZipFile, manifest: Manifest, connection: Connection) -> None:
    upgrade(connection, manifest.revision)
    for table in stored_tables(connection).values():
        for rows in _batches(zipped, table):
            if table.name == "recording":  # These two become paths.
                for row in rows:
                    _file_name(row["id"])
                    _file_name(row["audio_name"] or row["id"])
            connection.execute(table.insert(), rows)
    upgrade(connection)
    if not manifest.is_demo:  # The demo's is our own, and must open quickly.
        _read_back(connection)


def _read_back(connection: Connection) -> None:
    """Meet now any value that a page would later fail on."""
    for table in Base.metadata.sorted_tables:
        for _row in connection.execute(select(table).execution_options(yield_per=100)):
            pass


def _batches(zipped: ZipFile, table: Table) -> Iterator[list[dict[str, Any]]]:
    with zipped.open(f"tables/{table.name}.jsonl") as member:
        lines = iter(lambda: member.readline(_LONGEST_ROW_BYTES), b"")
        readers = {name: value_reader(table.c[name]) for name in json.loads(next(lines))}
        rows, size = [], 0
        for line in lines:
            cells = zip(readers.items(), json.loads(line), strict=True)
            rows.append({name: read(value) for (name, read), value in cells})
            if (size := size + len(line)) > _BATCH_BYTES:
                yield rows
                rows, size = [], 0
        if rows:
            yield rows
