"""Models of generated cohorts, and patients whose voices come from such a cohort."""

from functools import cache

from core.clinic.vocabulary import Diagnosis
from core.learning.methods import Method, Protocol
from core.learning.train import train
from core.tasks import Task
from tests.support.clinics import analysed, new_patient
from tests.support.cohorts import cohort, cohort_table, inputs_of

VOICES = {"signal": {"voice": 4}, "inputs": ["voice"]}


@cache
def voice_model(seed=0):
    """One that a real clinic accepts."""
    return train(cohort(60, seed=seed, **VOICES), Method.CPCA_LR, Protocol(folds=3))


@cache
def age_model():
    """One whose groups differ in age alone."""
    confounded = cohort(80, signal={"age": 2}, inputs=["voice"])
    return train(confounded, Method.CPCA_LR, Protocol(folds=3))


def diagnosed_patients(clinic, count, task=Task.PICTURE):
    """Each with one recording. Half have dementia, and rougher voices."""
    table, filed = cohort_table(count, seed=5, **VOICES), []
    for ill, voice in zip(table["label"], inputs_of(table), strict=True):
        diagnosis = Diagnosis.DEMENTIA if ill else Diagnosis.NO_IMPAIRMENT
        patient = new_patient(clinic, diagnosis=diagnosis)
        filed.append((patient, analysed(clinic, patient, task=task, **voice)))
    return filed
