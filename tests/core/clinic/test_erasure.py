import random
from datetime import date, timedelta

import pytest
from sqlalchemy import select, update

from core.analysis.workers import WorkerError
from core.clinic import erasure
from core.clinic.audio_erasure import count_audio, erase_audio
from core.clinic.clinic import Clinic
from core.clinic.columns import now
from core.clinic.erasure import erase_patient, erase_unconsented_audio, finish_erasure
from core.clinic.patients import PatientDetails, add_patient
from core.clinic.queue import hand_in, next_job
from core.clinic.schema import AuditEntry, Base, Capture, Patient, Recording, Visit
from core.clinic.takes import add_piece, begin_take, finish_take
from core.clinic.uploads import Upload, add_upload
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.clinic.vocabulary import Action, Stage
from core.errors import NotFoundError
from core.tasks import Task
from tests.support.clinics import analysed, naming, new_patient, some_audio, voice_result
from tests.support.storage import files_of, rows_of


def files_with(clinic, word):
    return [name for name, content in files_of(clinic.folder).items() if word in content.lower()]


def take_under_way(clinic, patient, notes=""):
    visit = start_visit(clinic, patient.id, VisitDetails(date.today(), notes=notes))
    take = begin_take(clinic, visit.id, Task.VOWEL, Capture("test"))
    add_piece(clinic, take, 0, some_audio())
    return take


@pytest.mark.both_databases
def test_erasing_leaves_the_clinic_as_if_they_had_never_come(clinic):
    analysed(clinic, new_patient(clinic), task=Task.ANIMALS)
    before = rows_of(clinic), files_of(clinic.folder / "audio")
    patient = new_patient(clinic, name="Quillfeather")
    analysed(clinic, patient, task=Task.ANIMALS, hearing=naming(["quillfeather", "dog"]))
    take = take_under_way(clinic, patient, notes="Mrs Quillfeather was tired. " * 300)

    assert erase_patient(clinic, patient.id)

    assert (rows_of(clinic), files_of(clinic.folder / "audio")) == before
    assert files_with(clinic, b"quillfeather") == []
    assert "quillfeather" not in repr(rows_of(clinic, leave_out=())).lower()
    with pytest.raises(NotFoundError):
        add_piece(clinic, take, 0, b"late")


def test_no_copy_is_left_behind_by_rows_that_moved_between_pages(tmp_path):
    clinic, chance = Clinic.open(tmp_path), random.Random(0)
    with clinic.writing() as session:
        # As another program would leave it: without SQLite's own wiping.
        session.connection().exec_driver_sql("PRAGMA secure_delete=0")
        ids = [
            add_patient(clinic, session, PatientDetails(f"{n}", f"Name{n}x")).id for n in range(99)
        ]
        for patient_id in chance.choices(ids, k=300):
            grown = update(Patient).values(latest_result="." * chance.randrange(900))
            session.execute(grown.filter_by(id=patient_id))
    for number in range(0, 99, 10):
        assert files_with(clinic, b"name%dx" % number)
        erase_patient(clinic, ids[number])
        assert files_with(clinic, b"name%dx" % number) == []


def test_an_erasure_cut_short_by_a_crash_is_finished_later(tmp_path, monkeypatch):
    clinic = Clinic.open(tmp_path)
    patient = new_patient(clinic, name="Quillfeather")
    analysed(clinic, patient, task=Task.VOWEL)
    monkeypatch.setattr(erasure, "finish_erasure", lambda _clinic: False)
    erase_patient(clinic, patient.id)
    assert files_with(clinic, b"quillfeather")
    assert finish_erasure(Clinic.open(tmp_path))
    assert files_with(clinic, b"quillfeather") == []
    assert files_of(tmp_path / "audio") == {}


def test_every_table_goes_with_its_patient_or_is_known_to_name_nobody():
    theirs = {"patient"}
    for table in Base.metadata.sorted_tables:
        if any(
            k.column.table.name in theirs and k.ondelete == "CASCADE" for k in table.foreign_keys
        ):
            theirs.add(table.name)
    assert set(Base.metadata.tables) - theirs == {
        "audit",
        "doomed_file",
        "model",
        "picture",
        "preference",
        "training",
    }


@pytest.mark.both_databases
def test_audio_alone_is_erased_for_one_visit_or_for_all(clinic):
    patient, other = new_patient(clinic), new_patient(clinic)
    first, second = (analysed(clinic, patient, date(2024, n, 1), Task.ANIMALS) for n in (1, 2))
    others = analysed(clinic, other, task=Task.VOWEL)
    results = rows_of(clinic)["result"]

    erase_audio(clinic, patient.id, first.visit_id)
    assert set(files_of(clinic.folder / "audio")) == {second.id, others.id}
    assert (count_audio(clinic, patient.id), count_audio(clinic, patient.id, first.visit_id)) == (
        1,
        0,
    )
    erase_audio(clinic, patient.id)
    assert set(files_of(clinic.folder / "audio")) == {others.id}
    assert rows_of(clinic)["result"] == results


def test_erasing_audio_ends_the_work_on_it(clinic):
    patient = new_patient(clinic)
    again = analysed(clinic, patient, task=Task.ANIMALS)
    waiting = add_upload(clinic, patient.id, Upload(some_audio(), date(2024, 6, 1), Task.VOWEL))
    job = next_job(clinic, Stage.VOICE)
    with clinic.writing() as session:
        session.execute(update(Recording).filter_by(id=again.id).values(stage=Stage.VOICE))
    take_under_way(clinic, patient)

    erase_audio(clinic, patient.id)
    hand_in(clinic, job, voice_result())

    takes = get_visit(clinic, waiting.visit_id).chosen
    assert takes[Task.ANIMALS].stage is Stage.DONE
    assert "audio was erased" in takes[Task.VOWEL].failure
    assert len(rows_of(clinic)["recording"]) == 2
    assert files_of(clinic.folder / "audio") == {}


@pytest.mark.both_databases
def test_audio_without_consent_does_not_outlast_a_forgotten_visit(clinic):
    for keep in (False, True):
        finish_take(
            clinic, kept := take_under_way(clinic, new_patient(clinic, consent_to_keep_audio=keep))
        )
        hand_in(clinic, next_job(clinic, Stage.VOICE), voice_result())
    erase_unconsented_audio(clinic)
    assert len(files_of(clinic.folder / "audio")) == 2
    with clinic.writing() as session:
        session.execute(update(Visit).values(created_at=now() - timedelta(hours=25)))
    erase_unconsented_audio(clinic)
    assert set(files_of(clinic.folder / "audio")) == {f"{kept}.flac"}


def test_audio_without_consent_outlasts_a_crash_by_a_week_and_its_erasure_is_logged(clinic):
    patient = new_patient(clinic, consent_to_keep_audio=False)
    add_upload(clinic, patient.id, Upload(some_audio(), date(2024, 1, 1)))
    hand_in(clinic, next_job(clinic, Stage.VOICE), WorkerError("The analysis crashed."))
    for days, kept in ((6, 1), (8, 0)):
        with clinic.writing() as session:
            session.execute(update(Recording).values(created_at=now() - timedelta(days=days)))
        erase_unconsented_audio(clinic)
        assert len(files_of(clinic.folder / "audio")) == kept
        with clinic.reading() as session:
            erasures = session.scalars(select(AuditEntry).filter_by(action=Action.ERASED)).all()
        assert [entry.patient_id for entry in erasures] == [patient.id] * (1 - kept)
