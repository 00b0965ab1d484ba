"""A cohort: its recordings, and those that were left out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from core.speech.transcript import TranscriptSource
from core.tables.cells import Sex
from core.tasks import Task

CONTROL = "control"
DEMENTIA = "dementia"

Split = Literal["train", "test"]

LIMITS = {"age": (0, 120), "education": (0, 40), "mmse": (0, 30)}


@dataclass(frozen=True)
class Sources:
    """What a recording's measures are taken from."""

    audio: Path | None = None
    transcript: Path | None = None
    segmentation: Path | None = None
    """A table of who speaks when."""
    examiner: bool = False
    """A second person may speak, whose turns must be found if no file gives them."""

    def absolute(self) -> Sources:
        files = (self.audio, self.transcript, self.segmentation)
        audio, transcript, segmentation = (file and file.absolute() for file in files)
        return Sources(audio, transcript, segmentation, self.examiner)


@dataclass(frozen=True)
class Measurement:
    inputs: Mapping[str, float]
    """Measures and model inputs; what was withheld is absent."""
    transcript_source: TranscriptSource | None = None
    analysis_version: str | None = None


@dataclass(frozen=True)
class Entry:
    """One recording."""

    place: str
    """Where the user finds it: a row of their table, or a file in their corpus."""
    participant: str
    label: str
    """Empty where none is given."""
    sources: Sources
    task: Task | None = None
    age: float | None = None
    sex: Sex | None = None
    education: float | None = None
    mmse: float | None = None
    split: Split | None = None
    measurement: Measurement | None = None


@dataclass(frozen=True)
class LeftOut:
    place: str
    participant: str
    reason: str

    def __str__(self) -> str:
        return f"{self.participant} ({self.place})"


@dataclass(frozen=True)
class Cohort:
    name: str
    entries: tuple[Entry, ...]
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
    """What else the user should know about how the cohort was read."""
    age_matched: bool = False
    """Its makers balanced the groups for age."""

    @property
    def participants(self) -> int:
        return len({entry.participant for entry in self.entries})

    def leaving_out(self, reason_against: Callable[[Entry], str | None]) -> Cohort:
        judged = [(entry, reason_against(entry)) for entry in self.entries]
        dropped = (LeftOut(entry.place, entry.participant, why) for entry, why in judged if why)
        kept = tuple(entry for entry, why in judged if not why)
        return replace(self, entries=kept, left_out=(*self.left_out, *dropped))

    def with_entries(self, entries: Iterable[Entry]) -> Cohort:
        return replace(self, entries=tuple(entries))

    def noting(self, note: str) -> Cohort:
        return replace(self, notes=(*self.notes, note))

    def left_out_by_reason(self) -> dict[str, list[LeftOut]]:
        grouped: dict[str, list[LeftOut]] = {}
        for item in self.left_out:
            grouped.setdefault(item.reason, []).append(item)
        return grouped
