"""Silences, from the waveform. The detector bridges short pauses, and word times blur them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.audio.segmenter import FRAME_S
from core.audio.sound import Samples, Span
from core.audio.spans import runs

MIN_PAUSE_S = 0.25

_ABOVE_NOISE_DB = 6.0
_BELOW_PEAK_DB = 28.0
_PEAK_REACH = 100
"""The peak is taken from this many frames either side, so a soft voice beside a loud one counts."""
_CLICK_FRAMES = 5


def sounding(detected: NDArray[np.bool_], power: Samples) -> NDArray[np.bool_]:
    """Frames of detected speech that stand clear of the noise, and not far below the voice."""
    if not detected.any():
        return detected
    power = _around(power, 1).mean(axis=-1)
    noise = np.percentile(power, 5, axis=0)
    # A vowel shows in a low band and a fricative in a high one, where the sum would hide it.
    clear = (power > noise * _ratio(_ABOVE_NOISE_DB)).sum(axis=1) >= 2
    level = power.sum(axis=1)
    loud = level * _ratio(_BELOW_PEAK_DB) > _around(level, _PEAK_REACH).max(axis=-1)
    flags: NDArray[np.bool_] = detected & clear & loud
    for start, end in runs(flags):
        if end - start <= _CLICK_FRAMES:
            flags[start:end] = False
    return flags


def find_silences(
    detected: NDArray[np.bool_], power: Samples, duration_s: float
) -> tuple[Span, ...]:
    """Stretches of `MIN_PAUSE_S` or more without speech, and any at the very start or end."""
    if not len(detected):
        return (Span(0.0, duration_s),)
    return tuple(
        Span(seconds(start), duration_s if end == len(detected) else seconds(end))
        for start, end in runs(~sounding(detected, power))
        if seconds(end - start) >= MIN_PAUSE_S or start == 0 or end == len(detected)
    )


def seconds(frames: int) -> float:
    return round(frames * FRAME_S, 2)


def _around(values: Samples, reach: int) -> Samples:
    widths = [(reach, reach)] + [(0, 0)] * (values.ndim - 1)
    return sliding_window_view(np.pad(values, widths, mode="edge"), 2 * reach + 1, axis=0)


def _ratio(decibels: float) -> float:
    return float(10 ** (decibels / 10))
