"""What people tell the analysis: how a recording was made, and what they corrected in it."""

from dataclasses import dataclass, field
from pathlib import Path

from core.audio.sound import Span
from core.measures.pictures.units import ContentUnit
from core.speech.corrections import Corrections
from core.tasks import Task


@dataclass(frozen=True)
class Setup:
    task: Task = Task.PICTURE
    examiner: bool = False
    """A second person speaks, whose turns must be found."""
    examiner_turns: tuple[Span, ...] | None = None
    """The examiner's turns, where they are known."""
    transcript: Path | None = None
    """Take the words from this file, and recognise nothing."""
    english: bool = True
    content_units: tuple[ContentUnit, ...] = ()
    """What the described picture holds, where the picture is known."""
    voice_only: bool = False
    compare: bool = False
    """Also take openSMILE's ComParE set."""


@dataclass(frozen=True)
class Review:
    corrections: Corrections = field(default_factory=Corrections)
    fluency_decisions: dict[str, bool] = field(default_factory=dict)
    """Whether the clinician accepted a word, by its key on the fluency sheet."""
