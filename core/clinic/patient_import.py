"""Registering the patients of a list. Nobody who is registered already is ever changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic
from core.clinic.columns import new_id
from core.clinic.patient_list import ListedPatient, listed_patients
from core.clinic.patients import PatientDetails, column_values, fold, record_key
from core.clinic.schema import AuditEntry, Patient
from core.clinic.vocabulary import Action
from core.errors import ConflictError
from core.tables.cells import DateOrder, column_key
from core.tables.table import Table


class Outcome(StrEnum):
    """Listed by how much they need a look."""

    REFUSED = "Can't be imported"
    INCOMPLETE = "Has unreadable cells"
    NEW = "New"
    REGISTERED = "Already registered"
    REPEATED = "Repeats an earlier row"


@dataclass(frozen=True)
class PreviewRow:
    row: int
    details: PatientDetails | None
    outcome: Outcome
    remarks: tuple[str, ...] = ()


def preview(clinic: Clinic, table: Table, order: DateOrder | None = None) -> list[PreviewRow]:
    """What would become of each row. Nothing is stored."""
    listed = listed_patients(table, order)
    by_key = defaultdict(list)
    for each in listed:
        if each.details:
            by_key[record_key(each.details.record_number)].append(each)
    with clinic.reading() as session:
        registered = _registered(session)
    judged = [row for key, rows in by_key.items() for row in _judged(rows, registered.get(key))]
    judged += [
        PreviewRow(e.row, None, Outcome.REFUSED, e.problems) for e in listed if not e.details
    ]
    return sorted(judged, key=lambda each: each.row)


def importable(rows: Iterable[PreviewRow], *, incomplete: bool = False) -> list[PatientDetails]:
    wanted = {Outcome.NEW, Outcome.INCOMPLETE} if incomplete else {Outcome.NEW}
    return [row.details for row in rows if row.details and row.outcome in wanted]


def import_patients(clinic: Clinic, patients: Sequence[PatientDetails]) -> None:
    """All of them, or none."""
    rows = [column_values(details.checked()) | {"id": new_id()} for details in patients]
    entry = {"actor": clinic.actor, "action": Action.CREATED, "subject": "patient, from a list"}
    with clinic.writing() as session:
        if len({row["record_key"] for row in rows} - _registered(session).keys()) < len(rows):
            raise ConflictError(
                "Some of these record numbers have been registered since the preview, so nothing "
                "was imported. Look at the preview again."
            )
        if rows:
            session.execute(insert(Patient), rows)
            session.execute(insert(AuditEntry), [entry | {"patient_id": row["id"]} for row in rows])


def _registered(session: Session) -> dict[str, tuple[str, date | None]]:
    found = session.execute(select(Patient.record_key, Patient.name, Patient.born))
    return {key: (name, born) for key, name, born in found}


def _judged(
    rows: Sequence[ListedPatient], registered: tuple[str, date | None] | None
) -> list[PreviewRow]:
    """The rows that share one record number."""
    first, details = rows[0], rows[0].details
    assert details is not None
    refusal = None
    if other := next((each for each in rows if each.details != details), None):
        refusal = f"Rows {first.row} and {other.row} share a record number, but differ. Keep one."
    elif registered and not _is_same_person(details, *registered):
        refusal = "A patient of another name or date of birth has this record number. Check both."
    if refusal:
        return [PreviewRow(each.row, each.details, Outcome.REFUSED, (refusal,)) for each in rows]
    repeats = [PreviewRow(each.row, details, Outcome.REPEATED) for each in rows[1:]]
    if registered:
        return [PreviewRow(first.row, details, Outcome.REGISTERED), *repeats]
    outcome = Outcome.INCOMPLETE if first.problems else Outcome.NEW
    return [PreviewRow(first.row, details, outcome, first.problems + first.notes), *repeats]


def _is_same_person(details: PatientDetails, name: str, born: date | None) -> bool:
    listed, stored = (sorted(column_key(fold(each)).split("_")) for each in (details.name, name))
    return listed == stored and (born == details.born or None in (born, details.born))
