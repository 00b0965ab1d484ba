"""What a model is to learn from, and how. It is stored, so that training outlives a restart."""

from dataclasses import dataclass
from enum import StrEnum

from core.learning.methods import Method
from core.tasks import Task


class Source(StrEnum):
    PATIENTS = "patients"
    PATH = "path"
    UPLOAD = "upload"


@dataclass(frozen=True)
class TrainingRequest:
    source: Source = Source.PATIENTS
    location: str = ""
    """The cohort's path, or the name of the uploaded table."""
    task: Task | None = None
    """None takes the cohort's only task, or else picture description."""
    positive: tuple[str, ...] = ()
    """The labels, or the diagnoses, that are set against the controls. By default, dementia."""
    method: Method = Method.COMBINED
    without_sound: bool = False
    voice_only: bool = False
    examiner: bool = False
    """A second person speaks in the audio that a table lists."""
    name: str = ""
    """What the card calls the cohort. By default, the name of its file or corpus."""
