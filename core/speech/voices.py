"""Telling two voices apart, with the model that also detects speech.

That model names up to three voices, but only within ten seconds. So pieces of speech from all
over the recording are played to it side by side, in many mixtures, and those that it keeps giving
to one voice belong together. Their average spectra settle what it leaves in doubt.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.audio.detection import SPECTRUM_STEP_HZ, spectra
from core.audio.segmenter import FRAME, WINDOW_FRAMES, Segmenter
from core.audio.sound import Samples
from core.audio.spans import Flags, runs

Piece = tuple[int, int]
"""The first frame of a stretch of one voice, and the frame after its last."""
Matrix = NDArray[np.float64]

_SHORTEST, _LONGEST, _GAP = 20, 200, 15
_EDGE = 150
"""Changes of voice this near a window's edge are left to its neighbour."""
_ROUNDS = 8
_SPECTRUM_WEIGHT = 0.5
_ONE_VOICE = 0.8
"""Halves of one speaker's speech were taken for one voice over 0.85 of the time; two speakers'
speech under 0.75 of the time."""
_MEL_BANDS, _CEPSTRA = 40, 24


def pieces_of(samples: Samples, sounding: Flags, segmenter: Segmenter) -> list[Piece]:
    """Cut the speech at pauses and at changes of voice, and into at most two seconds."""
    changes = _voice_changes(samples, segmenter)
    pieces: list[Piece] = []
    for start, end in runs(sounding):
        inner = changes[(changes > start + _SHORTEST) & (changes < end - _SHORTEST)]
        for first, last in pairwise([start, *inner, end]):
            edges = np.linspace(first, last, -((first - last) // _LONGEST) + 1)
            pieces += pairwise(edges.astype(int).tolist())
    return pieces


def second_voice(samples: Samples, pieces: Sequence[Piece], segmenter: Segmenter) -> Flags:
    """Which pieces are one of two voices; none, where all sound like one person."""
    nobody = np.zeros(len(pieces), np.bool_)
    if len(pieces) < 2:
        return nobody
    sounds = [samples[start * FRAME : end * FRAME] for start, end in pieces]
    same, met = _mixed(sounds, segmenter)
    alike = _SPECTRUM_WEIGHT * _spectral_likeness(sounds)
    weight = np.sqrt([len(sound) / (_LONGEST * FRAME) for sound in sounds])
    evidence = (same - met * same.sum() / met.sum()) / np.sqrt(met.clip(min=1)) + alike
    second: Flags = np.linalg.eigh(evidence * np.outer(weight, weight))[1][:, -1] > 0

    def pull(group: Flags) -> Matrix:
        share = weight * group
        heard = (same @ share + 0.25) / (met @ share + 0.5)
        return heard + alike @ share / (share.sum() - share + 1e-9)  # type: ignore[no-any-return]

    for _ in range(5):
        second = pull(second) > pull(~second)
    across = np.ix_(second, ~second)
    return second if same[across].sum() < _ONE_VOICE * met[across].sum() else nobody


def _voice_changes(samples: Samples, segmenter: Segmenter) -> NDArray[np.int64]:
    frames, changes = len(samples) // FRAME, []
    for start in range(0, max(1, frames - 2 * _EDGE), WINDOW_FRAMES - 2 * _EDGE):
        voices = segmenter.voices(samples[start * FRAME : (start + WINDOW_FRAMES) * FRAME])
        speaking = np.flatnonzero(voices.max(axis=1) > 0.5)
        before = np.flatnonzero(np.diff(voices.argmax(axis=1)[speaking]))
        at = (speaking[before] + speaking[before + 1]) // 2
        is_last = start + WINDOW_FRAMES >= frames
        trusted = ((at >= _EDGE) | (start == 0)) & ((at < WINDOW_FRAMES - _EDGE) | is_last)
        changes.append(start + at[trusted])
    return np.unique(np.concatenate(changes))


def _mixed(sounds: Sequence[Samples], segmenter: Segmenter) -> tuple[Matrix, Matrix]:
    """For each two pieces, how often they were given to one voice, and how often they met."""
    random, count = np.random.default_rng(0), len(sounds)
    spaced = [np.pad(sound, (0, _GAP * FRAME)) for sound in sounds]
    lengths = np.array([len(sound) // FRAME for sound in spaced])
    same, met = np.zeros((2, count, count))
    for turn in range(_ROUNDS):
        order = random.permutation(count) if turn else np.arange(count)
        window_of = np.cumsum(lengths[order]) // (WINDOW_FRAMES - _LONGEST // 2)
        for window in np.unique(window_of):
            mixture = order[window_of == window]
            voices = segmenter.voices(np.concatenate([spaced[index] for index in mixture]))
            parts = np.split(voices, np.cumsum(lengths[mixture])[:-1])
            shares = np.array([part[:-_GAP].mean(axis=0) for part in parts])
            # A piece in which the model hears no voice this time is evidence of nothing.
            spoken = shares.sum(axis=1, keepdims=True).clip(min=1e-6)
            heard, shares = spoken.clip(max=1), shares / spoken
            same[np.ix_(mixture, mixture)] += (heard * shares) @ (heard * shares).T
            met[np.ix_(mixture, mixture)] += heard @ heard.T
    others = 1 - np.eye(count)
    return same * others, met * others


def _spectral_likeness(sounds: Sequence[Samples]) -> Matrix:
    """The cosine between mean cepstra, discounting the directions in which any speech varies."""
    cepstra = [_loud_cepstra(sound) for sound in sounds]
    within = np.cov(np.concatenate([each - each.mean(axis=0) for each in cepstra]).T)
    whitening = np.linalg.cholesky(np.linalg.inv(within + 1e-3 * np.eye(_CEPSTRA)))
    means = np.array([each.mean(axis=0) for each in cepstra]) @ whitening
    means -= np.average(means, axis=0, weights=[len(each) for each in cepstra])
    means /= np.linalg.norm(means, axis=1, keepdims=True) + 1e-9
    likeness: Matrix = (means @ means.T) * (1 - np.eye(len(sounds)))
    return likeness


def _loud_cepstra(sound: Samples) -> Matrix:
    power = spectra(sound)
    power = power[power.sum(axis=1) >= np.percentile(power.sum(axis=1), 35)]
    mels = np.log1p(SPECTRUM_STEP_HZ * np.arange(power.shape[1]) / 700)
    lowest, highest = np.log1p([60 / 700, 7600 / 700])
    edges, width = np.linspace(lowest, highest, _MEL_BANDS + 2, retstep=True)
    bands = (1 - np.abs(mels[:, None] - edges[1:-1]) / width).clip(min=0)
    phases = np.outer(np.arange(_MEL_BANDS) + 0.5, np.arange(1, _CEPSTRA + 1)) / _MEL_BANDS
    cepstra: Matrix = np.log(power @ bands + 1e-8) @ np.cos(np.pi * phases)
    return cepstra
