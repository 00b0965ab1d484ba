"""Interviews assembled from two readers, heard in one room with one noise."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import fftconvolve

from benchmarks.speech_material import Clip, noise, with_noise
from core.audio.sound import SPEECH_RATE
from core.speech.transcript import Speaker

_TURNS = 4


@dataclass(frozen=True)
class Interview:
    clip: Clip
    words: list
    """Timed in the interview, each with its true speaker."""


def in_a_room(samples, seed):
    """Reverberation of 0.4 s, 8 dB below the direct sound, and pink noise at 25 dB."""
    time_s = np.arange(int(0.4 * SPEECH_RATE)) / SPEECH_RATE
    response = noise(len(time_s), seed, slope=0.3) * 10 ** (-3 * time_s / 0.4) * (time_s > 0.005)
    response *= 10 ** (-8 / 20) / np.linalg.norm(response)
    response[0] = 1
    return with_noise(fftconvolve(samples, response)[: len(samples)], 25, seed)


def _take(clip, words, first, length_s):
    """About `length_s` of a reader from word `first`, cut between words; and the next word."""
    end = first + 1
    while end < len(words) and words[end].end_s - words[first].start_s < length_s:
        end += 1
    start_s, end_s = max(0, words[first].start_s - 0.03), words[end - 1].end_s + 0.08
    samples = clip.samples[round(start_s * SPEECH_RATE) : round(end_s * SPEECH_RATE)]
    taken = [
        replace(w, start_s=w.start_s - start_s, end_s=w.end_s - start_s) for w in words[first:end]
    ]
    return 0.05 * samples / samples.std(), taken, end % len(words)


def interview(patient, examiner, seed, examiner_turns=_TURNS):
    """Each reader is a clip and its timed words. Turns last 1.5 to 4 s and 6 to 14 s."""
    random = np.random.default_rng(seed)
    people = {Speaker.EXAMINER: (examiner, (1.5, 4)), Speaker.PATIENT: (patient, (6, 14))}
    next_word = {who: int(random.integers(len(reader[1]))) for who, (reader, _) in people.items()}
    pieces, words = [], []
    for turn in range(_TURNS):
        for who, (reader, limits_s) in people.items():
            if who is Speaker.EXAMINER and turn < _TURNS - examiner_turns:
                continue
            samples, said, next_word[who] = _take(
                *reader, next_word[who], random.uniform(*limits_s)
            )
            pieces.append(np.zeros(round(random.uniform(0.1, 1.0) * SPEECH_RATE)))
            at_s = sum(map(len, pieces)) / SPEECH_RATE
            pieces.append(samples)
            words += [
                replace(w, start_s=w.start_s + at_s, end_s=w.end_s + at_s, speaker=who)
                for w in said
            ]
    name = f"{patient[0].name} with {examiner[0].name}"
    return Interview(Clip(name, in_a_room(np.concatenate(pieces), seed)), words)
