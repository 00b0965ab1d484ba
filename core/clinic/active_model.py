"""Reading the clinic's models, each parsed once."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.clinic.clinic import find
from core.clinic.schema import StoredModel
from core.learning.bundle import load_bundle
from core.learning.card import Card
from core.learning.model import Model

# An id is a digest of the bundle, so an entry can't go stale.
_loaded: dict[str, Model] = {}


def load_model(session: Session, model_id: str) -> Model:
    if model_id not in _loaded:
        _loaded[model_id] = load_bundle(find(session, StoredModel, model_id).bundle)
    return _loaded[model_id]


def active_model(session: Session) -> Model | None:
    model_id = session.scalar(select(StoredModel.id).where(StoredModel.is_active))
    return load_model(session, model_id) if model_id else None


def active_card(session: Session) -> Card | None:
    model = active_model(session)
    return model.card if model else None
