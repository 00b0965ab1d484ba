"""Sounds whose answers are known."""

import numpy as np
import soundfile

from core.audio.sound import Sound


def vowel(seconds=3.0, f0_hz=120.0, rate=16_000, jitter=0.005, seed=0):
    """Ten harmonics, each cycle's length and height varied a little."""
    rng = np.random.default_rng(seed)
    periods = (1 + jitter * rng.standard_normal(round(seconds * f0_hz) + 9)) / f0_hz
    starts = np.concatenate([[0], np.cumsum(periods)])
    times = np.arange(round(seconds * rate)) / rate
    cycles = np.interp(times, starts, np.arange(len(starts)))
    height = np.interp(times, starts, 1 + 0.02 * rng.standard_normal(len(starts)))
    wave = height * sum(np.sin(2 * np.pi * k * cycles) / k for k in range(1, 11))
    return as_sound(0.2 * wave + 0.001 * rng.standard_normal(len(times)), rate)


def syllables(seconds=12.0, f0_hz=120.0, rate=16_000, seed=0):
    """A vowel that comes and goes twice a second, over a quiet room."""
    voice = vowel(seconds, f0_hz, rate, seed=seed).mono
    envelope = np.clip(2 * np.sin(2 * np.pi * 2 * np.arange(len(voice)) / rate), 0, 1)
    return as_sound(voice * envelope + noise(seconds, rate, level=0.0005, seed=seed).mono, rate)


def noise(seconds=5.0, rate=16_000, level=0.05, slope=0.0, seed=0):
    """White at slope 0, pink at 1, brown at 2."""
    count = round(seconds * rate)
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    shaped = np.fft.irfft(spectrum / np.arange(1, len(spectrum) + 1) ** (slope / 2), count)
    return as_sound(level * shaped / shaped.std(), rate)


def as_sound(samples, rate=16_000):
    return Sound(np.atleast_2d(samples).astype(np.float32), rate)


def saved(sound, path, subtype=None):
    soundfile.write(path, sound.channels.T, sound.rate, subtype)
    return path
