"""The 14 voice measures of Tay et al., by Praat at its defaults."""

import math

import numpy as np
import parselmouth
from parselmouth.praat import call

from core.audio.sound import Sound
from core.measures.measured import Measured
from core.measures.pitch_track import PitchTrack

_WHOLE = (0, 0)
_PERIODS = (0.0001, 0.02, 1.3)  # shortest (s), longest (s), largest factor between neighbours
_AMPLITUDE_FACTOR = 1.6
_HARMONICITY_SILENCE = 0.1

# Each measure's name in Praat, and the factor to our unit.
_JITTERS = {
    "jitter_local_pct": ("local", 100),
    "jitter_absolute_us": ("local, absolute", 1e6),
    "jitter_rap_pct": ("rap", 100),
    "jitter_ppq5_pct": ("ppq5", 100),
    "jitter_ddp_pct": ("ddp", 100),
}
_SHIMMERS = {
    "shimmer_local_pct": ("local", 100),
    "shimmer_db": ("local_dB", 1),
    "shimmer_apq3_pct": ("apq3", 100),
    "shimmer_apq5_pct": ("apq5", 100),
    "shimmer_apq11_pct": ("apq11", 100),
    "shimmer_dda_pct": ("dda", 100),
}
AMPLITUDE_KEYS = ("hnr_db", *_SHIMMERS)
PERTURBATION_KEYS = (*AMPLITUDE_KEYS, *_JITTERS)


def voice_measures(sound: Sound, for_clarity: Sound | None = None) -> tuple[Measured, PitchTrack]:
    """Measure `sound`, taking the harmonics-to-noise ratio from `for_clarity` if given.

    That ratio costs far more than the rest, and is the one that a lower rate barely moves.
    """
    values, track = _cycle_measures(sound)
    values["hnr_db"] = _mean_harmonicity_db(for_clarity or sound)
    undefined = [key for key, value in values.items() if not math.isfinite(value)]
    defined = Measured({key: value for key, value in values.items() if key not in undefined})
    return defined | Measured.withholding(undefined, "too few vocal cycles in a row"), track


def _cycle_measures(sound: Sound) -> tuple[dict[str, float], PitchTrack]:
    praat_sound = parselmouth.Sound(sound.channels, sound.rate)
    pitch = praat_sound.to_pitch()
    pulses = call([praat_sound, pitch], "To PointProcess (cc)")
    values = {
        "f0_mean_hz": call(pitch, "Get mean", *_WHOLE, "Hertz"),
        "f0_sd_hz": call(pitch, "Get standard deviation", *_WHOLE, "Hertz"),
    }
    for key, (name, factor) in _JITTERS.items():
        values[key] = factor * call(pulses, f"Get jitter ({name})", *_WHOLE, *_PERIODS)
    for key, (name, factor) in _SHIMMERS.items():
        values[key] = factor * call(
            [praat_sound, pulses], f"Get shimmer ({name})", *_WHOLE, *_PERIODS, _AMPLITUDE_FACTOR
        )
    return values, PitchTrack(pitch.xs(), pitch.selected_array["frequency"])


def _mean_harmonicity_db(sound: Sound) -> float:
    praat_sound = parselmouth.Sound(sound.channels, sound.rate)
    _blank_quiet_stretches(praat_sound)
    harmonicity = praat_sound.to_harmonicity_cc(silence_threshold=_HARMONICITY_SILENCE)
    # Praat's own mean leaves out the silent frames, which hold -200.
    return float(call(harmonicity, "Get mean", *_WHOLE))


def _blank_quiet_stretches(praat_sound: parselmouth.Sound) -> None:
    """Praat analyses quiet frames and then discards them, but skips frames that are all zero."""
    samples = praat_sound.values
    samples -= samples.mean(axis=1, keepdims=True)
    length = round(0.01 * praat_sound.sampling_frequency)
    blocks = [row[: len(row) // length * length].reshape(-1, length) for row in samples]
    peaks = np.max([np.maximum(block.max(axis=1), -block.min(axis=1)) for block in blocks], axis=0)
    audible = peaks > 0.85 * _HARMONICITY_SILENCE * peaks.max()
    # A frame reads up to 30 ms on either side of its middle.
    quiet = np.convolve(audible, np.ones(7), "same") == 0
    for block in blocks:
        block[quiet] = 0
