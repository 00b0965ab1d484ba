from datetime import date, datetime
from itertools import product

import pytest
from sqlalchemy import event, exc

from core.clinic.audit import AuditFilter, actors, note_export, note_view, read_log
from core.clinic.clinic import Clinic
from core.clinic.erasure import erase_patient
from core.clinic.schema import AuditEntry
from core.clinic.vocabulary import Action
from tests.support.clinics import new_patient
from tests.support.storage import rows_of


def lines(clinic, **wanted):
    return [
        (entry.actor, entry.action, patient and patient.name)
        for entry, patient in read_log(clinic, AuditFilter(**wanted))
    ]


@pytest.mark.both_databases
def test_the_log_is_read_newest_first_and_filtered(clinic):
    ann, bob = clinic.acting_as("Ann"), clinic.acting_as("Bob")
    stays, leaves = new_patient(ann, name="Stays"), new_patient(ann, name="Leaves")
    note_view(bob, "patient", stays.id)
    note_export(bob, "report", leaves.id)
    erase_patient(ann, leaves.id)

    assert actors(clinic) == ["Ann", "Bob"]
    assert lines(clinic, actor="Bob") == [("Bob", "exported", None), ("Bob", "viewed", "Stays")]
    assert lines(clinic, action=Action.ERASED) == [("Ann", "erased", None)]
    assert lines(clinic, patient_id=stays.id, actor="Ann", action=Action.CREATED) == [
        ("Ann", "created", "Stays")
    ]
    assert len(read_log(clinic, AuditFilter(), limit=3, offset=3)) == 2


def test_a_day_ends_at_local_midnight(clinic):
    with clinic.writing() as session:
        for actor, at in {"in": datetime(2024, 5, 1, 23, 59), "out": datetime(2024, 5, 2)}.items():
            session.add(AuditEntry(at=at, actor=actor, action=Action.VIEWED, subject="visit"))
    assert lines(clinic, until=date(2024, 5, 1)) == [("in", "viewed", None)]


@pytest.mark.both_databases
def test_the_database_refuses_to_change_the_log(clinic, database_url):
    new_patient(clinic)
    before = rows_of(clinic, leave_out=())["audit"]
    third = "TRUNCATE audit" if database_url else "REPLACE INTO audit SELECT * FROM audit"
    for statement in ("UPDATE audit SET actor = 'x'", "DELETE FROM audit", third):
        with pytest.raises(exc.DBAPIError, match="append-only"), clinic.writing() as session:
            session.connection().exec_driver_sql(statement)
    assert rows_of(clinic, leave_out=())["audit"] == before != []


def test_no_filter_reads_more_of_the_log_than_its_page(tmp_path):
    clinic, steps = Clinic.open(tmp_path), []
    with clinic.writing() as session:
        session.connection().exec_driver_sql(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) "
            "INSERT INTO audit (id, at, actor, action, subject, patient_id) "
            "SELECT i, datetime(1e9 + i, 'unixepoch'), 'Ann', 'viewed', 'visit', i % 999 FROM n"
        )

    @event.listens_for(clinic.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1000)

    for wanted in product(
        [None, "Ann", "Bob"],
        [None, Action.VIEWED, Action.ERASED],
        [None, "7"],
        [None, date.today()],
    ):
        steps.clear()
        read_log(clinic, AuditFilter(*wanted))
        actors(clinic)
        assert len(steps) < 10, wanted
