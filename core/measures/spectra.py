"""Short-time spectra of chosen stretches of a recording, a block at a time."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from core.audio.sound import SPEECH_RATE, Sound, Span

Floats = NDArray[np.floating]

STEP_S = 0.01
_STEP = round(STEP_S * SPEECH_RATE)
_WINDOW = np.hanning(round(0.025 * SPEECH_RATE)).astype(np.float32)
_FFT_SIZE = 512
_BLOCK_FRAMES = 2_000

FREQUENCIES_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / SPEECH_RATE).astype(np.float32)


def power_spectra(sound: Sound, spans: Sequence[Span]) -> Iterator[Floats]:
    """Yield runs of consecutive 25 ms frames, one row a frame; a row sums to its mean square."""
    if sound.rate != SPEECH_RATE:
        raise ValueError(f"expected {SPEECH_RATE} Hz, not {sound.rate} Hz")
    scale = np.float32(2 / (_FFT_SIZE * np.sum(_WINDOW**2)))
    for span in spans:
        samples = sound.mono[sound.indices(span)]
        if len(samples) < len(_WINDOW):
            continue
        frames = sliding_window_view(samples, len(_WINDOW))[::_STEP]
        for start in range(0, len(frames), _BLOCK_FRAMES):
            block = frames[start : start + _BLOCK_FRAMES]
            centred = block - block.mean(axis=1, keepdims=True)
            yield np.abs(fft.rfft(centred * _WINDOW, _FFT_SIZE)) ** 2 * scale


def band(low_hz: float, high_hz: float) -> slice:
    low, high = np.searchsorted(FREQUENCIES_HZ, [low_hz, high_hz])
    return slice(int(low), int(high))


@cache
def mel_filters(count: int, low_hz: float, high_hz: float) -> Floats:
    """Triangles evenly spaced in mels, one column a band."""
    edges_hz = np.geomspace(700 + low_hz, 700 + high_hz, count + 2) - 700
    triangles = [np.interp(FREQUENCIES_HZ, edges_hz[i : i + 3], [0, 1, 0]) for i in range(count)]
    return np.column_stack(triangles).astype(np.float32)


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(power)
