"""An open clinic: its folder, its database, and who is acting in it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Engine, delete, exc, select
from sqlalchemy.orm import Session

from core.clinic.database import WRITES, migrate, sqlite_engine
from core.clinic.schema import AuditEntry, Base, DoomedFile
from core.clinic.vocabulary import Action
from core.errors import ConflictError, InputError, NotFoundError, StorageError

Row = TypeVar("Row", bound=Base)

DATABASE_NAME = "clinic.sqlite"
AUDIO_FOLDER = "audio"
UNNAMED = "Unnamed user"


@dataclass(frozen=True)
class Clinic:
    folder: Path
    engine: Engine
    is_demo: bool = False
    actor: str = UNNAMED
    changed: threading.Condition = field(default_factory=threading.Condition)
    """Notified after each write, so that background work starts at once."""

    @classmethod
    def open(cls, folder: Path, *, is_demo: bool = False) -> Self:
        try:
            for private in (folder, folder / AUDIO_FOLDER):
                private.mkdir(mode=0o700, parents=True, exist_ok=True)
                private.chmod(0o700)
            engine = sqlite_engine(folder / DATABASE_NAME)
            migrate(engine)
        except OSError as error:
            raise InputError(
                f"The data folder {folder} can't be used ({error.strerror}). Choose another."
            ) from error
        except exc.DatabaseError as error:
            raise StorageError(
                f"The database can't be opened ({error.orig}). If it is damaged, restore a backup."
            ) from error
        clinic = cls(folder, engine, is_demo)
        clinic.delete_doomed_files()
        return clinic

    def acting_as(self, actor: str) -> Self:
        return replace(self, actor=actor or UNNAMED)

    def audio_path(self, name: str) -> Path:
        return self.folder / AUDIO_FOLDER / name

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with storage_errors(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction. Its rows stay readable afterwards."""
        engine = self.engine.execution_options(**{WRITES: True})
        with storage_errors(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session
        with self.changed:
            self.changed.notify_all()

    def audit(self, session: Session, action: Action, subject: str, patient_id: str | None) -> None:
        """`subject` is a kind of thing ("visit"), never anything about the patient."""
        session.add(
            AuditEntry(actor=self.actor, action=action, subject=subject, patient_id=patient_id)
        )

    def delete_doomed_files(self) -> None:
        with self.reading() as session:
            names = session.scalars(select(DoomedFile.name)).all()
        if names:
            with self.writing() as session:
                for name in names:
                    self.audio_path(name).unlink(missing_ok=True)
                    session.execute(delete(DoomedFile).filter_by(name=name))

    def close(self) -> None:
        self.engine.dispose()


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, exc.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error.orig).splitlines()[0]
        raise StorageError(
            f"The clinic's storage failed ({cause}). What was saved before is safe. "
            "Free some disk space, or check the database, and try again."
        ) from error


def find(session: Session, kind: type[Row], row_id: str, *options: Any) -> Row:
    row = session.get(kind, row_id, options=options) if row_id.isalnum() else None
    if row is None:
        raise NotFoundError(f"This {kind.__tablename__} no longer exists. Go back to the patients.")
    return row


def find_to_change(
    session: Session, kind: type[Row], row_id: str, revision: int | None = None
) -> Row:
    """Lock the row. Given the `revision` that the user saw, refuse if it has changed since."""
    row: Any = find(session, kind, row_id)
    session.refresh(row, with_for_update=True)
    if revision is not None:
        if row.revision != revision:
            raise ConflictError(
                f"Someone changed this {kind.__tablename__} after you opened it, so your change "
                "was not saved. Look at what it holds now, and make your change again."
            )
        row.revision += 1
    return row  # type: ignore[no-any-return]
