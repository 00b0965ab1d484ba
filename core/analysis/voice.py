"""The first step: quality and voice. It needs no speech model unless speakers must be found."""

import numpy as np

from core.analysis.result import VoiceResult
from core.analysis.setup import Setup
from core.analysis.source import Source, at_own_rate, at_speech_rate, describe
from core.audio.decode import resample
from core.audio.quality import Quality, assess, refuse_if_empty
from core.audio.sound import SPEECH_RATE, Sound, Span
from core.audio.spans import merged, without
from core.measures.acoustic import acoustic_inputs
from core.measures.catalogue import Group, keys_of
from core.measures.compare import compare_inputs
from core.measures.measured import Measured
from core.measures.pitch_track import PitchTrack
from core.measures.silence import silence_inputs
from core.measures.voice import AMPLITUDE_KEYS, PERTURBATION_KEYS, voice_measures
from core.tasks import Task

# Ten minutes at 48 kHz. Praat copies them as doubles, and more would not fit beside a recogniser.
_MOST_SAMPLES = 29_000_000
_PITCH_POINTS = 3000


def measure_voice(source: Source, setup: Setup) -> VoiceResult:
    original, sound = _for_praat_and_speech(source)
    refuse_if_empty(sound)
    turns = _examiner_turns(sound, setup)
    patient = original.without(turns) if turns else original
    measured, track = voice_measures(patient, _for_clarity(patient, setup.task))
    quality = assess(original, track.voiced_s, setup.task)
    del original, patient

    voiced = track.speech(sound.duration_s)
    speech = without(voiced, turns)
    inputs = acoustic_inputs(sound, speech, track.f0_hz)
    inputs |= silence_inputs(sound, merged([*voiced, *turns]))
    if setup.compare:
        inputs |= compare_inputs(sound, speech)
    return VoiceResult(
        quality, _supported(measured, quality), inputs, turns, _thinned(track, sound.duration_s)
    )


def _examiner_turns(sound: Sound, setup: Setup) -> tuple[Span, ...]:
    if setup.examiner_turns is not None or not setup.examiner:
        return setup.examiner_turns or ()
    from core.speech.speakers import suggest_examiner_turns  # Loads a model runtime.

    return suggest_examiner_turns(sound)


def _for_praat_and_speech(source: Source) -> tuple[Sound, Sound]:
    """Resampling can move jitter by 7%, so only a very long recording is measured resampled."""
    own = describe(source)
    if own.length_s * own.rate * own.channel_count > _MOST_SAMPLES:
        sound = at_speech_rate(source)
        return Sound(sound.mono[np.newaxis], sound.rate), sound
    original = at_own_rate(source)
    return original, at_speech_rate(original)


def _for_clarity(patient: Sound, task: Task) -> Sound:
    if task is Task.VOWEL or patient.rate <= SPEECH_RATE:
        return patient
    return resample(patient, SPEECH_RATE)


def _supported(measured: Measured, quality: Quality) -> Measured:
    if not quality.has_voice:
        keys, reason = tuple(keys_of(Group.VOICE)), "too little of the sound is voiced"
    elif quality.is_noisy:
        keys, reason = PERTURBATION_KEYS, "the noise is almost as loud as the voice"
    elif quality.is_clipped:
        keys, reason = AMPLITUDE_KEYS, "the recording is clipped"
    else:
        return measured
    values = {key: value for key, value in measured.values.items() if key not in keys}
    return Measured(values, measured.withheld) | Measured.withholding(keys, reason)


def _thinned(track: PitchTrack, duration_s: float) -> tuple[int, ...]:
    count = min(_PITCH_POINTS, len(track.times_s) // 2)
    times_s = (np.arange(count) + 0.5) * duration_s / count
    nearest = np.searchsorted(track.times_s, times_s).clip(max=len(track.times_s) - 1)
    return tuple(track.f0_hz[nearest].round().astype(int).tolist())
