"""An open clinic: its folder, its database, and who is acting in it."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from filelock import Timeout
from sqlalchemy import Engine, delete, select
from sqlalchemy.orm import Session

from core.clinic.database import WRITES, storage_errors
from core.clinic.folder import AUDIO_FOLDER, backup_lock
from core.clinic.opening import open_database
from core.clinic.schema import AuditEntry, Base, DoomedFile
from core.clinic.vocabulary import Action
from core.errors import ConflictError, ForbiddenError, NotFoundError, StorageError

UNNAMED = "Unnamed user"


@dataclass(frozen=True)
class Clinic:
    folder: Path
    engine: Engine
    is_demo: bool = False
    actor: str = UNNAMED
    signed_in: bool = False
    """The sign-in provider vouches for the actor's name."""
    is_administrator: bool = True
    changed: threading.Condition = field(default_factory=threading.Condition)
    """Notified after each write, so that background work starts at once."""
    unsaved_audit: deque[dict[str, Any]] = field(default_factory=deque)
    """Entries that a full disk has kept out of the audit log so far."""

    @classmethod
    def open(cls, folder: Path, database_url: str | None = None, *, is_demo: bool = False) -> Self:
        """Create the clinic if need be. Its records are in SQLite, or at `database_url`."""
        clinic = cls(folder, open_database(folder, database_url), is_demo)
        with suppress(StorageError):  # A full disk must not keep the records from being read.
            clinic.delete_doomed_files()
        return clinic

    def acting_as(self, actor: str) -> Self:
        return replace(self, actor=actor or UNNAMED)

    def require_administrator(self) -> None:
        if not self.is_administrator:
            raise ForbiddenError("This is for administrators only. Ask one of them.")

    def audio_path(self, name: str) -> Path:
        return self.folder / AUDIO_FOLDER / name

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with storage_errors(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, while other writers wait. Its rows stay readable afterwards."""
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
        """While a backup runs they stay listed, and are deleted when it ends."""
        with self.reading() as session:
            names = session.scalars(select(DoomedFile.name)).all()
        if names:
            with (
                self.writing() as session,
                suppress(Timeout),
                backup_lock(self.folder).acquire(timeout=0),
            ):
                for name in names:
                    self.audio_path(name).unlink(missing_ok=True)
                    session.execute(delete(DoomedFile).filter_by(name=name))

    def close(self) -> None:
        self.engine.dispose()


def find[Row: Base](session: Session, kind: type[Row], row_id: str, *options: Any) -> Row:
    row = session.get(kind, row_id, options=options) if row_id.isalnum() else None
    if row is None:
        raise NotFoundError(f"This {kind.__tablename__} no longer exists. Go back to the patients.")
    return row


def find_to_change[Row: Base](
    session: Session, kind: type[Row], row_id: str, revision: int | None = None
) -> Row:
    """Given the `revision` that the user saw, refuse if it has changed since."""
    row: Any = find(session, kind, row_id)
    if revision is not None:
        if row.revision != revision:
            raise ConflictError(
                f"Someone changed this {kind.__tablename__} after you opened it, so your change "
                "was not saved. Look at what it holds now, and make your change again."
            )
        row.revision += 1
    return row  # type: ignore[no-any-return]
