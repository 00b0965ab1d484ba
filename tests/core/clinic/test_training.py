import io
import threading
import zipfile
from dataclasses import replace
from datetime import date

import psutil
import pytest

from core.clinic import models
from core.clinic.history import get_history
from core.clinic.patients import PatientDetails, get_patient, update_patient
from core.clinic.training import discard_training, get_training, request_training
from core.clinic.training_request import Source, TrainingRequest
from core.clinic.training_runner import SCRATCH_FOLDER, Trainer
from core.clinic.training_set import get_training_set
from core.clinic.visits import move_visit
from core.clinic.vocabulary import Diagnosis
from core.errors import InputError
from core.learning.methods import Method
from core.tasks import Task
from tests.support.clinics import analysed, naming, new_patient
from tests.support.corpora import measured_cohort, vowel_cohort
from tests.support.trainees import VOICES, diagnosed_patients

UPLOAD = TrainingRequest(Source.UPLOAD, "study.csv", method=Method.CPCA_LR)


@pytest.fixture
def table(tmp_path):
    return measured_cohort(tmp_path / "study.csv", people=40, **VOICES).read_bytes()


class Meanwhile(threading.Event):
    """A trainer's `stopping`, which it consults while its process runs. Then `act` is done."""

    def __init__(self, act):
        super().__init__()
        self._acts = [act]

    def is_set(self):
        while self._acts:
            self._acts.pop()()
        return super().is_set()


def train_next(clinic, meanwhile=lambda: None):
    assert Trainer(clinic, Meanwhile(meanwhile)).train_next()
    return get_training(clinic)


def withdraw_consent(clinic, patient):
    stored = get_patient(clinic, patient.id)
    details = replace(PatientDetails.of(stored), consent_to_train=False)
    update_patient(clinic, patient.id, stored.revision, details)


@pytest.mark.both_databases
def test_only_consenting_diagnosed_patients_with_a_sound_recording_are_learnt_from(clinic):
    def patient(task=Task.ANIMALS, hearing=None, **details):
        added = new_patient(clinic, **{"diagnosis": Diagnosis.DEMENTIA} | details)
        analysed(clinic, added, task=task, hearing=hearing)
        return added.id

    used = patient()
    analysed(clinic, get_patient(clinic, used), date(2025, 6, 1), Task.ANIMALS)
    expected = {
        "No consent": patient(consent_to_train=False),
        "No diagnosis": patient(diagnosis=None),
        "In neither group": patient(diagnosis=Diagnosis.MILD_IMPAIRMENT),
        "No recording of the task": patient(Task.VOWEL),
        "shorter than the minute": patient(hearing=replace(naming(5), duration_s=30)),
        "Not tested in English": new_patient(
            clinic, diagnosis=Diagnosis.DEMENTIA, language="Welsh"
        ).id,
    }
    request = TrainingRequest(task=Task.ANIMALS)
    chosen = get_training_set(clinic, request)
    assert [(entry.participant, entry.age) for entry in chosen.entries] == [(used, 75), (used, 76)]
    reasons = {each.id: reason for reason, group in chosen.left_out.items() for each in group}
    assert len(reasons) == len(expected)
    assert all(words in reasons[patient_id] for words, patient_id in expected.items())
    with pytest.raises(InputError, match="5 more with no cognitive impairment and 4 more with dem"):
        request_training(clinic, request)


def test_a_model_of_the_clinics_patients_marks_them_names_none_and_heeds_a_withdrawal(clinic):
    leaver, *stayers = [patient for patient, _ in diagnosed_patients(clinic, 31)]
    request_training(clinic, TrainingRequest())
    assert train_next(clinic, lambda: withdraw_consent(clinic, leaver)).is_pending
    assert models.list_models(clinic) == []

    model_id = train_next(clinic).model_id
    models.activate(clinic, model_id)
    assert get_history(clinic, stayers[0].id).trained_on
    assert not get_history(clinic, leaver.id).trained_on
    misfiled, owner = get_history(clinic, stayers[0].id).visits[0].visit, new_patient(clinic)
    move_visit(clinic, misfiled.id, misfiled.revision, owner.id)
    assert get_history(clinic, owner.id).trained_on
    with zipfile.ZipFile(io.BytesIO(models.export_model(clinic, model_id))) as bundle:
        content = b"".join(map(bundle.read, bundle.namelist()))
    private = [text for p in stayers for text in (p.id, p.name, p.record_number + '"')]
    assert not [text for text in [*private, "1949-", "falls"] if text.encode() in content]

    withdraw_consent(clinic, stayers[0])
    [model] = models.list_models(clinic)
    assert (model.card.evaluation.participants, model.trainees) == (30, 29)


def test_training_resumes_once_after_its_process_is_killed_and_drops_the_upload(clinic, table):
    before = set(psutil.Process().children())

    def kill():
        [worker] = (
            child
            for child in set(psutil.Process().children()) - before
            if "popen_loky" in " ".join(child.cmdline())
        )
        worker.kill()

    request_training(clinic, replace(UPLOAD, name="Our study"), table.replace(b",control", b",", 1))
    with pytest.raises(InputError, match="already being trained"):
        request_training(clinic, UPLOAD, table)
    assert train_next(clinic, kill).is_pending
    training = train_next(clinic)
    [model] = models.list_models(clinic)
    assert (model.card.id, model.card.cohort) == (training.model_id, "Our study")
    assert not model.is_active
    assert "It has no label." in training.notes[0]
    assert not (clinic.folder / SCRATCH_FOLDER).exists()
    assert not Trainer(clinic, threading.Event()).train_next()


def test_a_cancelled_training_leaves_nothing(clinic, table):
    training_id = request_training(clinic, UPLOAD, table)
    assert train_next(clinic, lambda: discard_training(clinic, training_id)) is None
    assert models.list_models(clinic) == []


def test_a_bad_cohort_fails_with_its_row(clinic, table):
    request_training(clinic, UPLOAD, table.replace(b"person-0002", b""))
    assert "study.csv, row 4" in train_next(clinic).failure


def test_a_cohort_on_disk_is_measured_and_trained_on(clinic, tmp_path, monkeypatch):
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path / "cache"))
    request = TrainingRequest(Source.PATH, f'"{vowel_cohort(tmp_path)}"')
    with pytest.raises(InputError, match="demo clinic reads no files"):
        request_training(replace(clinic, is_demo=True), request)
    request_training(clinic, request)
    assert train_next(clinic).failure is None
    [model] = models.list_models(clinic)
    assert (model.card.task, model.card.evaluation.recordings) == (Task.VOWEL, 10)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (TrainingRequest(Source.PATH, " "), "path is missing"),
        (TrainingRequest(Source.PATH, "no such folder"), "Nothing can be read"),
        (UPLOAD, "Choose the table"),
        (replace(UPLOAD, without_sound=True), "nothing to learn from"),
    ],
)
def test_a_request_that_cannot_work_is_refused_at_once(clinic, request_, message):
    with pytest.raises(InputError, match=message):
        request_training(clinic, request_)
    assert get_training(clinic) is None


def test_a_corpus_kept_in_the_data_folder_is_left_alone(clinic):
    (corpus := clinic.folder / "training").mkdir()
    (corpus / "001-0.cha").write_text("@Begin")
    Trainer(clinic, threading.Event())
    assert (corpus / "001-0.cha").read_text() == "@Begin"
