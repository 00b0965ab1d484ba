"""Spectral and prosodic functionals of the patient's speech, for the acoustic member.

They follow the plan of ComParE (descriptors of each frame, then statistics of those and of their
changes) in a few hundred numbers. None depends on the recording's gain.
"""

from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np
from scipy import fft

from core.audio.sound import Sound, Span
from core.measures.input_names import ACOUSTIC_PREFIX
from core.measures.spectra import (
    FREQUENCIES_HZ,
    STEP_S,
    Floats,
    band,
    decibels,
    mel_filters,
    power_spectra,
)

_MIN_SPEECH_FRAMES = 100
_MIN_VOICED_FRAMES = 20
_CEPSTRA = 13
_DESCRIPTORS = (
    "level",
    "centroid",
    "spread",
    "rolloff",
    "entropy",
    "flatness",
    "alpha_ratio",
    "hammarberg",
    "flux",
    *(f"mfcc{number}" for number in range(1, _CEPSTRA + 1)),
)
_PERCENTILES = (10, 50, 90)
_FLOOR = 1e-7
"""Of the mean power of speech, in each bin. Keeps digital silence and empty bands finite."""
_OCTAVE_ERROR_ST = 6
_RHYTHM_EDGES_HZ = (0.5, 2, 4, 8, 16)
_RHYTHM_FRAMES = 200


def acoustic_inputs(sound: Sound, speech: Sequence[Span], pitch_hz: Floats) -> dict[str, float]:
    """Describe `speech` in a 16 kHz `sound`; nothing if there is under a second of it.

    `pitch_hz` is the patient's pitch track in 10 ms frames, 0 where unvoiced.
    """
    stretches = [sound.mono[sound.indices(span)] for span in speech]
    energy = sum(float(np.var(samples)) * len(samples) for samples in stretches if len(samples))
    if not energy:
        return {}
    mean_power = energy / sum(map(len, stretches))
    runs = [_describe(power / mean_power + _FLOOR) for power in power_spectra(sound, speech)]
    changes = [np.abs(np.diff(run, axis=0)) for run in runs]
    if sum(map(len, changes)) < _MIN_SPEECH_FRAMES:
        return {}
    frames, change = np.concatenate(runs), np.concatenate(changes)
    values = _rhythm(frames[:, 0]) | _intonation(pitch_hz, len(frames))
    for column, name in enumerate(_DESCRIPTORS):
        values |= _functionals(name, frames[:, column], change[:, column])
    return {ACOUSTIC_PREFIX + name: float(value) for name, value in values.items()}


def _describe(power: Floats) -> Floats:
    """One row a frame, in the order of `_DESCRIPTORS`."""
    total = power.sum(axis=1)
    share = power / total[:, None]
    log_share = np.log(share)
    centroid = share @ FREQUENCIES_HZ
    shape = np.sqrt(share)
    cepstra = fft.dct(np.log(power @ mel_filters(26, 60, 7600)), norm="ortho")
    return np.column_stack(
        [
            decibels(total),
            centroid,
            np.sqrt(np.maximum(share @ FREQUENCIES_HZ**2 - centroid**2, 0)),
            FREQUENCIES_HZ[np.argmax(share.cumsum(axis=1) >= 0.85, axis=1)],
            -(share * log_share).sum(axis=1),
            log_share.mean(axis=1),
            decibels(power[:, band(1000, 5000)].sum(1) / power[:, band(50, 1000)].sum(1)),
            decibels(power[:, band(0, 2000)].max(1) / power[:, band(2000, 5000)].max(1)),
            np.linalg.norm(np.diff(shape, axis=0, prepend=shape[:1]), axis=1),
            # The first coefficient is the level again.
            cepstra[:, 1 : _CEPSTRA + 1],
        ]
    )


def _functionals(name: str, values: Floats, change: Floats) -> dict[str, float]:
    values = values.astype(np.float64)
    mean, sd = values.mean(), values.std()
    statistics: dict[str, SupportsFloat] = {
        "mean": mean,
        "sd": sd,
        "skew": np.mean(((values - mean) / sd) ** 3) if sd > 1e-6 else 0.0,
        **{
            f"p{p}": v
            for p, v in zip(_PERCENTILES, np.percentile(values, _PERCENTILES), strict=True)
        },
        "change_mean": change.mean(),
        "change_sd": change.std(),
    }
    return {f"{name}_{statistic}": float(value) for statistic, value in statistics.items()}


def _rhythm(level_db: Floats) -> dict[str, float]:
    """How the swings of loudness divide between phrase, word, syllable and phone rates."""
    envelope = 10 ** (level_db / 20)
    padded = np.pad(envelope - envelope.mean(), (0, -len(envelope) % _RHYTHM_FRAMES))
    windows = padded.reshape(-1, _RHYTHM_FRAMES) * np.hanning(_RHYTHM_FRAMES)
    spectrum = (np.abs(np.fft.rfft(windows)) ** 2).mean(axis=0) + _FLOOR
    rates_hz = np.fft.rfftfreq(_RHYTHM_FRAMES, STEP_S)
    bands, _ = np.histogram(rates_hz, _RHYTHM_EDGES_HZ, weights=spectrum)
    return {
        f"rhythm_to_{edge_hz}hz": share
        for edge_hz, share in zip(_RHYTHM_EDGES_HZ[1:], bands / bands.sum(), strict=True)
    }


def _intonation(pitch_hz: Floats, speech_frames: int) -> dict[str, float]:
    voiced = pitch_hz > 0
    semitones = 12 * np.log2(np.where(voiced, pitch_hz, np.nan) / 100)
    steps = np.diff(semitones)
    steps = steps[np.abs(steps) < _OCTAVE_ERROR_ST]
    if len(steps) < _MIN_VOICED_FRAMES:
        return {}
    edges = np.flatnonzero(np.diff(voiced, prepend=False, append=False))
    runs_s = (edges[1::2] - edges[::2]) * STEP_S
    return _functionals("pitch", semitones[voiced], np.abs(steps)) | {
        "pitch_rising_share": float(np.mean(steps > 0)),
        "voiced_share": min(1.0, int(voiced.sum()) / speech_frames),
        "voiced_runs_per_s": len(runs_s) / (speech_frames * STEP_S),
        "voiced_run_mean_s": float(runs_s.mean()),
        "voiced_run_sd_s": float(runs_s.std()),
    }
