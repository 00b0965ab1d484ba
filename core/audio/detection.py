"""Speech detection on audio that arrives in pieces. How it is cut up changes nothing."""

from dataclasses import dataclass

import numpy as np

from core.audio.segmenter import FRAME, WINDOW_FRAMES, Segmenter
from core.audio.sound import SPEECH_RATE, Samples
from core.audio.spans import Flags

BAND_EDGES_HZ = (100, 400, 800, 1500, 2500, 4000, 7600)

_CONTEXT_FRAMES = 75
"""The model is least sure at a window's edges, so this much of each is left to its neighbour."""
_SPECTRUM = 400
SPECTRUM_STEP_HZ = SPEECH_RATE / _SPECTRUM


@dataclass(frozen=True, eq=False)
class Frames:
    """Consecutive 10 ms frames of a recording."""

    samples: Samples
    """One row a frame."""
    speech: Flags
    power: Samples
    """One row a frame, one column a band."""


class SpeechDetector:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._audio = np.zeros(0, np.float32)
        self._judged = 0  # frames at the start of `_audio` that are kept only as context

    def feed(self, samples: Samples) -> list[Frames]:
        """The frames that `samples` allows a final word on."""
        self._audio = np.concatenate([self._audio, samples], dtype=np.float32)
        judged: list[Frames] = []
        while True:
            start = max(0, self._judged - _CONTEXT_FRAMES)
            if len(self._audio) < (start + WINDOW_FRAMES) * FRAME:
                return judged
            self._audio, self._judged = self._audio[start * FRAME :], self._judged - start
            judged.append(self._judge(0, WINDOW_FRAMES - _CONTEXT_FRAMES))

    def finish(self) -> list[Frames]:
        end = len(self._audio) // FRAME
        return [self._judge(max(0, end - WINDOW_FRAMES), end)] if end > self._judged else []

    def _judge(self, window_start: int, end: int) -> Frames:
        window = self._audio[window_start * FRAME : (window_start + WINDOW_FRAMES) * FRAME]
        new = slice(self._judged - window_start, end - window_start)
        samples = self._audio[self._judged * FRAME : end * FRAME].reshape(-1, FRAME)
        self._judged = end
        return Frames(samples, self._segmenter.speech(window)[new] > 0.5, band_power(window)[new])


def spectra(samples: Samples) -> Samples:
    """The power spectrum of the 25 ms around each frame."""
    padded = np.pad(samples, (_SPECTRUM - FRAME) // 2, mode="reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, _SPECTRUM)[::FRAME]
    power: Samples = np.abs(np.fft.rfft(windows * np.hanning(_SPECTRUM).astype(np.float32))) ** 2
    return power


def band_power(samples: Samples) -> Samples:
    edges = [round(hz / SPECTRUM_STEP_HZ) for hz in BAND_EDGES_HZ]
    return np.add.reduceat(spectra(samples), edges, axis=1)[:, :-1]
