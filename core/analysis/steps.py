"""The two slow steps. Only a process that runs one imports Praat or the recogniser."""

from pathlib import Path

from core.analysis.result import VoiceResult
from core.analysis.setup import Setup
from core.analysis.source import Source, at_speech_rate
from core.audio.decode import decode
from core.audio.encode import to_24_bits
from core.speech.heap import release_freed_memory
from core.speech.hearing import Hearing
from core.speech.models import Progress, ensure_models, models_ready, no_progress, segmenter_file

SIDE_BY_SIDE_S = 300
"""A longer recording's steps take turns, as both at once would need over 1.5 GB."""


def voice_step(source: Source, setup: Setup) -> VoiceResult:
    from core.analysis.voice import measure_voice

    voice = measure_voice(source, setup)
    release_freed_memory()
    return voice


def words_step(source: Source, setup: Setup, progress: Progress | None = None) -> Hearing:
    from core.analysis.ahead import hear_rest

    samples = at_speech_rate(source).mono
    fetch_models(setup, progress)
    return hear_rest(samples, setup, progress or no_progress)


def ahead_step(path: Path, setup: Setup, growing: bool) -> None:
    """Make a start on `words_step`. A `growing` file is a take whose pieces are still arriving."""
    from core.analysis.ahead import hear_ahead

    source = to_24_bits(decode(path)) if growing else path
    hear_ahead(at_speech_rate(source).mono, setup, growing=growing)


def fetch_models(setup: Setup, progress: Progress | None = None) -> None:
    (ensure_models if setup.english else segmenter_file)(progress)


def voice_limit_s(length_s: float) -> float:
    """Many times what a slow, busy computer needs, so that only a hang reaches it."""
    return 90 + 2 * length_s


def words_limit_s(length_s: float) -> float:
    return 300 + 8 * length_s


def warm_voice() -> None:
    import core.analysis.voice  # noqa: F401


def warm_words() -> None:
    if models_ready():
        from core.speech.listen import warm_up

        warm_up()
