"""The dry sound of a voice: phrases from Piper, and a vowel from a source and a filter."""

import json
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
import parselmouth
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from parselmouth.praat import call, run
from piper_tts import PiperConfig, PiperVoice, SynthesisConfig
from scipy.signal import butter, lfilter, sosfilt

from core.audio.sound import Samples
from tools.voices.voice import JOHN, Voice

RATE = 22_050

_REPOSITORY = "rhasspy/piper-voices"
_LONGEST_CLOSURE_S = 0.18
_AH_FORMANTS_HZ = ((730, 90), (1090, 110), (2440, 160), (3400, 250))  # centre and bandwidth


def say(text: str, voice: Voice, rng: np.random.Generator) -> Samples:
    """`text` without silence at either end, at unit power."""
    run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(2**31)})")
    plain = parselmouth.Sound(_piper_says(voice.model, text).astype(float), RATE)
    pitch_hz = voice.pitch_hz * rng.uniform(0.96, 1.04)
    samples = _shifted(plain, voice, pitch_hz).values[0]
    if rng.random() < voice.whistle:
        samples = samples + _whistle(samples, rng)
    return _roughened(samples, voice, rng)


def vowel(duration_s: float, voice: Voice, rng: np.random.Generator) -> Samples:
    count = round(duration_s * RATE)
    pitch_hz = voice.pitch_hz * (1 + 0.01 * voice.pitch_range * _wander(count, 4, rng))
    phase = 2 * np.pi * np.cumsum(pitch_hz) / RATE
    samples = np.zeros(count)
    for harmonic in range(1, int(5000 / voice.pitch_hz)):
        samples += np.sin(harmonic * phase) / harmonic
    scale = voice.formant_ratio * (1 if voice.model == JOHN else 1.15)
    for centre_hz, bandwidth_hz in _AH_FORMANTS_HZ:
        pole = np.exp((2j * centre_hz * scale - bandwidth_hz) * np.pi / RATE)
        samples = lfilter([1], np.poly([pole, pole.conjugate()]), samples)
    times_s = np.arange(count) / RATE
    swell = np.minimum(1, np.minimum(times_s / 0.08, (duration_s - times_s) / 0.2))
    return _roughened(samples * swell * (1 + 0.04 * _wander(count, 3, rng)), voice, rng)


def _shifted(plain: parselmouth.Sound, voice: Voice, pitch_hz: float) -> parselmouth.Sound:
    pitch = plain.to_pitch(None, 70, 450)
    voiced_hz = pitch.selected_array["frequency"][pitch.selected_array["frequency"] > 0]
    if not len(voiced_hz):
        return plain
    # A wider range would take the lowest pitch below zero, which Praat refuses.
    widest = 0.7 / max(0.01, 1 - voiced_hz.min() / np.median(voiced_hz))
    shift = (voice.formant_ratio, pitch_hz, min(voice.pitch_range, widest), 1 / voice.tempo)
    return call([plain, pitch], "Change gender", *shift)


def _roughened(samples: np.ndarray, voice: Voice, rng: np.random.Generator) -> Samples:
    count = len(samples)
    # Playing at a speed that wavers from cycle to cycle is jitter.
    clock = np.cumsum(1 + voice.jitter * _wander(count, voice.pitch_hz, rng))
    samples = np.interp(clock, np.arange(count), samples, right=0)
    samples *= np.exp(voice.shimmer * _wander(count, voice.pitch_hz, rng))
    breath = sosfilt(butter(2, (500, 5000), "band", fs=RATE, output="sos"), rng.normal(size=count))
    samples += voice.breathiness * _envelope(samples) * breath / breath.std()
    return (samples / samples.std()).astype(np.float32)


def _whistle(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    hiss = _envelope(sosfilt(butter(4, 3000, "high", fs=RATE, output="sos"), samples))
    hissing = hiss > 0.7 * _envelope(samples)
    tone_hz = rng.uniform(3500, 5500) * (1 + 0.01 * _wander(len(samples), 200, rng))
    return 2 * _envelope(hiss * hissing) * np.sin(2 * np.pi * np.cumsum(tone_hz) / RATE)


def _wander(count: int, steps_per_s: float, rng: np.random.Generator) -> np.ndarray:
    steps = np.arange(count) * steps_per_s / RATE
    knots = rng.normal(size=int(steps[-1]) + 2)
    return np.interp(steps, np.arange(len(knots)), knots)


def _envelope(samples: np.ndarray) -> np.ndarray:
    window = np.hanning(RATE // 50)
    return np.sqrt(np.convolve(samples**2, window / window.sum(), "same"))


@lru_cache(maxsize=2000)
def _piper_says(model: str, text: str) -> Samples:
    # Piper's own randomness takes no seed, so it is off; `say` adds the variety.
    # It also clips a word on its own, which a person draws out.
    length = 1.1 if " " in text else 1.4
    config = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=length)
    samples = np.concatenate([c.audio_float_array for c in _piper(model).synthesize(text, config)])
    envelope = _envelope(samples)
    audible = np.flatnonzero(envelope > envelope.max() / 100)
    if " " not in text:
        # After a single word it sometimes falls silent and then mumbles on.
        gaps = np.flatnonzero(np.diff(audible) > _LONGEST_CLOSURE_S * RATE)
        audible = audible[: gaps[0] + 1] if len(gaps) else audible
    return samples[audible[0] : audible[-1]]


@cache
def _piper(model: str) -> PiperVoice:
    locale, name, quality = model.split("-")
    stem = f"en/{locale}/{name}/{quality}/{model}.onnx"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(_fetched(f"{stem}.json").read_text("utf-8")))
    return PiperVoice(onnxruntime.InferenceSession(_fetched(stem), options), config)


def _fetched(name: str) -> Path:
    return Path(try_to_load_from_cache(_REPOSITORY, name) or hf_hub_download(_REPOSITORY, name))
