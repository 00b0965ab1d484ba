import io
import zipfile
from dataclasses import replace
from datetime import date

import pytest

from core.clinic.audit import AuditFilter, read_log
from core.clinic.history import get_history
from core.errors import ForbiddenError
from core.reports.tables import export
from core.reports.tables.columns import columns
from core.reports.tables.export import clinic_table, patient_table
from core.reports.tables.rows import rows_of
from core.tables.read import parse_table
from tests.support.clinics import new_patient
from tests.support.records import animals_visit, whole_visit, with_demo_model

KINDS = ("csv", "xlsx")


def read(data):
    table = parse_table(data, "export", ["visit"])
    return [{column: table.text(row, column) for column in table.columns} for row in table.rows]


def picked(row, *names):
    return tuple(row[name] for name in names)


@pytest.mark.both_databases
def test_a_row_for_each_visit_in_either_format(clinic):
    patient = new_patient(clinic, name="=1+1 Zoë", record_number="007")
    animals_visit(clinic, patient, date(2023, 6, 1), 26)
    whole_visit(clinic, patient, mmse=0, notes='She said "no";\n@home')
    new_patient(clinic, record_number="008")
    first, second, unseen = rows = read(clinic_table(clinic, "csv"))
    assert read(clinic_table(clinic, "xlsx")) == rows
    assert read(patient_table(clinic, patient.id, "csv")) == [first, second]
    assert picked(second, "record_number", "name", "age", "mmse") == ("007", "=1+1 Zoë", "75", "0")
    assert picked(second, "visit_date", "notes") == ("2024-06-01", 'She said "no";\n@home')
    assert picked(second, "animals_fluency_correct", "animals_z") == ("12", "-1.27")
    assert picked(second, "animals_change", "picture_mattr") == ("Reliable decline", "")
    assert "mattr" in second["picture_withheld"]
    assert picked(first, "animals_change", "picture_state") == ("Change can't be judged yet", "")
    assert picked(unseen, "record_number", "visit") == ("008", "")


def test_every_value_has_a_column_and_the_demo_model_is_marked(clinic):
    patient = new_patient(clinic)
    whole_visit(clinic, patient)
    (row,) = rows_of(get_history(with_demo_model(clinic), patient.id), {}, deidentified=False)
    names = [column.name for column in columns(False)]
    assert len(set(names)) == len(names)
    assert set(row) <= {*names, *(column.name for column in columns(True))}
    assert row["model_is_demo"] == "yes" and 0 <= row["model_score"] <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_deidentified_table_holds_nothing_that_was_typed_and_no_date(clinic, kind):
    patient = new_patient(clinic, name="Quixley", record_number="QX77", born=date(1927, 3, 1))
    animals_visit(clinic, patient, date(2016, 6, 1))
    visit_id = whole_visit(clinic, patient, date(2021, 6, 1), clinician="Dr Zarn", notes="Vexford")
    other = new_patient(clinic, language="Faroese")
    data = clinic_table(clinic, kind, deidentified=True)
    rows = read(data)
    if kind == "xlsx":
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(map(archive.read, archive.namelist()))
    secrets = ["Quixley", "QX77", "Zarn", "Vexford", "Faroese", patient.id, visit_id, other.name]
    assert not [secret for secret in secrets if secret.encode() in data]
    assert not [value for row in rows for value in row.values() if value.count("-") == 2]
    at_89, at_94 = (row for row in rows if row["visit"])
    assert picked(at_89, "age", "days_since_first_visit") == ("89", "0") and at_89["animals_z"]
    assert picked(at_94, "age", "days_since_first_visit", "animals_z") == ("90", "1826", "")
    assert at_89["participant"] == at_94["participant"] and at_94["animals_fluency_correct"] == "12"


def test_the_order_of_a_deidentified_table_tells_nothing(clinic, monkeypatch):
    monkeypatch.setattr(export, "_PATIENTS_AT_ONCE", 8)
    for years in range(20):
        new_patient(clinic, record_number=f"{years:02}", education_years=years)
    in_order, *shuffled = (
        [
            int(row["education_years"])
            for row in read(clinic_table(clinic, "csv", deidentified=hide))
        ]
        for hide in (False, True, True)
    )
    assert in_order == [*range(20)] == sorted(shuffled[0])
    assert in_order != shuffled[0] != shuffled[1]


def test_exports_are_audited_and_the_whole_clinic_is_for_administrators(clinic):
    patient, clinician = new_patient(clinic), replace(clinic, is_administrator=False)
    patient_table(clinician, patient.id, "csv", deidentified=True)
    with pytest.raises(ForbiddenError):
        clinic_table(clinician, "csv", deidentified=True)
    clinic_table(clinic, "csv")
    exported = read_log(clinic, AuditFilter(action="exported"))
    assert [(entry.subject, entry.patient_id) for entry, _ in exported] == [
        ("table of the whole clinic", None),
        ("table of visits, de-identified", patient.id),
    ]
