"""One patient, or the whole clinic, as a CSV or xlsx file with a row for each visit."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import SystemRandom
from typing import Literal

from sqlalchemy import select

from core.clinic.audit import note_export
from core.clinic.clinic import Clinic
from core.clinic.database import storage_errors
from core.clinic.history import History, get_history, read_histories
from core.clinic.pictures import picture_names
from core.clinic.schema import Patient
from core.reports.tables.columns import columns
from core.reports.tables.rows import rows_of
from core.tables.write import Value, csv_bytes, xlsx_bytes

Format = Literal["csv", "xlsx"]

_PATIENTS_AT_ONCE = 50


def patient_table(
    clinic: Clinic, patient_id: str, kind: Format, *, deidentified: bool = False
) -> bytes:
    history = get_history(clinic, patient_id)
    note_export(clinic, _subject("table of visits", deidentified), patient_id)
    return table_bytes([history], picture_names(clinic), kind, deidentified)


def clinic_table(
    clinic: Clinic,
    kind: Format,
    *,
    deidentified: bool = False,
    progress: Callable[[float], object] = lambda share: None,
) -> bytes:
    clinic.require_administrator()
    note_export(clinic, _subject("table of the whole clinic", deidentified), None)
    with clinic.reading() as session:
        ids = list(session.scalars(select(Patient.id).order_by(Patient.record_key)))
    if deidentified:
        SystemRandom().shuffle(ids)  # The order would give the record numbers away.
    return table_bytes(_histories(clinic, ids, progress), picture_names(clinic), kind, deidentified)


def table_bytes(
    histories: Iterable[History], pictures: Mapping[str, str], kind: Format, deidentified: bool
) -> bytes:
    rows = _rows(histories, pictures, deidentified)
    if kind == "csv":
        return csv_bytes(rows)
    meanings = [(f"{n}. {c.name}", c.meaning) for n, c in enumerate(columns(deidentified), 1)]
    with storage_errors():
        return xlsx_bytes(
            {
                "Visits": rows,
                "Columns": [("Column of the sheet Visits, by its number", "Meaning"), *meanings],
            }
        )


def _rows(
    histories: Iterable[History], pictures: Mapping[str, str], deidentified: bool
) -> Iterator[list[Value]]:
    names = [column.name for column in columns(deidentified)]
    yield [*names]
    for number, history in enumerate(histories, 1):
        for row in rows_of(history, pictures, deidentified):
            row["participant"] = number
            yield [*map(row.get, names)]


def _histories(
    clinic: Clinic, ids: list[str], progress: Callable[[float], object]
) -> Iterator[History]:
    """A few at a time, so that memory stays small and no long read holds up an erasure."""
    for start in range(0, len(ids), _PATIENTS_AT_ONCE):
        progress(start / len(ids))
        batch = ids[start : start + _PATIENTS_AT_ONCE]
        with clinic.reading() as session:
            patients = session.scalars(select(Patient).where(Patient.id.in_(batch))).all()
            histories = read_histories(session, sorted(patients, key=lambda p: batch.index(p.id)))
        yield from histories


def _subject(subject: str, deidentified: bool) -> str:
    return subject + ", de-identified" * deidentified
