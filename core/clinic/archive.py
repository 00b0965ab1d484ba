"""The backup file, which is the same whatever database it came from.

It is a zip of `manifest.json`, `tables/NAME.jsonl` (the column names, then a row a line) and
`audio/NAME`. Its last 64 bytes, the zip's comment, are the SHA-256 of all that comes before.
"""

import base64
import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from pydantic import BaseModel
from sqlalchemy import Column, Connection, Engine, MetaData, Table, func, select

from core.clinic.columns import now
from core.clinic.revisions import stored_revision
from core.clinic.vocabulary import Stage
from core.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"
SEAL_BYTES = 64

_CHUNK_BYTES = 1 << 20
_LEFT_OUT = ("alembic_version", "doomed_file")
_FROM_TEXT: dict[type, Callable[[str], Any]] = {
    bytes: base64.b64decode,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
}


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    revision: str
    """Of the schema that the rows belong to."""
    made_at: datetime
    is_demo: bool
    patients: int
    audio_files: int
    missing_audio_files: int
    """Named by a recording, but not in this file."""


def write_archive(
    engine: Engine, audio_folder: Path | None, file: Path, *, is_demo: bool = False
) -> Manifest:
    """The caller sees to it that no audio is deleted meanwhile."""
    with _new_file(file) as stream:
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zipped:
            with engine.connect() as snapshot:
                made_at, revision = now(), stored_revision(snapshot)
                tables = stored_tables(snapshot)
                for table in tables.values():
                    _write_table(snapshot, table, zipped)
                patients = snapshot.scalar(select(func.count()).select_from(tables["patient"]))
                take = tables["recording"].c
                with_audio = select(take.audio_name, take.stage).where(take.audio_name.is_not(None))
                takes = snapshot.execute(with_audio).all()
            copied = {name for name, _ in takes if _copy_audio(audio_folder, name, zipped)}
            manifest = Manifest(
                revision=revision or "",
                made_at=made_at,
                is_demo=is_demo,
                patients=patients or 0,
                audio_files=len(copied),
                missing_audio_files=sum(
                    name not in copied and stage != Stage.RECEIVING for name, stage in takes
                ),
            )
            zipped.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            zipped.comment = bytes(SEAL_BYTES)
        stream.write(seal_of(stream))
    return manifest


def stored_tables(connection: Connection) -> dict[str, Table]:
    """As the database has them, which an older one needs; each before those that refer to it."""
    metadata = MetaData()
    metadata.reflect(connection)
    return {table.name: table for table in metadata.sorted_tables if table.name not in _LEFT_OUT}


def seal_of(stream: IO[bytes]) -> bytes:
    """The checksum that belongs at the end, where this leaves the stream."""
    left, digest = stream.seek(0, os.SEEK_END) - SEAL_BYTES, hashlib.sha256()
    stream.seek(0)
    while left > 0 and (chunk := stream.read(min(left, _CHUNK_BYTES))):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()


def value_reader(column: Column[Any]) -> Callable[[Any], Any]:
    kind = column.type.python_type
    parse = _FROM_TEXT.get(kind)

    def read(value: Any) -> Any:
        if value is not None and type(value) is not (str if parse else kind):
            raise TypeError("SQLite would store it all the same")
        return parse(value) if parse and value is not None else value

    return read


def _as_text(value: bytes | date) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def _write_table(snapshot: Connection, table: Table, zipped: ZipFile) -> None:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    with zipped.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as member:
        member.write(f"{encode(table.columns.keys())}\n".encode())
        for row in snapshot.execute(select(table).execution_options(yield_per=100)):
            member.write(f"{encode(tuple(row))}\n".encode())


def _copy_audio(folder: Path | None, name: str, zipped: ZipFile) -> bool:
    if folder is None:
        return False
    try:
        zipped.write(folder / name, f"audio/{name}", ZIP_STORED)
    except FileNotFoundError:
        return False
    return True


@contextmanager
def _new_file(file: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner only. It takes its name once it is whole, and never another's."""
    if os.path.lexists(file):
        raise InputError(f"{file} already exists, and is never overwritten. Choose another name.")
    handle, partial = tempfile.mkstemp(".partial", f"{file.name}.", file.parent)
    try:
        with os.fdopen(handle, "w+b") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        file.touch(mode=0o600, exist_ok=False)
        Path(partial).replace(file)
    finally:
        Path(partial).unlink(missing_ok=True)
