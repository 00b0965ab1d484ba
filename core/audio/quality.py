"""Whether a recording is good enough to measure and to score."""

from dataclasses import dataclass, replace

import numpy as np

from core.audio.sound import Samples, Sound
from core.errors import InputError
from core.tasks import Task

_MIN_DURATION_S = 0.5
_MIN_VOICED_S = 0.2
_SILENT_PEAK = 10 ** (-70 / 20)
_FRAME_S = 0.03
_STEADY_RANGE_DB = 6.0
_CLIPPED_PCT = 1.0
_SLIGHTLY_CLIPPED_PCT = 0.1
_NOISY_DB = 10.0
_SLIGHTLY_NOISY_DB = 18.0
_SHORTEST_SCORED_S = {Task.VOWEL: 1.0}
_SHORTEST_SCORED_SPEECH_S = 10.0


@dataclass(frozen=True)
class Quality:
    duration_s: float
    voiced_s: float
    clipped_pct: float
    speech_over_noise_db: float | None
    """None where the voice never stops, so that the noise is never heard alone."""
    problem: str | None = None
    """Why the recording gets no score."""

    @property
    def has_voice(self) -> bool:
        return self.voiced_s >= _MIN_VOICED_S

    @property
    def is_clipped(self) -> bool:
        return self.clipped_pct >= _CLIPPED_PCT

    @property
    def is_noisy(self) -> bool:
        return self._noise_within(_NOISY_DB)

    @property
    def advice(self) -> str | None:
        """How to record better next time, where this one will still do."""
        if self.clipped_pct >= _SLIGHTLY_CLIPPED_PCT:
            return "The loudest moments are clipped. Next time, turn the microphone down."
        if self._noise_within(_SLIGHTLY_NOISY_DB):
            return "There is some background noise. Next time, move the microphone closer."
        return None

    def _noise_within(self, limit_db: float) -> bool:
        return self.speech_over_noise_db is not None and self.speech_over_noise_db < limit_db


def refuse_if_empty(sound: Sound) -> None:
    if sound.duration_s < _MIN_DURATION_S:
        raise InputError(
            f"The recording lasts {sound.duration_s:.1f} s, which is too short to measure. "
            "Record it again."
        )
    if np.ptp(sound.channels, axis=1).max() < _SILENT_PEAK:
        raise InputError("The recording is silent. Check the microphone, and record it again.")


def assess(sound: Sound, voiced_s: float, task: Task) -> Quality:
    """Judge `sound`, in which the patient's vocal folds were heard for `voiced_s`."""
    range_db = _level_range_db(sound.mono, sound.rate)
    voiced_share = voiced_s / sound.duration_s
    # Differencing takes out rumble, whose level wanders. A whisper has no voice, but isn't steady.
    if (
        voiced_share < 0.3
        and max(
            _level_range_db(np.diff(sound.mono), sound.rate), range_db if voiced_share > 0.02 else 0
        )
        < _STEADY_RANGE_DB
    ):
        raise InputError(
            "No voice was found, only noise. Record it again, with the microphone closer."
        )
    steady = range_db < _STEADY_RANGE_DB
    unbroken = task is Task.VOWEL or voiced_share > 0.9
    measured = Quality(
        sound.duration_s, voiced_s, _clipped_pct(sound), None if unbroken else range_db
    )
    return replace(measured, problem=_problem(measured, steady, task))


def _problem(quality: Quality, steady: bool, task: Task) -> str | None:
    shortest_s = _SHORTEST_SCORED_S.get(task, _SHORTEST_SCORED_SPEECH_S)
    if quality.is_clipped:
        return (
            f"The recording is distorted: {quality.clipped_pct:.0f}% of it is clipped. "
            "Turn the microphone down, and record it again."
        )
    if quality.is_noisy:
        return "The noise is almost as loud as the voice. Record it again in a quieter room."
    if not quality.has_voice or (task is Task.VOWEL and quality.voiced_s < shortest_s):
        return "Too little voice was found. Record it again, aloud and with the microphone closer."
    if steady and task is not Task.VOWEL:
        return "This is one steady sound, not speech. If it is a sustained vowel, choose that task."
    if quality.duration_s < shortest_s:
        return f"The recording lasts {quality.duration_s:.1f} s; a score needs {shortest_s:.0f} s."
    return None


def _level_range_db(samples: Samples, rate: int) -> float:
    """The loudest moments over the quietest, leaving out digital silence at either end."""
    length = round(_FRAME_S * rate)
    frames = samples[: len(samples) // length * length].reshape(-1, length)
    power = np.concatenate([part.var(axis=1) for part in np.array_split(frames, 16) if len(part)])
    levels_db = 10 * np.log10(np.maximum(power, 1e-10))
    if np.count_nonzero(power > 1e-10) > 1:
        sounding = np.flatnonzero(power > 1e-10)
        levels_db = levels_db[sounding[0] : sounding[-1] + 1]
    # The loudest half second, so that a patient who says little isn't taken for noise.
    loud_db = np.sort(levels_db)[-min(round(0.5 / _FRAME_S), len(levels_db) // 4 + 1)]
    return float(loud_db - np.percentile(levels_db, 5))


def _clipped_pct(sound: Sound) -> float:
    """The share of samples in flat runs at the peak, which needn't be at full scale."""
    shares = []
    for channel in sound.channels:
        peak = max(channel.max(), -channel.min())
        if peak >= _SILENT_PEAK:
            at_peak = np.flatnonzero((channel >= 0.999 * peak) | (channel <= -0.999 * peak))
            flat = (np.diff(at_peak) == 1) & (np.diff(channel[at_peak]) == 0)
            # A smooth crest can repeat a value once.
            shares.append(np.count_nonzero(flat[1:] & flat[:-1]) / len(channel))
    return 100 * float(max(shares, default=0.0))
