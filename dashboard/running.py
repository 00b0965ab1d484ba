"""The clinic that this process serves, and its background work."""

from core.clinic.clinic import Clinic
from core.clinic.jobs import Jobs
from core.clinic.preferences import get_preferences

_clinic: Clinic
_jobs: Jobs


def begin(served: Clinic, background: Jobs) -> None:
    global _clinic, _jobs
    _clinic, _jobs = served, background


def clinic() -> Clinic:
    """The clinic, acting as whoever is using it."""
    return _clinic.acting_as(get_preferences(_clinic).clinician)


def jobs() -> Jobs:
    return _jobs
