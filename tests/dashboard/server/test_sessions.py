import pytest

from core.clinic.audit import AuditFilter, read_log
from dashboard.server import sessions as module
from dashboard.server.sessions import LONGEST_S, Sessions, session_id
from dashboard.server.team import Member


class Clock:
    now = 0

    def time(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def test_activity_keeps_a_session_but_not_for_ever(clinic, clock):
    sessions = Sessions(clinic, idle_s=900)
    busy, idle = (session_id(sessions.begin(Member(name, False))) for name in ("Busy", "Idle"))
    for clock.now in range(0, LONGEST_S, 800):
        sessions.find(busy).note_activity()
        assert bool(sessions.find(idle)) == (clock.now < 900)
    sessions.forget_expired()
    clock.now = LONGEST_S
    assert sessions.find(busy) is None
    last = read_log(clinic, AuditFilter())[0][0]
    assert (last.actor, last.action, last.subject) == ("Idle", "signed out", "by the timeout")
