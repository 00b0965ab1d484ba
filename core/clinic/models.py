"""The clinic's models: adding, activating, exporting and removing them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, func, select, update
from sqlalchemy.orm import Session

from core.clinic.active_model import active_model, load_model
from core.clinic.clinic import Clinic, find, find_to_change
from core.clinic.schema import Patient, Recording, StoredModel, StoredScore, Trainee, Training
from core.clinic.vocabulary import Action, Stage
from core.errors import InputError
from core.learning.bundle import load_bundle, read_card, zip_bundle
from core.learning.card import Card
from core.learning.model import Model

_NOT_FOR_THE_DEMO = (
    "The demo clinic scores with synthetic models only, so that nothing in it can be taken for a "
    "finding. Export this model, and import it into a real clinic."
)


@dataclass(frozen=True)
class ClinicModel:
    card: Card
    added_at: datetime
    is_active: bool
    has_scored: bool
    refusal: str | None
    trainees: int | None
    """Of the patients here whom it learnt from, how many still consent. None if there are none."""


def list_models(clinic: Clinic) -> list[ClinicModel]:
    """The active one first, then the newest."""
    query = select(StoredModel, _has_scored(StoredModel.id))
    query = query.order_by(StoredModel.is_active.desc(), StoredModel.added_at.desc())
    marks = select(Trainee.model_id, func.count(), func.count().filter(~Patient.consent_to_train))
    with clinic.reading() as session:
        counts = session.execute(marks.join(Patient).group_by(Trainee.model_id))
        marked = {model_id: (count, withdrawn) for model_id, count, withdrawn in counts}
        return [
            ClinicModel(
                card := load_model(session, row.id).card,
                row.added_at,
                row.is_active,
                has_scored,
                refusal(clinic, card),
                _consenting(card, *marked[row.id]) if row.id in marked else None,
            )
            for row, has_scored in session.execute(query).all()
        ]


def _consenting(card: Card, marked: int, withdrawn: int) -> int:
    """A moved visit marks both its patients, so there can be more marks than participants."""
    return min(marked, card.evaluation.participants) - withdrawn


def get_active_model(clinic: Clinic) -> Model | None:
    with clinic.reading() as session:
        return active_model(session)


def add_model(clinic: Clinic, model: Model, trained_on: Iterable[str] = ()) -> str:
    """Keep `model`, which learnt from the patients with these ids, and return its id."""
    clinic.require_administrator()
    with clinic.writing() as session:
        return store_model(clinic, session, model, trained_on)


def store_model(clinic: Clinic, session: Session, model: Model, trained_on: Iterable[str]) -> str:
    bundle = zip_bundle(model)
    model_id = read_card(bundle).id
    if session.get(StoredModel, model_id) is None:
        session.add(StoredModel(id=model_id, bundle=bundle))
        clinic.audit(session, Action.CREATED, "model", None)
    for patient_id in set(session.scalars(select(Patient.id))).intersection(trained_on):
        session.merge(Trainee(model_id=model_id, patient_id=patient_id))
    return model_id


def import_model(clinic: Clinic, zipped: bytes) -> str:
    clinic.require_administrator()
    return add_model(clinic, load_bundle(zipped))


def export_model(clinic: Clinic, model_id: str) -> bytes:
    clinic.require_administrator()
    with clinic.writing() as session:
        clinic.audit(session, Action.EXPORTED, "model", None)
        return find(session, StoredModel, model_id).bundle


def remove_model(clinic: Clinic, model_id: str) -> None:
    """Its trainees stay marked, in case it is imported again."""
    clinic.require_administrator()
    with clinic.writing() as session:
        stored = find_to_change(session, StoredModel, model_id)
        if stored.is_active or session.scalar(select(_has_scored(model_id))):
            raise InputError(
                "This model is active or has scored recordings, so it stays as part of their "
                "record. To stop using it, deactivate it or activate another."
            )
        session.execute(delete(Training).filter_by(model_id=model_id))
        session.delete(stored)
        clinic.audit(session, Action.ERASED, "model", None)


def refusal(clinic: Clinic, card: Card) -> str | None:
    """Why this clinic won't activate the model, and what to try; None if it will."""
    if clinic.is_demo:
        return None if card.synthetic else _NOT_FOR_THE_DEMO
    return card.refusal


def activate(clinic: Clinic, model_id: str) -> None:
    """Score with this model from now on. The history is scored again in the background."""
    clinic.require_administrator()
    with clinic.writing() as session:
        stored = find_to_change(session, StoredModel, model_id)
        card = load_model(session, model_id).card
        if reason := refusal(clinic, card):
            raise InputError(reason)
        if not stored.is_active:
            if card.acoustic_set == "compare":
                _measure_again_with_compare(session, card)
            _make_active(clinic, session, model_id)


def install(clinic: Clinic, model: Model) -> None:
    """Add and activate `model`; one that is refused is not kept."""
    if reason := refusal(clinic, model.card):
        raise InputError(reason)
    activate(clinic, add_model(clinic, model))


def deactivate(clinic: Clinic, model_id: str) -> None:
    """Stop scoring, unless somebody has activated another model meanwhile."""
    clinic.require_administrator()
    with clinic.writing() as session:
        if find_to_change(session, StoredModel, model_id).is_active:
            _make_active(clinic, session, None)


def deactivate_if_refused(clinic: Clinic) -> None:
    """A database can arrive with its model active: the demo's, served or restored as a clinic."""
    if (model := get_active_model(clinic)) and refusal(clinic, model.card):
        deactivate(clinic, model.card.id)


def _make_active(clinic: Clinic, session: Session, model_id: str | None) -> None:
    session.execute(update(StoredModel).values(is_active=StoredModel.id == (model_id or "")))
    session.execute(update(Patient).values(standing_is_stale=True))
    clinic.audit(session, Action.CHANGED, "active model", None)


def _measure_again_with_compare(session: Session, card: Card) -> None:
    from core.measures.compare import require_compare

    require_compare()
    measured = update(Recording).filter_by(task=card.task, stage=Stage.DONE)
    with_audio = measured.where(Recording.audio_name.is_not(None))
    session.execute(with_audio.values(stage=Stage.VOICE, in_backlog=True))


def _has_scored(model_id: object) -> ColumnElement[bool]:
    return exists().where(StoredScore.model_id == model_id)
