"""The two slow steps. Only a process that runs one imports Praat or the recogniser."""

from core.analysis.result import VoiceResult
from core.analysis.setup import Setup
from core.analysis.source import Source, at_speech_rate
from core.speech.hearing import Hearing
from core.speech.models import Progress, models_ready


def voice_step(source: Source, setup: Setup) -> VoiceResult:
    from core.analysis.voice import measure_voice

    return measure_voice(source, setup)


def words_step(source: Source, setup: Setup, progress: Progress | None = None) -> Hearing:
    from core.speech.listen import hear

    sound, turns = at_speech_rate(source), setup.examiner_turns or ()
    return hear(sound, setup.task, turns, english=setup.english, progress=progress)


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
