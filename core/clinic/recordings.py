"""Reading a recording in full, and the clinician's review of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session, joinedload, selectinload, undefer_group

from core.analysis.result import Analysis
from core.analysis.setup import Review
from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE, Sound
from core.clinic.clinic import Clinic, find, find_to_change
from core.clinic.columns import now
from core.clinic.pictures import content_units
from core.clinic.results import analysis_of, remeasure, requeue, result_in_work
from core.clinic.schema import DETAIL, Recording, Result, Visit
from core.clinic.standing import refresh_standing
from core.clinic.takes import choose
from core.clinic.vocabulary import Action, Stage
from core.errors import InputError, NotFoundError
from core.measures.pictures.units import ContentUnit
from core.speech.corrections import Corrections
from core.tasks import Task


@dataclass(frozen=True)
class OpenRecording:
    recording: Recording
    """With its visit, patient, review and whole results."""
    analysis: Analysis | None
    content_units: tuple[ContentUnit, ...]


def open_recording(clinic: Clinic, recording_id: str) -> OpenRecording:
    with clinic.reading() as session:
        recording = find(
            session,
            Recording,
            recording_id,
            undefer_group(DETAIL),
            joinedload(Recording.visit).joinedload(Visit.patient),
            selectinload(Recording.results).undefer_group(DETAIL).selectinload(Result.scores),
        )
        analysis = analysis_of(session, recording.result) if recording.result else None
        return OpenRecording(recording, analysis, content_units(session, recording.picture))


def sound_for_listening(clinic: Clinic, recording_id: str) -> Sound:
    with clinic.reading() as session:
        name = find(session, Recording, recording_id).audio_name
    if name is None:
        raise NotFoundError("The audio of this recording was not kept.")
    return Sound(decode(clinic.audio_path(name), SPEECH_RATE).mono[None], SPEECH_RATE)


def corrections_of(clinic: Clinic, recording_id: str) -> Corrections:
    with clinic.reading() as session:
        return find(session, Recording, recording_id).review.corrections


def save_corrections(
    clinic: Clinic, recording_id: str, revision: int, corrections: Corrections
) -> None:
    """Update the measures and the score, without recognising again."""
    with clinic.writing() as session:
        recording = find_to_change(session, Recording, recording_id, revision)
        _revise(clinic, session, recording, replace(recording.review, corrections=corrections))


def decide_words(clinic: Clinic, recording_id: str, decisions: Mapping[str, bool]) -> None:
    """Accept or reject fluency answers. Each decision stands alone, so none can undo another's."""
    with clinic.writing() as session:
        recording = find_to_change(session, Recording, recording_id)
        decided = {**recording.review.fluency_decisions, **decisions}
        _revise(clinic, session, recording, replace(recording.review, fluency_decisions=decided))


def _revise(clinic: Clinic, session: Session, recording: Recording, review: Review) -> None:
    recording.review, recording.in_backlog = review, False
    clinic.audit(session, Action.CHANGED, "transcript", recording.visit.patient_id)
    if recording.result:
        remeasure(session, recording.result)


def mark_reviewed(clinic: Clinic, recording_id: str, revision: int) -> None:
    with clinic.writing() as session:
        recording = find_to_change(session, Recording, recording_id, revision)
        recording.reviewed_by, recording.reviewed_at = clinic.actor, now()
        clinic.audit(session, Action.CHANGED, "review", recording.visit.patient_id)
        refresh_standing(session, recording.visit.patient_id)


def choose_take(clinic: Clinic, recording_id: str) -> None:
    """Count this take for its task, in place of a later or earlier one."""
    with clinic.writing() as session:
        take = find_to_change(session, Recording, recording_id)
        choose(take)
        take.in_backlog = False
        clinic.audit(session, Action.CHANGED, "choice of take", take.visit.patient_id)
        refresh_standing(session, take.visit.patient_id)


def retry(clinic: Clinic, recording_id: str) -> None:
    with clinic.writing() as session:
        recording = find_to_change(session, Recording, recording_id)
        if recording.stage is Stage.FAILED and recording.audio_name:
            recording.stage = Stage.WORDS if result_in_work(recording) else Stage.VOICE
            recording.failure, recording.in_backlog = None, False
            refresh_standing(session, recording.visit.patient_id)


def relabel(
    clinic: Clinic,
    recording_id: str,
    revision: int,
    task: Task,
    picture: str | None,
    examiner: bool,
) -> None:
    """Correct what a recording was said to be, and analyse it as that."""
    with clinic.writing() as session:
        recording = find_to_change(session, Recording, recording_id, revision)
        content_units(session, picture)
        recording.picture = picture if task is Task.PICTURE else None
        clinic.audit(session, Action.CHANGED, "recording", recording.visit.patient_id)
        if (task, examiner) == (recording.task, recording.examiner):
            if recording.result:
                remeasure(session, recording.result)
            return
        if not recording.audio_name:
            raise InputError("The audio was not kept, so it can't be analysed as something else.")
        if task is not recording.task and task in recording.visit.chosen:
            raise InputError("The visit already has a recording of that task. Delete one first.")
        if examiner != recording.examiner and not recording.examiner_turns:
            recording.examiner_turns = None
        recording.task, recording.examiner = task, examiner
        recording.reviewed_by = recording.reviewed_at = None
        requeue(session, recording)
        refresh_standing(session, recording.visit.patient_id)
