"""What the analysis of one recording gives."""

from dataclasses import dataclass

from core.audio.quality import Quality
from core.audio.sound import Span
from core.measures.measured import Measured
from core.speech.hearing import Hearing
from core.speech.transcript import TranscriptSource, Word
from core.tasks import Task

ANALYSIS_VERSION = "1"
"""Raise it whenever the same audio would give other numbers; stored audio is then redone."""


@dataclass(frozen=True)
class VoiceResult:
    """All that is taken from the sound without recognising it."""

    quality: Quality
    measured: Measured
    model_inputs: dict[str, float]
    examiner_turns: tuple[Span, ...]
    """What was left out as not the patient's."""
    pitch_hz: tuple[int, ...]
    """For display: evenly spaced over the recording, 0 where there is no voice."""


@dataclass(frozen=True)
class Analysis:
    task: Task
    measured: Measured
    model_inputs: dict[str, float]
    voice: VoiceResult | None
    """None for a transcript alone."""
    hearing: Hearing | None
    """With the corrections applied; None where nothing was recognised or supplied."""
    pauses: tuple[Span, ...]
    version: str = ANALYSIS_VERSION

    @property
    def inputs(self) -> dict[str, float]:
        return self.measured.values | self.model_inputs

    @property
    def words(self) -> tuple[Word, ...]:
        transcript = self.hearing and self.hearing.transcript
        return transcript.words if transcript else ()

    @property
    def transcript_source(self) -> TranscriptSource | None:
        """None without words, so that another language is never taken for saying nothing."""
        transcript = self.hearing and self.hearing.transcript
        return transcript.source if transcript else None

    @property
    def problem(self) -> str | None:
        """Why the recording is not good enough to score."""
        return self.voice.quality.problem if self.voice else None
