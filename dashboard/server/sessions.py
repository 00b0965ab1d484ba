"""Who is signed in. It is held in memory only, so a restart signs everybody out."""

import hashlib
import secrets
import time
from contextvars import ContextVar
from dataclasses import dataclass, replace

from core.clinic.audit import note
from core.clinic.clinic import Clinic
from core.clinic.vocabulary import Action
from dashboard.server.team import Member

LONGEST_S = 12 * 3600
SESSION_HEADER = "x-cogvox-session"
"""How a socket's session reaches Streamlit, which then resumes a page for that session only."""

request_session: ContextVar[str] = ContextVar("request_session", default="")


@dataclass
class Session:
    id: str
    clinic: Clinic
    """Acting as the person who signed in."""
    idle_s: float
    began_at: float
    active_at: float

    @property
    def left_s(self) -> float:
        # The wall clock, which goes on while the computer sleeps.
        return min(self.active_at + self.idle_s, self.began_at + LONGEST_S) - time.time()

    def note_activity(self) -> None:
        self.active_at = time.time()


class Sessions:
    def __init__(self, clinic: Clinic, idle_s: float) -> None:
        self._clinic, self._idle_s = clinic, idle_s
        self._open: dict[str, Session] = {}

    def begin(self, member: Member) -> str:
        """Returns the secret for the browser to keep."""
        secret, now = secrets.token_urlsafe(32), time.time()
        clinic = replace(
            self._clinic,
            actor=member.name,
            signed_in=True,
            is_administrator=member.is_administrator,
        )
        session = Session(session_id(secret), clinic, self._idle_s, now, now)
        self._open[session.id] = session
        role = "administrator" if member.is_administrator else "clinician"
        note(clinic, Action.SIGNED_IN, f"as {role}")
        return secret

    def refuse(self, name: str) -> None:
        note(self._clinic.acting_as(name), Action.REFUSED, "sign-in")

    def find(self, wanted_id: str) -> Session | None:
        session = self._open.get(wanted_id)
        return session if session and session.left_s > 0 else None

    def end(self, wanted_id: str) -> None:
        if session := self._open.pop(wanted_id, None):
            note(session.clinic, Action.SIGNED_OUT, "" if session.left_s > 0 else "by the timeout")

    def forget_expired(self) -> None:
        for session in list(self._open.values()):
            if session.left_s <= 0:
                self.end(session.id)


def session_id(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
