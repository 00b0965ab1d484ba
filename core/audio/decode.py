"""The one decoder, for any audio file and the sound of a video."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import soxr

from core.audio.sound import Samples, Sound


def decode(path: Path, rate: int | None = None) -> Sound:
    """Decode `path` at `rate`, or at its own rate."""
    with av.open(str(path)) as container:
        stream = container.streams.audio[0]
        planar = av.AudioResampler(format="fltp")
        channels = np.hstack(
            [p.to_ndarray() for frame in container.decode(stream) for p in planar.resample(frame)]
        )
        if rate and rate != stream.rate:
            channels = soxr.resample(channels.T, stream.rate, rate).T
        return Sound(np.ascontiguousarray(channels), rate or stream.rate)
