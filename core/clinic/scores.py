"""Scoring results with the active model."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session, selectinload, undefer

from core.clinic.active_model import active_model
from core.clinic.clinic import Clinic
from core.clinic.schema import Patient, Recording, Result, StoredScore, Visit
from core.clinic.standing import refresh_standing
from core.learning.model import Model
from core.learning.score import Score, Unscored
from core.speech.transcript import TranscriptSource
from core.tasks import Task

_PATIENTS_AT_ONCE = 10


def model_arguments(
    result: Result, task: Task
) -> tuple[dict[str, float], Task, TranscriptSource | None]:
    """What a model is given to score or to explain `result`."""
    return result.measured.values | result.model_inputs, task, result.transcript_source


def score_results(session: Session, model: Model, results: Sequence[Result]) -> None:
    """Store the model's outcome for each of these results of its task."""
    outcomes = model.score_many(model_arguments(result, model.card.task) for result in results)
    for result, outcome in zip(results, outcomes, strict=True):
        _store(session, result, model, Unscored(result.problem) if result.problem else outcome)


def rescore_some(clinic: Clinic) -> bool:
    """Bring a few patients' histories under the active model. False once none is left."""
    if not patients_to_rescore(clinic):
        return False
    with clinic.writing() as session:
        stale = select(Patient).where(Patient.standing_is_stale).limit(_PATIENTS_AT_ONCE)
        patients = session.scalars(stale.with_for_update()).all()
        patient_ids = [patient.id for patient in patients]
        for patient in patients:
            patient.standing_is_stale = False
        if model := active_model(session):
            theirs = select(Result).join(Recording).join(Visit)
            theirs = theirs.where(
                Visit.patient_id.in_(patient_ids), Recording.task == model.card.task
            ).options(undefer(Result.model_inputs), selectinload(Result.scores))
            unscored = [each for each in session.scalars(theirs) if not each.outcome(model.card.id)]
            score_results(session, model, unscored)
        for patient_id in patient_ids:
            refresh_standing(session, patient_id)
    return True


def patients_to_rescore(clinic: Clinic) -> int:
    with clinic.reading() as session:
        return session.scalar(select(func.count()).where(Patient.standing_is_stale)) or 0


def _store(session: Session, result: Result, model: Model, outcome: Score | Unscored) -> None:
    score = next((each for each in result.scores if each.model_id == model.card.id), None)
    if score is None:
        score = StoredScore(result_id=result.id, model_id=model.card.id)
        session.add(score)
    score.result_revision, score.outcome = result.revision, outcome
