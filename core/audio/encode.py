"""Writing sound as a file."""

import io
from typing import Literal

import av
import numpy as np

from core.audio.sound import Sound

# FFmpeg's FLAC encoder keeps 24 of the 32 bits, which is all that a microphone gives.
_CODECS = {"wav": ("pcm_s16le", "s16"), "flac": ("flac", "s32")}


def to_24_bits(sound: Sound) -> Sound:
    """The samples that a FLAC file of `sound` holds."""
    steps = np.float32(2**23)
    return Sound(np.round(sound.channels * steps).clip(-steps, steps - 1) / steps, sound.rate)


def encode(sound: Sound, container_name: Literal["wav", "flac"]) -> bytes:
    codec, sample_format = _CODECS[container_name]
    layout = {1: "mono", 2: "stereo"}.get(len(sound.channels), f"{len(sound.channels)}c")
    packed = np.ascontiguousarray(to_24_bits(sound).channels.T).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(packed, format="flt", layout=layout)
    frame.rate = sound.rate
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container_name) as container:
        stream = container.add_stream(codec, rate=sound.rate, layout=layout, format=sample_format)
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()
