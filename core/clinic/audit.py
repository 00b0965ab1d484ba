"""The audit log: who did what to whose record. A change is noted in its own transaction."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from sqlalchemy import func, select

from core.clinic.clinic import Clinic, find
from core.clinic.columns import now
from core.clinic.schema import AuditEntry, Patient, Recording
from core.clinic.vocabulary import Action
from core.errors import StorageError


def note(clinic: Clinic, action: Action, subject: str, patient_id: str | None = None) -> None:
    """Never fails: on a full disk the entry waits in memory, so that records stay readable."""
    fields = {"actor": clinic.actor, "action": action, "subject": subject, "patient_id": patient_id}
    clinic.unsaved_audit.append(fields | {"at": now()})
    with suppress(StorageError):
        save_waiting_entries(clinic)


def save_waiting_entries(clinic: Clinic) -> None:
    taken: list[dict[str, Any]] = []
    with suppress(IndexError):
        while True:
            taken.append(clinic.unsaved_audit.popleft())
    try:
        if taken:
            with clinic.writing() as session:
                session.add_all(AuditEntry(**fields) for fields in taken)
    except StorageError:
        clinic.unsaved_audit.extend(taken)
        raise


def note_view(clinic: Clinic, subject: str, patient_id: str | None) -> None:
    note(clinic, Action.VIEWED, subject, patient_id)


def note_listening(clinic: Clinic, recording_id: str) -> None:
    with clinic.reading() as session:
        patient_id = find(session, Recording, recording_id).visit.patient_id
    note_view(clinic, "audio", patient_id)


def note_export(clinic: Clinic, subject: str, patient_id: str | None) -> None:
    """Fails on a full disk, so that nothing leaves unrecorded."""
    with clinic.writing() as session:
        clinic.audit(session, Action.EXPORTED, subject, patient_id)


@dataclass(frozen=True)
class AuditFilter:
    actor: str | None = None
    action: Action | None = None
    patient_id: str | None = None
    until: date | None = None
    """The last day to include, by this computer's clock."""


def read_log(
    clinic: Clinic, wanted: AuditFilter, *, limit: int = 50, offset: int = 0
) -> list[tuple[AuditEntry, Patient | None]]:
    """Newest first, each with its patient unless it has none or they were erased."""
    clinic.require_administrator()
    query = select(AuditEntry, Patient).outerjoin(Patient, Patient.id == AuditEntry.patient_id)
    if wanted.patient_id:
        query = query.where(AuditEntry.patient_id == wanted.patient_id)
    for column, value in ((AuditEntry.actor, wanted.actor), (AuditEntry.action, wanted.action)):
        if value:
            # An expression uses no index, which leaves the patient's: always the narrowest.
            query = query.where((column.concat("") if wanted.patient_id else column) == value)
    if wanted.until:
        query = query.where(AuditEntry.at <= datetime.combine(wanted.until, time.max))
    with clinic.reading() as session:
        page = query.order_by(AuditEntry.at.desc()).limit(limit).offset(offset)
        return [(entry, patient) for entry, patient in session.execute(page)]


def actors(clinic: Clinic) -> list[str]:
    """Everyone in the log. One step along the index for each, where DISTINCT would read it all."""
    clinic.require_administrator()
    found = [""]
    with clinic.reading() as session:
        first = select(func.min(AuditEntry.actor))
        while actor := session.scalar(first.where(AuditEntry.actor > found[-1])):
            found.append(actor)
    return found[1:]
