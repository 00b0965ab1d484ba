"""Silences, from the waveform. The detector bridges short pauses, and word times blur them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.audio.segmenter import FRAME_S
from core.audio.sound import Samples, Span
from core.audio.spans import Flags, runs

MIN_PAUSE_S = 0.25

_BLOCK_FRAMES, _NOISE_REACH = 500, 1000
"""The noise is estimated for each block from this far around it, since rooms change."""
_MARGIN_SHARE = 0.12
_MARGIN_DB = (1.0, 5.0)
"""Speech starts this share of the way from the noise to the loud syllables, within these limits."""
_BELOW_PEAK_DB, _PEAK_REACH = 33.0, 100
"""In a quiet room, breath and echo clear the noise; they lie this far below the nearby voice."""
_STEADY_DB = 3.0
_CLICK_FRAMES = 4
_DIGITAL_SILENCE = 1e-7


def sounding(detected: Flags, power: Samples) -> Flags:
    """Frames of detected speech that stand clear of the noise, and not far below the voice."""
    power = _around(power, 1).mean(axis=-1)
    level = power.sum(axis=1)
    loud = level * 10 ** (_BELOW_PEAK_DB / 10) > _around(level, _PEAK_REACH).max(axis=-1)
    audible = level > _DIGITAL_SILENCE
    flags: Flags = detected & loud & audible
    for start in range(0, len(flags), _BLOCK_FRAMES):
        block = slice(start, start + _BLOCK_FRAMES)
        near = slice(max(0, start - _NOISE_REACH), block.stop + _NOISE_REACH)
        if flags[block].any():
            flags[block] &= _above_noise(power[block], power[near], detected[near], audible[near])
    for start, end in runs(flags):
        if end - start <= _CLICK_FRAMES:
            flags[start:end] = False
    return flags


def _above_noise(block: Samples, near: Samples, detected: Flags, audible: Flags) -> Flags:
    # Each band is set against its own noise: a fricative would vanish in a sum led by rumble.
    noise = np.percentile(near[audible], 10, axis=0) + _DIGITAL_SILENCE

    def decibels(power: Samples) -> Samples:
        levels: Samples = 10 * np.log10((power / noise).mean(axis=1) + _DIGITAL_SILENCE)
        return levels

    floor = np.percentile(decibels(near[audible]), 10)
    syllables = np.percentile(decibels(near[detected & audible]), 90)
    if syllables - floor < _STEADY_DB and not audible.all():
        # A noise gate left nothing but one steady sound, and the detector says it is a voice.
        return np.ones(len(block), np.bool_)
    margin = np.clip(_MARGIN_SHARE * (syllables - floor), *_MARGIN_DB)
    above: Flags = decibels(block) > floor + margin
    return above


def find_silences(detected: Flags, power: Samples, duration_s: float) -> tuple[Span, ...]:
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
