"""A synthetic person, and the room and microphone that they are heard through."""

from dataclasses import dataclass

import numpy as np

LJ, CORI, JOHN = "en_US-ljspeech-medium", "en_GB-cori-high", "en_US-john-medium"


@dataclass(frozen=True)
class Voice:
    model: str
    pitch_hz: float
    formant_ratio: float = 1.0
    """Above 1 for a shorter vocal tract."""
    pitch_range: float = 1.0
    tempo: float = 1.0
    jitter: float = 0.0
    """The standard deviation added to each cycle's length, as a share of it."""
    shimmer: float = 0.0
    """The same for its amplitude."""
    breathiness: float = 0.0
    """The amplitude of the breath noise, as a share of the voice's."""
    whistle: float = 0.0
    """The share of hissed sounds that have a tone in them. In real speech Praat takes such tones
    for a pitch near its ceiling, which often doubles the pitch's standard deviation."""
    reverb_s: float = 0.2
    direct_db: float = 25.0
    """How far the direct sound stands above the room's."""
    snr_db: float = 45.0
    low_cut_hz: float = 60.0
    level_db: float = -24.0


def random_voice(seed: int, sex: str | None = None) -> Voice:
    """From a studio voice to a hoarse one in a hard room, so that real speech lies in between."""
    rng = np.random.default_rng(seed)
    female = rng.random() < 0.5
    if sex:
        female = sex == "female"
    roughness = rng.uniform() ** 1.5
    return Voice(
        model=str(rng.choice([LJ, CORI])) if female else JOHN,
        pitch_hz=rng.uniform(150, 285) if female else rng.uniform(85, 165),
        formant_ratio=rng.uniform(0.94, 1.06),
        pitch_range=rng.uniform(0.3, 2.0),
        tempo=rng.uniform(0.85, 1.15),
        jitter=0.12 * roughness * rng.uniform(0.3, 1),
        shimmer=0.2 * roughness * rng.uniform(0.1, 1),
        breathiness=0.25 * roughness * rng.uniform(0.0, 1),
        reverb_s=rng.uniform(0.15, 0.55),
        direct_db=rng.uniform(6, 35),
        snr_db=rng.uniform(22, 50),
        low_cut_hz=rng.uniform(40, 200),
        level_db=rng.uniform(-32, -20),
        whistle=max(0.0, rng.uniform(-0.5, 1)),
    )


def examiner_for(patient: Voice) -> Voice:
    return Voice(LJ, 205) if patient.model == JOHN else Voice(JOHN, 110)
