"""What the catalogue says about one measure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from core.tasks import Task


class Group(StrEnum):
    """Listed in the order that pages and reports show them."""

    TASK_SCORE = "Task scores"
    TIMING = "Timing"
    LANGUAGE = "Language"
    EXAMINER = "Examiner"
    VOICE = "Voice"


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    unit: str
    meaning: str
    """The one written definition, in plain words."""
    group: Group
    tasks: frozenset[Task]
    decimals: int = 1
    headline: bool = False
    """Among the few that a clinician sees first."""
    in_dementia: Literal["higher", "lower"] | None = None
    """The direction that the literature reports, where it agrees on one."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def format(self, value: float) -> str:
        return f"{value:,.{self.decimals}f} {self.unit}".rstrip()
