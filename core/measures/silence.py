"""The sound of a recording where nobody speaks.

If this tells the groups apart, they were recorded differently, and a model that listens to sound
may have learnt the room. So unlike the acoustic inputs, these keep the gain. How long the silences
last is left out: that is the patient's pausing, not the room.
"""

from collections.abc import Sequence

import numpy as np

from core.audio.sound import Sound, Span
from core.measures.input_names import SILENCE_PREFIX
from core.measures.spectra import decibels, mel_filters, power_spectra

_MARGIN_S = 0.1
"""Kept clear of speech, whose onsets and echoes reach past its detected edges."""
_MIN_FRAMES = 20
_BANDS = 12
_FLOOR = 1e-14


def silence_inputs(sound: Sound, speech: Sequence[Span]) -> dict[str, float]:
    """Describe a 16 kHz `sound` outside anybody's `speech`; nothing if under 0.2 s is left."""
    filters = mel_filters(_BANDS, 0, 8000)
    runs = [
        np.column_stack([power.sum(axis=1), power @ filters])
        for power in power_spectra(sound, _gaps(speech, sound.duration_s))
    ]
    if sum(map(len, runs)) < _MIN_FRAMES:
        return {}
    levels_db = decibels(np.concatenate(runs) + _FLOOR)
    # Medians and the lower half, so that a cough or a missed word doesn't pass for the room.
    level_db, *bands_db = np.median(levels_db, axis=0)
    values = {
        "level_db": level_db,
        "unevenness_db": level_db - np.percentile(levels_db[:, 0], 25),
        **{f"band{number:02d}_db": db - level_db for number, db in enumerate(bands_db, 1)},
    }
    return {SILENCE_PREFIX + name: float(value) for name, value in values.items()}


def _gaps(speech: Sequence[Span], duration_s: float) -> list[Span]:
    gaps, start_s = [], 0.0
    for span in sorted(speech):
        gaps.append(Span(start_s, span.start_s - _MARGIN_S))
        start_s = max(start_s, span.end_s + _MARGIN_S)
    return [gap for gap in (*gaps, Span(start_s, duration_s)) if gap.duration_s > 0]
