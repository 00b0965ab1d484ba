"""Clinics filled through the real storage, with made-up analyses in place of the slow steps."""

import itertools
from datetime import date

from core.analysis.result import VoiceResult
from core.audio.encode import encode
from core.audio.quality import Quality
from core.clinic.patients import PatientDetails, register
from core.clinic.queue import hand_in, next_job
from core.clinic.uploads import Upload, add_upload
from core.clinic.vocabulary import Sex, Stage
from core.measures.catalogue import Group, keys_of
from core.measures.measured import Measured
from core.tasks import Task
from tests.support import hearings
from tests.support.cohorts import cohort_table
from tests.support.sounds import vowel

ANIMALS = (  # noqa: SIM905
    "dog cat horse cow pig sheep goat lion tiger zebra giraffe monkey rabbit fox wolf bear "
    "eagle owl duck swan shark whale salmon frog snake camel otter badger beaver moose"
).split()
_numbers = itertools.count(1)
_TYPICAL_VOICE = cohort_table(inputs=("voice",))[keys_of(Group.VOICE)].median().to_dict()


def new_patient(clinic, **details):
    """A woman born in 1949, with 12 years of education, who consents to everything."""
    number = next(_numbers)
    usual = {
        "record_number": f"T-{number}",
        "name": f"Test Patient {number}",
        "born": date(1949, 3, 1),
        "sex": Sex.FEMALE,
        "education_years": 12,
        "consent_to_record": True,
        "consent_to_keep_audio": True,
        "consent_to_train": True,
    }
    return register(clinic, PatientDetails(**usual | details))


def some_audio():
    """A WAV file unlike any before it."""
    return encode(vowel(0.6, seed=next(_numbers)), "wav")


def naming(words):
    """A minute in which `words` are said: a list, or a number of animals."""
    words = ANIMALS[:words] if isinstance(words, int) else words
    said = (hearings.patient(1 + 1.9 * n, 1.6 + 1.9 * n, f"{w},") for n, w in enumerate(words))
    return hearings.hearing_of(60, *said)


def voice_result(turns=(), **values):
    measured = Measured(_TYPICAL_VOICE | values)
    return VoiceResult(Quality(30, 12, 0, 35), measured, {}, turns, (110, 120, 0, 115))


def analysed(clinic, patient, day=date(2024, 6, 1), task=Task.PICTURE, hearing=None, **voice):
    """File a recording, and hand in `hearing` and the `voice` measures as its analysis."""
    recording = add_upload(clinic, patient.id, Upload(some_audio(), day, task, picture="park"))
    hearing = hearing or (hearings.interview() if task is Task.PICTURE else naming(15))
    hand_in(clinic, next_job(clinic, Stage.VOICE), voice_result(hearing.examiner_turns, **voice))
    if task is not Task.VOWEL:
        hand_in(clinic, next_job(clinic, Stage.WORDS), hearing)
    return recording
