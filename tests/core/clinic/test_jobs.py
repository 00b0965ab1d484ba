from datetime import date
from time import monotonic, sleep

import pytest

from core.audio.encode import encode
from core.clinic.jobs import Jobs
from core.clinic.recordings import open_recording, retry
from core.clinic.uploads import Upload, add_upload
from core.clinic.vocabulary import Stage
from core.speech.models import export_models
from core.tasks import Task
from tests.support.clinics import new_patient
from tests.support.sounds import noise, vowel

DAY = date(2024, 6, 1)


def wait_for(condition):
    give_up = monotonic() + 120
    while not (found := condition()):
        assert monotonic() < give_up
        sleep(0.05)
    return found


def at_stage(clinic, recording, stage):
    wait_for(lambda: open_recording(clinic, recording.id).recording.stage is stage)
    return open_recording(clinic, recording.id).recording


def test_a_bad_recording_fails_alone_and_keeps_its_audio(clinic):
    patient = new_patient(clinic)
    bad = add_upload(clinic, patient.id, Upload(encode(noise(), "wav"), DAY, Task.VOWEL))
    good = add_upload(clinic, patient.id, Upload(encode(vowel(), "wav"), DAY, Task.VOWEL))
    with Jobs(clinic):
        measures = at_stage(clinic, good, Stage.DONE).result.measured.values
        assert "only noise" in at_stage(clinic, bad, Stage.FAILED).failure
    assert measures["f0_mean_hz"] == pytest.approx(120, abs=1)
    assert clinic.audio_path(bad.audio_name).exists()
    retry(clinic, bad.id)
    assert open_recording(clinic, bad.id).recording.stage is Stage.VOICE


def test_a_visit_saved_without_a_speech_model_finishes_when_it_arrives(
    clinic, shared, tmp_path, monkeypatch
):
    export_models(tmp_path / "on its way")
    monkeypatch.setenv("COGVOX_WHISPER", str(tmp_path / "models"))
    speech = (shared / "containers/61-70968-0000.flac").read_bytes()
    recording = add_upload(clinic, new_patient(clinic).id, Upload(speech, DAY))
    with Jobs(clinic) as jobs:
        assert "holds no speech model" in wait_for(lambda: jobs.notice).text
        assert "f0_mean_hz" in at_stage(clinic, recording, Stage.WORDS).result.measured.values
        (tmp_path / "on its way").rename(tmp_path / "models")
        assert at_stage(clinic, recording, Stage.DONE).result.measured.values["word_count"] > 10
        assert jobs.notice is None
