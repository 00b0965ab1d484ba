from dataclasses import replace
from datetime import date

import pytest

from core.audio.sound import Span
from core.clinic import queue, results
from core.clinic.erasure import delete_visit
from core.clinic.history import get_history
from core.clinic.patients import get_patient
from core.clinic.queue import hand_in, next_job, queue_outdated
from core.clinic.recordings import decide_words, open_recording, relabel, save_corrections
from core.clinic.sentences import change_sentence, norms_sentence
from core.clinic.uploads import Upload, add_upload
from core.clinic.visits import move_visit
from core.clinic.vocabulary import Stage
from core.errors import ConflictError, InputError
from core.norms.expected import NormedTest
from core.speech.corrections import Corrections, Rewrite, SwapSpeakers
from core.tasks import Task
from tests.support import hearings
from tests.support.clinics import analysed, naming, new_patient, some_audio, voice_result

DROP_HE_FALLS = Corrections((Rewrite(Span(10, 12), ""),))


def stored(clinic, recording):
    return open_recording(clinic, recording.id).recording


def values(clinic, recording):
    return stored(clinic, recording).result.measured.values


def test_the_voice_stands_while_the_words_are_awaited(clinic):
    recording = add_upload(clinic, new_patient(clinic).id, Upload(some_audio(), date(2024, 1, 1)))
    hand_in(clinic, next_job(clinic, Stage.VOICE), voice_result(f0_mean_hz=123))
    waiting = stored(clinic, recording)
    assert (waiting.stage, waiting.result.measured.values["f0_mean_hz"]) == (Stage.WORDS, 123)
    assert waiting.result.measured.withheld["word_count"] == "needs the transcript"


def test_a_correction_updates_the_measures_and_keeps_the_automatic_version(clinic):
    recording = analysed(clinic, new_patient(clinic))
    before = values(clinic, recording)["word_count"]
    save_corrections(clinic, recording.id, 1, DROP_HE_FALLS)
    assert values(clinic, recording)["word_count"] == before - 2
    assert stored(clinic, recording).result.hearing == hearings.interview()
    assert stored(clinic, recording).stage is Stage.DONE
    with pytest.raises(ConflictError):
        save_corrections(clinic, recording.id, 1, Corrections())


def test_other_speakers_have_the_voice_measured_again_but_nothing_recognised(clinic):
    recording = analysed(clinic, new_patient(clinic))
    save_corrections(clinic, recording.id, 1, Corrections((SwapSpeakers(),)))
    job = next_job(clinic, Stage.VOICE)
    assert job.setup.examiner_turns == (Span(4, 12), Span(18, 27))
    hand_in(clinic, job, voice_result(job.setup.examiner_turns, f0_mean_hz=222))
    assert values(clinic, recording)["f0_mean_hz"] == 222
    assert stored(clinic, recording).stage is Stage.DONE


def test_norms_and_change_follow_the_clinicians_decisions(clinic):
    patient = new_patient(clinic)
    analysed(clinic, patient, date(2023, 6, 1), Task.ANIMALS, naming(22))
    recording = analysed(clinic, patient, date(2024, 6, 1), Task.ANIMALS, naming(12))
    findings = get_history(clinic, patient.id).visits[-1]
    assert findings.norms[NormedTest.ANIMALS].z == pytest.approx(-1.27, abs=0.005)
    assert norms_sentence(findings).startswith("No score is below")
    decide_words(clinic, recording.id, {"dog#1": False, "cat#1": False})
    history = get_history(clinic, patient.id)
    assert norms_sentence(history.visits[-1]).startswith("Below the range expected")
    assert change_sentence(history).startswith("Reliable decline")


@pytest.mark.parametrize("fails", [False, True])
def test_no_reassurance_leaves_out_a_test_that_was_not_compared(clinic, fails):
    patient, today = new_patient(clinic), date(2024, 6, 1)
    words = {Task.LETTER_F: ["fish", "fox", "farm"], Task.LETTER_L: ["lamp", "lion", "leaf"]}
    for day in (date(2023, 6, 1), today):
        for task, first in words.items():
            more = [task[-1] + end for end in ("and", "ight", "ake", "ow", "it", "ast", "ine")]
            analysed(clinic, patient, day, task, naming(first + more))
    analysed(clinic, patient, date(2023, 6, 1), Task.ANIMALS, naming(20))
    if fails:
        add_upload(clinic, patient.id, Upload(some_audio(), today, Task.ANIMALS))
        hand_in(clinic, next_job(clinic, Stage.VOICE), InputError("No voice was found."))
    else:
        analysed(clinic, patient, today, Task.ANIMALS, replace(naming(3), duration_s=40))
    history = get_history(clinic, patient.id)
    warned = "Not compared with norms: animal naming. No other score is below"
    assert norms_sentence(history.visits[-1]).startswith(warned)
    assert history.patient.latest_result.startswith(warned)
    assert change_sentence(history) == "No reliable change detected. Not judged: animal naming."


