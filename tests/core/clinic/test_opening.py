import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations

from core import extras
from core.clinic import opening
from core.clinic.clinic import Clinic
from core.clinic.database import postgresql_engine, sqlite_engine
from core.clinic.erasure import erase_patient
from core.clinic.folder import only_server
from core.clinic.patients import PatientDetails, get_patient, register, search, update_patient
from core.clinic.restore import restore_backup
from core.clinic.revisions import changing_schema, known_revisions, stored_revision, upgrade
from core.clinic.schema import Base
from core.errors import CogvoxError, ConflictError, InputError, StorageError
from core.tasks import Task
from tests.support.clinics import analysed, new_patient
from tests.support.ports import free_port
from tests.support.storage import files_of, rows_of


@pytest.fixture
def old_clinic(tmp_path, database_url):
    """At the first revision, with one patient."""
    folder = tmp_path / "old"
    (folder / "audio").mkdir(parents=True)
    if database_url:
        (folder / "uses-postgresql").touch()
    engine = (
        postgresql_engine(database_url) if database_url else sqlite_engine(folder / "clinic.sqlite")
    )
    with changing_schema(engine) as connection:
        upgrade(connection, "0001")
    new_patient(old := Clinic(folder, engine), name="Quillfeather")
    yield old
    old.close()


def revision_of(clinic):
    with clinic.engine.connect() as connection:
        return stored_revision(connection)


@pytest.mark.both_databases
def test_the_migrations_build_the_schema(clinic):
    with clinic.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.both_databases
def test_a_migration_backs_up_first_and_erasure_reaches_that_copy(
    old_clinic, database_url, tmp_path
):
    before = rows_of(old_clinic)
    clinic = Clinic.open(old_clinic.folder, database_url)
    assert (revision_of(clinic), rows_of(clinic)) == (known_revisions()[0], before)
    (copy,) = (clinic.folder / "before-upgrade").iterdir()
    assert restore_backup(copy, tmp_path / "copy").revision == "0001"
    assert rows_of(Clinic.open(tmp_path / "copy")) == before

    assert erase_patient(clinic, search(clinic)[0][0].id)
    assert not copy.exists()
    clinic.close()


@pytest.mark.both_databases
def test_a_failed_migration_changes_nothing(old_clinic, database_url, monkeypatch):
    def failing(connection):
        upgrade(connection)
        connection.exec_driver_sql("DELETE FROM patient")
        raise OSError(28, "No space left on device")

    before = rows_of(old_clinic)
    monkeypatch.setattr(opening, "upgrade", failing)
    with pytest.raises(StorageError, match="No space left"):
        Clinic.open(old_clinic.folder, database_url)
    assert (revision_of(old_clinic), rows_of(old_clinic)) == ("0001", before)


def test_nothing_migrates_under_a_running_server(old_clinic, database_url):
    with only_server(old_clinic.folder), pytest.raises(CogvoxError, match="already running"):
        Clinic.open(old_clinic.folder, database_url)
    assert revision_of(old_clinic) == "0001"


def test_rebuilding_a_table_keeps_the_rows_below_it(clinic):
    patient = new_patient(clinic)
    analysed(clinic, patient, task=Task.VOWEL)
    with changing_schema(clinic.engine) as connection:
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("patient") as table:
            table.alter_column("language", nullable=True)
    assert len(rows_of(clinic)["result"]) == 1
    erase_patient(clinic, patient.id)
    assert rows_of(clinic)["result"] == []


def test_newer_data_is_refused_untouched(tmp_path):
    Clinic.open(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "clinic.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = files_of(tmp_path)
    with pytest.raises(InputError, match="newer Cogvox"):
        Clinic.open(tmp_path)
    assert files_of(tmp_path) == before


def test_a_damaged_or_lost_database_is_never_replaced_by_an_empty_one(tmp_path):
    clinic = Clinic.open(tmp_path)
    analysed(clinic, new_patient(clinic), task=Task.VOWEL)
    clinic.close()
    (tmp_path / "clinic.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="damaged"):
        Clinic.open(tmp_path)
    (tmp_path / "clinic.sqlite").unlink()
    with pytest.raises(InputError, match="database is missing"):
        Clinic.open(tmp_path)
    assert not (tmp_path / "clinic.sqlite").exists()


def test_a_folder_and_a_database_that_do_not_belong_together(tmp_path, new_postgresql):
    url, foreign = new_postgresql(), new_postgresql()
    Clinic.open(tmp_path / "alone").close()
    Clinic.open(tmp_path / "team", url).close()
    with changing_schema(postgresql_engine(foreign)) as connection:
        connection.exec_driver_sql("CREATE TABLE invoice (id int)")
    for folder, address, reason in [
        ("alone", url, "uses SQLite"),
        ("team", None, "uses PostgreSQL"),
        ("elsewhere", url, "audio is not in"),
        ("elsewhere", foreign, "another program's tables"),
    ]:
        with pytest.raises(InputError, match=reason):
            Clinic.open(tmp_path / folder, address)


@pytest.mark.parametrize(
    "address", ["hunter2", "mysql://u:hunter2@127.0.0.1/d", "postgresql://u:hunter2@127.0.0.1:{}/d"]
)
def test_a_wrong_address_is_explained_without_its_password(tmp_path, address):
    with pytest.raises(CogvoxError, match=r"must look like|check the database") as refusal:
        Clinic.open(tmp_path, address.format(free_port()))
    assert "hunter2" not in str(refusal.value)


def test_the_install_hint_names_the_packages_of_the_team_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _name: None)
    with pytest.raises(CogvoxError, match=r'-m pip install "authlib\S+" "psycopg\[binary\]\S+"$'):
        Clinic.open(tmp_path, "postgresql:///clinic")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_a_shared_folder_keeps_its_permissions_and_our_files_are_private(tmp_path):
    (tmp_path / "letter.txt").touch()
    tmp_path.chmod(0o755)
    new_patient(Clinic.open(tmp_path))
    open_to_others = {path.name for path in tmp_path.iterdir() if path.stat().st_mode & 0o077}
    assert open_to_others <= {"letter.txt"}
    assert tmp_path.stat().st_mode & 0o777 == 0o755


def at_once(count, attempt):
    """What became of each of `count` simultaneous attempts: None, or the type of its error."""
    start = threading.Barrier(count)

    def run(number):
        start.wait()
        attempt(number)

    with ThreadPoolExecutor(count) as pool:
        failures = [each.exception() for each in [pool.submit(run, n) for n in range(count)]]
    return [failure and type(failure) for failure in failures]


@pytest.mark.both_databases
def test_of_simultaneous_edits_or_registrations_exactly_one_wins(clinic):
    patient = new_patient(clinic)

    def edit(number):
        details = replace(PatientDetails.of(patient), education_years=number)
        update_patient(clinic, patient.id, patient.revision, details)

    edits = at_once(8, edit)
    assert edits.count(ConflictError) == 7
    assert get_patient(clinic, patient.id).education_years == edits.index(None)
    registrations = at_once(8, lambda _: register(clinic, PatientDetails("A-1", "Twin")))
    assert (registrations.count(None), registrations.count(InputError)) == (1, 7)


@pytest.mark.both_databases
def test_a_read_sees_one_moment(clinic):
    count = sa.text("SELECT count(*) FROM patient")
    with clinic.reading() as session:
        assert session.scalar(count) == 0
        new_patient(clinic)
        assert session.scalar(count) == 0
