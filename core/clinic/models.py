"""Adding and activating models."""

from collections.abc import Iterable

from sqlalchemy import select, update

from core.clinic.active_model import active_model, load_model
from core.clinic.clinic import Clinic
from core.clinic.schema import Patient, Recording, StoredModel, Trainee
from core.clinic.vocabulary import Action, Stage
from core.errors import InputError
from core.learning.bundle import zip_bundle
from core.learning.card import Card
from core.learning.model import Model
from core.measures.compare import require_compare
from core.speech.transcript import TranscriptSource


def add_model(clinic: Clinic, model: Model, trained_on: Iterable[str] = ()) -> None:
    """Keep `model`, which learnt from the patients with these ids. It is not yet active."""
    with clinic.writing() as session:
        if session.get(StoredModel, model.card.id):
            return
        session.add(StoredModel(id=model.card.id, bundle=zip_bundle(model)))
        session.flush()
        still_here = set(session.scalars(select(Patient.id))).intersection(trained_on)
        session.add_all(Trainee(model_id=model.card.id, patient_id=each) for each in still_here)
        clinic.audit(session, Action.CREATED, "model", None)


def refusal(clinic: Clinic, card: Card) -> str | None:
    """Why this clinic won't activate the model, and what to try; None if it will."""
    if clinic.is_demo:
        return None
    if card.transcript_source is TranscriptSource.HAND_CODED and not card.refusal:
        return (
            "This model learnt from hand-coded transcripts, so it can't score the automatic ones "
            "of a clinic. Train it again on the cohort's audio."
        )
    return card.refusal


def activate(clinic: Clinic, model_id: str) -> None:
    """Score with this model from now on. The history is scored again in the background."""
    with clinic.writing() as session:
        card = load_model(session, model_id).card
        if reason := refusal(clinic, card):
            raise InputError(reason)
        if session.scalar(select(StoredModel.is_active).filter_by(id=model_id)):
            return
        if card.acoustic_set == "compare":
            require_compare()
            measured = update(Recording).filter_by(task=card.task, stage=Stage.DONE)
            session.execute(
                measured.where(Recording.audio_name.is_not(None)).values(
                    stage=Stage.VOICE, in_backlog=True
                )
            )
        session.execute(update(StoredModel).values(is_active=StoredModel.id == model_id))
        session.execute(update(Patient).values(standing_is_stale=True))
        clinic.audit(session, Action.CHANGED, "active model", None)


def install(clinic: Clinic, model: Model) -> None:
    """Add and activate `model`; one that is refused is not kept."""
    if reason := refusal(clinic, model.card):
        raise InputError(reason)
    add_model(clinic, model)
    activate(clinic, model.card.id)


def deactivate(clinic: Clinic) -> None:
    with clinic.writing() as session:
        session.execute(update(StoredModel).values(is_active=False))
        session.execute(update(Patient).values(standing_is_stale=True))
        clinic.audit(session, Action.CHANGED, "active model", None)


def get_active_model(clinic: Clinic) -> Model | None:
    with clinic.reading() as session:
        return active_model(session)
