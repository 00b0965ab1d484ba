import pytest
from typer.testing import CliRunner

from cli.app import app
from core.clinic.audit import AuditFilter, read_log
from core.clinic.clinic import Clinic
from core.errors import InputError
from core.tasks import Task
from tests.support.clinics import analysed, new_patient
from tests.support.storage import rows_of


def run(*arguments, **env):
    return CliRunner().invoke(app, [*map(str, arguments)], env=env, catch_exceptions=False).output


def test_backup_and_restore_move_a_clinic_to_postgresql(tmp_path, new_postgresql):
    clinic, url, file = Clinic.open(tmp_path / "old"), new_postgresql(), tmp_path / "clinic.zip"
    analysed(clinic, new_patient(clinic), task=Task.VOWEL)
    assert "1 patient, 1 audio file." in run("backup", file, "--data-dir", clinic.folder)
    said = run("restore", file, "--data-dir", tmp_path / "new", COGVOX_DATABASE_URL=url)
    assert "1 patient, 1 audio file." in said

    moved = Clinic.open(tmp_path / "new", url)
    assert rows_of(moved) == rows_of(clinic)
    assert read_log(clinic, AuditFilter())[0][0].subject == "backup"
    assert read_log(moved, AuditFilter())[0][0].subject == "clinic, from a backup"
    moved.close()


def test_a_mistyped_folder_gives_no_empty_backup(tmp_path):
    with pytest.raises(InputError, match="holds no clinic"):
        run("backup", tmp_path / "clinic.zip", "--data-dir", tmp_path / "typo")
    assert not any(tmp_path.iterdir())
