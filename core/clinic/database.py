"""Connecting to the database, and bringing it up to date."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event

from core.errors import InputError

WRITES = "cogvox_writes"
"""An execution option: take SQLite's write lock at once, so that a transaction never loses it."""


def sqlite_engine(path: Path) -> Engine:
    path.touch(mode=0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": 30, "isolation_level": None},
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


def migration_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate(engine: Engine, before_change: Callable[[str], object] | None = None) -> None:
    """Create or upgrade the tables. `before_change` gets the revision of data about to change."""
    scripts = ScriptDirectory.from_config(migration_config())
    with engine.connect() as connection:
        stored = MigrationContext.configure(connection).get_current_revision()
    if stored == scripts.get_current_head():
        return
    if stored and stored not in {script.revision for script in scripts.walk_revisions()}:
        raise InputError(
            "This clinic was saved by a newer Cogvox, and has been left as it is. "
            "Upgrade Cogvox to open it."
        )
    if stored and before_change:
        before_change(stored)
    with engine.execution_options(**{WRITES: True}).begin() as connection:
        command.upgrade(migration_config(connection), "head")
