"""What was heard in one recording: all that the timing and language measures need."""

from dataclasses import dataclass, field

from core.audio.sound import Span
from core.speech.transcript import Transcript, Word


@dataclass(frozen=True)
class Hearing:
    duration_s: float | None
    """None for an untimed transcript without audio."""
    speech: tuple[Span, ...] = ()
    """Where anyone speaks, with the silences taken out."""
    silences: tuple[Span, ...] | None = None
    """Every stretch of 250 ms or more without speech, the first and last included.
    None where there is neither audio nor a time for each word."""
    examiner_turns: tuple[Span, ...] = ()
    transcript: Transcript | None = None
    """None where the speech isn't English and nobody supplied one."""
    english: bool = True
    unrecognised: tuple[Span, ...] = ()
    """Detected speech that got no words."""
    duration_known: bool = True
    """False where `duration_s` is only the end of the last word, and the recording may go on."""
    uncorrected: tuple[Word, ...] = field(default=(), compare=False)
    """The words as they were heard, once a clinician has corrected them."""
