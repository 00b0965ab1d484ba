"""Scoring results with the active model, and reading back why and what earlier ones said."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session, selectinload, undefer

from core.clinic.active_model import active_model, load_model
from core.clinic.clinic import Clinic, find
from core.clinic.schema import Patient, Recording, Result, StoredScore, Trainee, Visit
from core.clinic.standing import refresh_standing
from core.learning.card import Card
from core.learning.explanation import Explanation
from core.learning.model import Model
from core.learning.score import Score, Unscored
from core.speech.transcript import TranscriptSource
from core.tasks import Task

_PATIENTS_AT_ONCE = 10


@dataclass(frozen=True)
class EarlierScore:
    card: Card
    outcome: Score | Unscored
    trained_on: bool
    is_outdated: bool
    """The recording has been corrected or analysed again since."""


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


def rescoring_progress(clinic: Clinic) -> tuple[int, int]:
    """How many patients are under the active model, and how many there are."""
    counts = select(func.count().filter(~Patient.standing_is_stale), func.count(Patient.id))
    with clinic.reading() as session:
        done, patients = session.execute(counts).one()
    return done, patients


def explain_result(clinic: Clinic, model_id: str, result_id: str) -> Explanation:
    with clinic.reading() as session:
        result = find(session, Result, result_id, undefer(Result.model_inputs))
        model, problem = load_model(session, model_id), result.problem
        arguments = model_arguments(result, result.recording.task)
    return (
        Explanation(Unscored(problem), None, (), (), None) if problem else model.explain(*arguments)
    )


def earlier_scores(clinic: Clinic, visit: Visit, shown: Card | None) -> list[EarlierScore]:
    """What was said of the visit's chosen takes, other than the `shown` model's present score."""
    found = []
    with clinic.reading() as session:
        for take in visit.chosen.values():
            for result in reversed(take.results):
                is_present = result is take.result
                for score in result.scores:
                    if not (is_present and shown and score.model_id == shown.id):
                        trainee = session.get(Trainee, (score.model_id, visit.patient_id))
                        outdated = not is_present or score.result_revision != result.revision
                        card = load_model(session, score.model_id).card
                        found.append(EarlierScore(card, score.outcome, bool(trainee), outdated))
    return found


def patients_to_rescore(clinic: Clinic) -> int:
    with clinic.reading() as session:
        return session.scalar(select(func.count()).where(Patient.standing_is_stale)) or 0


def _store(session: Session, result: Result, model: Model, outcome: Score | Unscored) -> None:
    score = next((each for each in result.scores if each.model_id == model.card.id), None)
    if score is None:
        score = StoredScore(result_id=result.id, model_id=model.card.id)
        session.add(score)
    score.result_revision, score.outcome = result.revision, outcome
