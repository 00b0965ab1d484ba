"""Keeping a recording's result, score and stage in step with what is known of it."""

from dataclasses import replace

from sqlalchemy import delete
from sqlalchemy.orm import Session

from core.analysis.assemble import assemble
from core.analysis.result import ANALYSIS_VERSION, Analysis, VoiceResult
from core.analysis.setup import Setup
from core.audio.sound import Span
from core.clinic.active_model import active_card, active_model
from core.clinic.erasure import doom_unconsented_audio
from core.clinic.pictures import content_units
from core.clinic.schema import Recording, Result
from core.clinic.scores import score_results
from core.clinic.standing import refresh_standing
from core.clinic.vocabulary import Stage
from core.measures.measured import Measured
from core.speech.corrections import apply_corrections
from core.tasks import SPOKEN_TASKS


def setup_of(session: Session, recording: Recording) -> Setup:
    card, result = active_card(session), result_in_work(recording)
    return Setup(
        recording.task,
        recording.examiner,
        wanted_turns(result) if result else recording.examiner_turns,
        english=recording.visit.patient.tested_in_english,
        content_units=content_units(session, recording.picture),
        compare=bool(card and card.acoustic_set == "compare" and card.task is recording.task),
    )


def result_in_work(recording: Recording) -> Result | None:
    """The result under the present analysis version, complete or not."""
    return next((each for each in recording.results if each.version == ANALYSIS_VERSION), None)


def wanted_turns(result: Result) -> tuple[Span, ...]:
    """What the voice measures must leave out, now that the clinician has corrected the speakers."""
    if result.hearing:
        corrected = apply_corrections(result.hearing, result.recording.review.corrections)
        if corrected.examiner_turns != result.hearing.examiner_turns:
            return corrected.examiner_turns
    return result.first_turns


def analysis_of(session: Session, result: Result) -> Analysis:
    recording, voice = result.recording, result.voice
    if not recording.audio_name and wanted_turns(result) != voice.examiner_turns:
        # The stored voice stays, so that undoing the correction brings it back.
        voice = unmeasurable(result, "the speakers changed after the audio was erased")
    return assemble(setup_of(session, recording), voice, result.hearing, recording.review)


def store_voice(session: Session, recording: Recording, voice: VoiceResult) -> None:
    result = result_in_work(recording)
    if result is None:
        result = Result(version=ANALYSIS_VERSION, first_turns=voice.examiner_turns, revision=0)
        recording.results.append(result)
    result.voice = voice
    remeasure(session, result)


def remeasure(session: Session, result: Result) -> None:
    """Derive the measures and the score again, and decide what the recording waits for next."""
    recording = result.recording
    with session.no_autoflush:
        analysis = analysis_of(session, result)
        assert analysis.voice is not None
        speakers_changed = wanted_turns(result) != analysis.voice.examiner_turns
        result.revision += 1
        result.measured, result.model_inputs = analysis.measured, analysis.model_inputs
        result.problem, result.transcript_source = analysis.problem, analysis.transcript_source
        result.is_complete = result.hearing is not None or recording.task not in SPOKEN_TASKS
    if result.version == ANALYSIS_VERSION:
        waiting_for = Stage.DONE if result.is_complete else Stage.WORDS
        recording.stage, recording.failure = Stage.VOICE if speakers_changed else waiting_for, None
    session.flush()
    if (model := active_model(session)) and model.card.task is recording.task:
        score_results(session, model, [result])
    _conclude(session, recording)


def unmeasurable(result: Result, reason: str) -> VoiceResult:
    """The voice with every measure withheld, as it can't be measured for the corrected speakers."""
    voice = result.voice
    keys = [*voice.measured.values, *voice.measured.withheld]
    return replace(
        voice,
        measured=Measured.withholding(keys, reason),
        model_inputs={},
        examiner_turns=wanted_turns(result),
    )


def fail(session: Session, recording: Recording, reason: str) -> None:
    recording.stage, recording.failure = Stage.FAILED, reason
    _conclude(session, recording)


def requeue(session: Session, recording: Recording) -> None:
    """Analyse the audio afresh, if it is still here. The clinician's corrections are kept."""
    if recording.audio_name and recording.stage is not Stage.RECEIVING:
        session.execute(
            delete(Result).filter_by(recording_id=recording.id, version=ANALYSIS_VERSION)
        )
        session.expire(recording, ["results"])
        recording.stage, recording.failure = Stage.VOICE, None
        recording.revision += 1


def _conclude(session: Session, recording: Recording) -> None:
    doom_unconsented_audio(session, recording.visit.patient)
    refresh_standing(session, recording.visit.patient_id)
