"""A recording given as a file or as samples. The two measure alike."""

from pathlib import Path

from core.audio.decode import AudioFormat, decode, format_of, probe, resample
from core.audio.sound import SPEECH_RATE, Sound

Source = Path | Sound


def describe(source: Source) -> AudioFormat:
    return format_of(source) if isinstance(source, Sound) else probe(source)


def at_own_rate(source: Source) -> Sound:
    return source if isinstance(source, Sound) else decode(source)


def at_speech_rate(source: Source) -> Sound:
    if isinstance(source, Sound):
        return resample(source, SPEECH_RATE)
    return decode(source, SPEECH_RATE)
