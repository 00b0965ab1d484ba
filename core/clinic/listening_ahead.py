"""Choosing what the idle recogniser should start on before it is asked."""

import time
from dataclasses import dataclass, field

from sqlalchemy import or_, select

from core.clinic.clinic import Clinic
from core.clinic.queue import Job, job_of
from core.clinic.schema import Recording
from core.clinic.takes import received_bytes
from core.clinic.vocabulary import Route, Stage
from core.tasks import SPOKEN_TASKS

_EVERY_S = 2.0


@dataclass
class ListeningAhead:
    clinic: Clinic
    _last: dict[tuple[str, Stage], tuple[float, int]] = field(default_factory=dict)
    """When each recording was last heard, and the size that its file had."""

    def next_job(self) -> Job | None:
        """A recording that Praat is still measuring, or else the take heard longest ago."""
        arriving = (Recording.stage == Stage.RECEIVING) & (Recording.route == Route.BROWSER)
        measuring = (Recording.stage == Stage.VOICE) & ~Recording.results.any()
        candidates = select(Recording).where(
            or_(arriving, measuring & ~Recording.in_backlog), Recording.task.in_(SPOKEN_TASKS)
        )
        with self.clinic.reading() as session:
            takes = {(take.id, take.stage): take for take in session.scalars(candidates)}
            self._last = {key: self._last.get(key, (0.0, 0)) for key in takes}
            for key in sorted(takes, key=lambda key: self._last[key]):
                (heard_at, heard_size), size = (
                    self._last[key],
                    received_bytes(self.clinic, takes[key]),
                )
                if size > heard_size and time.monotonic() - heard_at > _EVERY_S:
                    self._last[key] = (time.monotonic(), size)
                    return job_of(self.clinic, session, takes[key])
        return None
