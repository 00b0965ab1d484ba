"""Connecting to SQLite or PostgreSQL, so that both behave alike.

A read sees one snapshot, and writes take turns. No code above this needs a lock order.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from core.errors import InputError, StorageError
from core.extras import require_extra

WRITES = "cogvox_writes"
"""An execution option: the transaction begins by waiting for its turn to write."""

_PATIENCE_S = 30
_WRITERS_LOCK = int.from_bytes(b"cogvox")


def sqlite_engine(path: Path) -> Engine:
    if not path.exists():
        path.touch(mode=0o600)
    path.chmod(0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _PATIENCE_S, "isolation_level": None},
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writes = connection.get_execution_options().get(WRITES)
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def postgresql_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except exc.ArgumentError, ValueError:
        url = None  # The error would quote the password.
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(
            "COGVOX_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE. "
            "Correct it, or leave it unset to use SQLite."
        )
    require_extra("team", "psycopg", "PostgreSQL")
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        # A writer must see what was committed while it waited for its turn.
        isolation_level="READ COMMITTED",
        hide_parameters=True,
        max_overflow=45,
        pool_pre_ping=True,
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get(WRITES):
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{_PATIENCE_S}s'")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    return engine


def is_sqlite(database: Engine | Connection) -> bool:
    return database.dialect.name == "sqlite"


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, exc.DBAPIError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if type(cause) is sqlite3.DatabaseError:
            raise StorageError(
                f"The database is damaged ({cause}). Restore a backup into a new folder."
            ) from error
        if not isinstance(error, OSError | exc.OperationalError | sqlite3.OperationalError):
            raise
        reason = getattr(cause, "strerror", None) or str(cause).partition("\n")[0]
        raise StorageError(
            f"The clinic's storage failed ({reason}). What was saved before is safe. "
            "Free some disk space, or check the database, and try again."
        ) from error


def rewrite_files(engine: Engine, tables: list[str]) -> bool:
    """Leave no trace of the rows deleted from `tables`. False if a reader still holds them."""
    with storage_errors(), closing(engine.raw_connection()) as pooled:
        driver: Any = pooled.driver_connection
        if is_sqlite(engine):
            # secure_delete alone misses the copies left behind when rows move between pages.
            driver.execute("VACUUM")
            return not driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        pooled.detach()  # VACUUM can't run in a transaction, and no other use may run outside one.
        driver.autocommit = True
        quoted = ", ".join(map(engine.dialect.identifier_preparer.quote, tables))
        try:
            # ANALYZE, because the planner's statistics quote names.
            driver.execute(f"VACUUM (FULL, ANALYZE) {quoted}")
        except driver.OperationalError as error:
            raise exc.OperationalError(None, None, error) from error
        return True