@pytest.mark.parametrize(("language", "english"), [("English (UK)", True), ("Spanish", False)])
def test_any_english_is_transcribed(clinic, language, english):
    patient = new_patient(clinic, language=language)
    add_upload(clinic, patient.id, Upload(some_audio(), date(2024, 1, 1)))
    assert next_job(clinic, Stage.VOICE).setup.english is english


def test_work_on_a_recording_that_changed_meanwhile_is_dropped(clinic):
    recording = add_upload(clinic, new_patient(clinic).id, Upload(some_audio(), date(2024, 1, 1)))
    job = next_job(clinic, Stage.VOICE)
    relabel(clinic, recording.id, 1, Task.VOWEL, None, examiner=False)
    hand_in(clinic, job, voice_result())
    assert stored(clinic, recording).result is None
    delete_visit(clinic, recording.visit_id)
    hand_in(clinic, job, InputError("There is no such file."))
    assert next_job(clinic, Stage.VOICE) is None


def test_an_upgrade_analyses_again_and_keeps_corrections(clinic, monkeypatch):
    recording = analysed(clinic, new_patient(clinic))
    without_audio = analysed(clinic, new_patient(clinic, consent_to_keep_audio=False))
    save_corrections(clinic, recording.id, 1, DROP_HE_FALLS)
    corrected = values(clinic, recording)["word_count"]
    for module in (queue, results):
        monkeypatch.setattr(module, "ANALYSIS_VERSION", "next")
    queue_outdated(clinic)
    hand_in(clinic, next_job(clinic, Stage.VOICE), voice_result(f0_mean_hz=99))
    assert values(clinic, recording)["word_count"] == corrected
    hand_in(clinic, next_job(clinic, Stage.WORDS), hearings.interview())
    assert stored(clinic, recording).result.version == "next"
    assert values(clinic, recording).items() >= {"f0_mean_hz": 99, "word_count": corrected}.items()
    assert stored(clinic, without_audio).result.version != "next"
    assert next_job(clinic, Stage.VOICE) is None


def test_audio_without_consent_to_keep_it_goes_once_analysed(clinic):
    recording = analysed(clinic, new_patient(clinic, consent_to_keep_audio=False))
    assert not [*(clinic.folder / "audio").iterdir()]
    assert values(clinic, recording)["word_count"] > 0
    save_corrections(clinic, recording.id, 1, Corrections((SwapSpeakers(),)))
    assert "f0_mean_hz" not in values(clinic, recording)
    save_corrections(clinic, recording.id, 2, Corrections())
    assert "f0_mean_hz" in values(clinic, recording)


def test_another_language_is_not_taken_for_saying_nothing(clinic):
    foreign = replace(hearings.interview(), transcript=None, english=False)
    recording = analysed(clinic, new_patient(clinic, language="Spanish"), hearing=foreign)
    result = stored(clinic, recording).result
    assert result.transcript_source is None
    assert {"pause_share_pct", "f0_mean_hz"} <= set(result.measured.values)
    assert "English" in result.measured.withheld["word_count"]


def test_a_visit_can_be_moved_or_deleted(clinic):
    wrong, right = new_patient(clinic), new_patient(clinic)
    recording = analysed(clinic, wrong)
    move_visit(clinic, recording.visit_id, 1, right.id)
    assert get_patient(clinic, wrong.id).last_visit_on is None
    assert get_patient(clinic, right.id).last_visit_on == date(2024, 6, 1)
    assert get_history(clinic, right.id).visits[0].values[Task.PICTURE]
    delete_visit(clinic, recording.visit_id)
    assert get_history(clinic, right.id).visits == [*(clinic.folder / "audio").iterdir()] == []


def test_moving_a_visit_never_erases_its_audio(clinic):
    recording = analysed(clinic, new_patient(clinic))
    with pytest.raises(InputError, match="not consented to audio being kept"):
        move_visit(
            clinic, recording.visit_id, 1, new_patient(clinic, consent_to_keep_audio=False).id
        )
    assert stored(clinic, recording).audio_name
