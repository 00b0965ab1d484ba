"""Filling a clinic with the demo's patients, through the steps that a real visit takes."""

import io
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path

import av
import numpy as np
from joblib import Memory

from core.analysis.assemble import fluency_sheet
from core.analysis.result import ANALYSIS_VERSION
from core.analysis.steps import voice_step, words_step
from core.audio.decode import resample
from core.audio.sound import SPEECH_RATE, Sound
from core.clinic.clinic import Clinic, find
from core.clinic.erasure import doom_audio
from core.clinic.patients import PatientDetails, register
from core.clinic.queue import hand_in, next_job
from core.clinic.recordings import decide_words, mark_reviewed, open_recording
from core.clinic.schema import Capture, Recording
from core.clinic.uploads import Upload, add_upload
from core.clinic.visits import VisitDetails, get_visit, update_visit
from core.clinic.vocabulary import Route, Sense, Stage
from core.measures.pictures.builtin import DEFAULT_PICTURE
from core.tasks import Task
from tools.demo.cohort import aged, mmse_at
from tools.demo.stories import STORIES, Moment, Story
from tools.voices.takes import describe_picture, hold_vowel, name_words
from tools.voices.voice import random_voice

CLINICIAN = "Demo clinician"


def fill(clinic: Clinic, cache: Path) -> None:
    memory = Memory(cache, verbose=0)
    record, analyse = memory.cache(_recorded), memory.cache(_analysed, ignore=["path"])
    for number, story in enumerate(STORIES, 1):
        patient = register(clinic, _details(number, story))
        for count, moment in enumerate(story.visits):
            seed = 1000 * number + 10 * count
            day = date.today() - timedelta(days=round(30.4 * moment.months_ago))
            for task in Task if moment.letters else (Task.PICTURE, Task.ANIMALS):
                audio, turns = record(number, story.sex.value, moment, task, seed)
                take = add_upload(
                    clinic, patient.id, Upload(audio, day, task, False, DEFAULT_PICTURE)
                )
                _as_if_recorded_here(clinic, take.id, day, moment, turns)
                while job := next_job(clinic, Stage.VOICE) or next_job(clinic, Stage.WORDS):
                    known_by = (take.audio_sha256, ANALYSIS_VERSION)
                    hand_in(clinic, job, analyse(job.path, job.stage, job.setup, known_by))
                _conclude(clinic, take.id, moment, keep_audio=moment is story.visits[-1])
            rng = np.random.default_rng(seed)
            mmse = mmse_at(moment.severity, rng)
            moca = mmse - int(rng.integers(1, 4)) if moment.letters else None
            details = VisitDetails(day, CLINICIAN, "", mmse, moca, Sense.ADEQUATE, Sense.AIDED)
            update_visit(clinic, take.visit_id, get_visit(clinic, take.visit_id).revision, details)
            print(f"{story.name}: visit {count + 1}", flush=True)


def _details(number: int, story: Story) -> PatientDetails:
    born = date.today() - timedelta(days=round(365.25 * story.age) + 37 * number)
    return PatientDetails(
        f"DEMO-{number:03d}",
        story.name,
        born,
        story.sex,
        story.education_years,
        consent_to_record=True,
        consent_to_keep_audio=True,
        consent_to_train=True,
        diagnosis=story.diagnosis,
    )


def _recorded(number, sex, moment: Moment, task: Task, seed: int):
    # A quiet clinic, unlike the rooms of the cohort, and a voice that is pleasant to listen to.
    voice = replace(random_voice(500 + number, sex), snr_db=42, direct_db=24, reverb_s=0.25)
    voice = aged(replace(voice, jitter=0.004, shimmer=0.04, breathiness=0.03), moment.severity)
    if task is Task.PICTURE:
        take = describe_picture(voice, moment.severity, seed)
    elif task is Task.VOWEL:
        take = hold_vowel(voice, seed)
    else:
        counts = dict(zip((Task.LETTER_F, Task.LETTER_L), moment.letters or (), strict=False))
        take = name_words(voice, task, counts.get(task, moment.animals), seed + len(task))
    return _as_opus(take.sound), take.examiner_turns


def _analysed(path, stage, setup, _known_by):
    return (voice_step if stage is Stage.VOICE else words_step)(path, setup)


def _as_opus(sound: Sound) -> bytes:
    """Small enough to ship."""
    samples = resample(sound, SPEECH_RATE).channels
    frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
    frame.rate = SPEECH_RATE
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=SPEECH_RATE, layout="mono", bit_rate=24_000)
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()


def _as_if_recorded_here(clinic: Clinic, take_id: str, day: date, moment: Moment, turns) -> None:
    with clinic.writing() as session:
        take = find(session, Recording, take_id)
        take.route, take.capture = Route.BROWSER, Capture(moment.microphone)
        take.examiner_turns = turns
        take.created_at = datetime.combine(day, time(10)).astimezone()


def _conclude(clinic: Clinic, take_id: str, moment: Moment, keep_audio: bool) -> None:
    if moment.reviewed:
        opened = open_recording(clinic, take_id)
        take = opened.recording
        # Every synthesised answer is a real word, so an unknown one was misheard.
        sheet = fluency_sheet(opened.analysis.hearing, take.task, take.review)
        if sheet and sheet.undecided:
            decide_words(clinic, take_id, {entry.key: True for entry in sheet.undecided})
        mark_reviewed(clinic.acting_as(CLINICIAN), take_id, revision=1)
    with clinic.writing() as session:
        take = find(session, Recording, take_id)
        take.reviewed_at = take.reviewed_at and take.created_at
        if not keep_audio:
            doom_audio(session, [take])
    clinic.delete_doomed_files()
