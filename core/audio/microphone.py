"""Recording from this computer's own microphone."""

import contextlib

import numpy as np

from core.audio.sound import Samples, Sound
from core.errors import CogvoxError


def record(seconds: float) -> Sound:
    """Record for `seconds`; Ctrl+C stops early and keeps what was heard."""
    try:
        import sounddevice  # Needs PortAudio, which nothing else does.
    except OSError as error:
        raise CogvoxError(
            "Recording here needs PortAudio. On Debian or Ubuntu: sudo apt install libportaudio2. "
            "The dashboard records without it."
        ) from error

    blocks: list[Samples] = []
    try:
        with sounddevice.InputStream(channels=1, dtype="float32") as stream:
            rate = int(stream.samplerate)
            remaining = round(seconds * rate)
            with contextlib.suppress(KeyboardInterrupt):
                while remaining > 0:
                    blocks.append(stream.read(min(remaining, rate // 10))[0])
                    remaining -= len(blocks[-1])
    except sounddevice.PortAudioError as error:
        raise CogvoxError(
            "No microphone could be opened. Plug one in and choose it in the sound settings."
        ) from error
    if not blocks:
        raise CogvoxError("Recording stopped before anything was heard.")
    return Sound(np.vstack(blocks).T, rate)
