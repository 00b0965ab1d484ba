"""The one transcript type, whether recognised, corrected or read from a file."""

from dataclasses import dataclass
from enum import StrEnum


class Speaker(StrEnum):
    PATIENT = "patient"
    EXAMINER = "examiner"


class TranscriptSource(StrEnum):
    AUTOMATIC = "automatic"
    """Recognised from the audio, whether corrected in review or not."""
    HAND_CODED = "hand-coded"


@dataclass(frozen=True)
class Word:
    text: str
    start_s: float | None = None
    end_s: float | None = None
    speaker: Speaker = Speaker.PATIENT
    confidence: float | None = None


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...]
    source: TranscriptSource
