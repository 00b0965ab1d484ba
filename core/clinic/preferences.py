"""What a clinic has chosen on its Settings page."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic
from core.clinic.schema import Preference
from core.clinic.text import one_line
from core.clinic.vocabulary import Action
from core.errors import ConflictError
from core.measures.pictures.builtin import DEFAULT_PICTURE


@dataclass(frozen=True)
class Preferences:
    clinic_name: str = ""
    clinician: str = ""
    """Who uses this computer, where nobody signs in."""
    picture: str = DEFAULT_PICTURE


def get_preferences(clinic: Clinic) -> Preferences:
    with clinic.reading() as session:
        return _stored(session)


def _stored(session: Session) -> Preferences:
    known = Preference.key.in_([field.name for field in fields(Preferences)])
    rows = session.scalars(select(Preference).where(known))
    return Preferences(**{row.key: row.value for row in rows})


def set_preferences(clinic: Clinic, seen: Preferences | None = None, **chosen: str) -> None:
    """Change the named preferences only. Given those `seen`, refuse if they have changed since."""
    clinic.require_administrator()
    with clinic.writing() as session:
        if seen and seen != _stored(session):
            raise ConflictError(
                "Someone changed the settings after you opened them, so your change was not "
                "saved. Look at them now, and make your change again."
            )
        for key, value in asdict(Preferences(**chosen)).items():
            if key in chosen:
                session.merge(Preference(key=key, value=one_line(value, "name", required=False)))
        clinic.audit(session, Action.CHANGED, "settings", None)
