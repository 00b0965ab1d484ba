"""The score sheet of one fluency task."""

from dataclasses import dataclass
from enum import StrEnum

from core.tasks import Task

MINUTE_S = 60.0


class Verdict(StrEnum):
    CORRECT = "correct"
    REPETITION = "repetition"
    INTRUSION = "intrusion"
    UNKNOWN = "unknown"
    """Put to the clinician; it counts only once accepted."""
    ASIDE = "aside"
    LATE = "late"


@dataclass(frozen=True)
class Entry:
    key: str
    """The item and which occurrence of it this is ("dog#2"). It holds no time or position, so a
    decision stored under it survives a correction or another recognition."""
    text: str
    """As it was heard."""
    item: str
    """What it counts as: "lynx" for "links", "mouse" for "mice"."""
    start_s: float | None
    end_s: float | None
    verdict: Verdict
    reason: str = ""
    decided: bool = False
    """The clinician has accepted or rejected it."""
    doubtful: bool = False
    """The recogniser was unsure of it."""


@dataclass(frozen=True)
class FluencySheet:
    task: Task
    entries: tuple[Entry, ...]
    start_s: float | None
    """When the minute began, in the recording's time; None for an untimed transcript."""
    duration_s: float | None = None
    """The recording's length, where there is one."""

    def having(self, *verdicts: Verdict) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict in verdicts]

    @property
    def undecided(self) -> list[Entry]:
        return self.having(Verdict.UNKNOWN)
