"""The 6,373 functionals of ComParE 2013, which Sarawgi et al. used.

They come from openSMILE, whose licence allows research only, so it is an optional extra.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from core.audio.sound import Sound, Span
from core.extras import require_extra
from core.measures.input_names import COMPARE_PREFIX

_MIN_SPEECH_S = 1.0
_PEAK = 0.9


def require_compare() -> None:
    require_extra("compare", "opensmile", "ComParE, whose openSMILE is for research only,")


def compare_inputs(sound: Sound, speech: Sequence[Span]) -> dict[str, float]:
    """Describe `speech` in `sound`; nothing if there is under a second of it."""
    require_compare()
    stretches = [sound.mono[sound.indices(span)] for span in speech]
    if sum(map(len, stretches)) < _MIN_SPEECH_S * sound.rate:
        return {}
    samples = np.concatenate(stretches)
    if not np.ptp(samples):
        # openSMILE would describe silence with 6,373 plausible numbers.
        return {}
    # openSMILE converts to 16 bits, where a sample beyond full scale wraps around unnoticed.
    samples *= _PEAK / np.abs(samples).max()
    smile = _extractor()
    values = smile(samples, sound.rate).ravel()
    return {
        _key(name): float(value)
        for name, value in zip(smile.feature_names, values, strict=True)
        if np.isfinite(value)
    }


def _key(name: str) -> str:
    """Spelt as a table's header is read, so that the name survives a round trip."""
    return COMPARE_PREFIX + re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")


@cache
def _extractor() -> Any:
    import opensmile

    return opensmile.Smile(opensmile.FeatureSet.IS13, opensmile.FeatureLevel.Functionals)
