"""What a room and a microphone add. Both people in a take share them."""

import numpy as np
from scipy.signal import butter, fftconvolve, lfilter, sosfilt

from core.audio.sound import Samples, Sound
from tools.voices.speaking import RATE
from tools.voices.voice import Voice

_HIGHEST_PEAK = 0.9


def recorded(dry: Samples, voice: Voice, rng: np.random.Generator) -> Sound:
    """`dry` holds speech at unit power, and silence."""
    times_s = np.arange(round(voice.reverb_s * RATE)) / RATE
    response = rng.normal(size=len(times_s)) * 10 ** (-3 * times_s / voice.reverb_s)
    response[times_s < 0.004] = 0
    response *= _gain(-voice.direct_db) / np.linalg.norm(response)
    response[0] = 1
    noise = lfilter([1], [1, -rng.uniform(0.5, 0.97)], rng.normal(size=len(dry)))
    wet = fftconvolve(dry, response)[: len(dry)] + _gain(-voice.snr_db) * noise / noise.std()
    wet = sosfilt(butter(2, voice.low_cut_hz, "high", fs=RATE, output="sos"), wet)
    gain = min(_gain(voice.level_db), _HIGHEST_PEAK / np.abs(wet).max())
    return Sound((gain * wet).astype(np.float32)[np.newaxis], RATE)


def _gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))
