"""Which revision of the schema a database has, and moving it to a later one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, inspect

from core.clinic.database import WRITES, is_sqlite
from core.errors import InputError


@cache
def known_revisions() -> tuple[str, ...]:
    """The newest first."""
    scripts = ScriptDirectory.from_config(_config(None))
    return tuple(script.revision for script in scripts.walk_revisions())


def stored_revision(connection: Connection) -> str | None:
    """None for an empty database. One that this release can't use is refused."""
    stored = MigrationContext.configure(connection).get_current_revision()
    if stored is None and inspect(connection).get_table_names():
        raise InputError("The database holds another program's tables. Give Cogvox an empty one.")
    if stored and stored not in known_revisions():
        raise InputError(
            "This clinic was saved by a newer Cogvox, and has been left as it is. "
            "Upgrade Cogvox to open it."
        )
    return stored


@contextmanager
def changing_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction: if any step fails, the database is as it was."""
    with engine.execution_options(**{WRITES: True}).connect() as connection:
        if is_sqlite(engine):
            # SQLite alters a table by dropping it, which would cascade to every row below it.
            driver: Any = connection.connection.driver_connection
            driver.execute("PRAGMA foreign_keys=0")
            connection.detach()
        with connection.begin():
            yield connection
            if is_sqlite(engine) and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise InputError("Some records have lost their owner, so nothing was changed.")


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(_config(connection), revision)


def _config(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config
