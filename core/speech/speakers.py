from core.audio.sound import Sound, Span
from core.speech.turns import examiner_turns_of

__all__ = ["examiner_turns_of", "suggest_examiner_turns"]


def suggest_examiner_turns(sound: Sound) -> tuple[Span, ...]:
    raise NotImplementedError
