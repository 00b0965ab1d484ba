"""Finding where Whisper looped or dropped speech, by setting its words against the waveform.

Text alone can't tell a loop from a patient who repeats a word. Time can: each real repetition
has its own stretch of sound, and invented ones are squeezed into none.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.audio.spans import Flags, runs
from core.speech.whisper import Token

_SQUEEZED_FRAMES = 4
"""No syllable is this short."""
_SQUEEZED_RUN = 3
"""Alignment squeezes a real word or two now and then, but not this many in a row."""
_LONGEST_PHRASE = 12
_MIN_REPEAT_FRAMES = 11
"""The least time a word that a repeated phrase can take."""
_BRIDGE_FRAMES = 25
_DROPPED_FRAMES = 70
"""This much sound without a word is dropped speech; less is a breath or a drawl."""


def without_invented(tokens: list[Token], sounding: Flags) -> list[Token]:
    """Drop the words for which there was no time, or no sound."""
    heard = np.concatenate([[0], np.cumsum(sounding)])
    frames = np.array([heard[token.end] - heard[token.start] for token in tokens], int)
    invented = _looped([token.text.casefold() for token in tokens], frames)
    for start, end in runs(frames <= _SQUEEZED_FRAMES):
        after_the_end = heard[-1] - heard[tokens[start].start] <= _SQUEEZED_FRAMES
        if end - start >= _SQUEEZED_RUN or after_the_end:
            invented[start:end] = True
    return [token for token, drop in zip(tokens, invented, strict=True) if not drop]


def _looped(forms: list[str], frames: NDArray[np.int64]) -> Flags:
    """Among three or more copies of a phrase, those too short to have been spoken."""
    looped = np.zeros(len(forms), np.bool_)
    for size in range(1, _LONGEST_PHRASE + 1):
        echoes = np.array([a == b for a, b in zip(forms, forms[size:], strict=False)], np.bool_)
        for start, end in runs(echoes):
            if end - start < 2 * size:
                continue
            copies = [
                slice(at, min(at + size, end + size)) for at in range(start, end + size, size)
            ]
            longest = max(copies, key=lambda copy: frames[copy].sum())
            for copy in copies:
                if copy != longest and frames[copy].mean() < _MIN_REPEAT_FRAMES:
                    looped[copy] = True
    return looped


def fitted(tokens: list[Token], sounding: Flags) -> list[Token]:
    """Trim each word to its own sound. Alignment hands a word the silence beside it too."""
    bridged = sounding.copy()
    for start, end in runs(~sounding):
        if start > 0 and end < len(sounding) and end - start < _BRIDGE_FRAMES:
            bridged[start:end] = True
    return [_fit(token, bridged) for token in tokens]


def _fit(token: Token, sounding: Flags) -> Token:
    pieces = runs(sounding[token.start : token.end])
    if not pieces:
        return token
    start, end = max(pieces, key=lambda piece: piece[1] - piece[0])
    longest = 110 + 8 * len(token.text)
    return replace(token, start=token.start + max(start, end - longest), end=token.start + end)


def dropped(tokens: list[Token], sounding: Flags) -> list[tuple[int, int]]:
    """The stretches between words that hold enough sound to be speech."""
    wordless = np.ones(len(sounding), np.bool_)
    for token in tokens:
        wordless[token.start : token.end] = False
    stretches = []
    for start, end in runs(wordless):
        heard = start + np.flatnonzero(sounding[start:end])
        if len(heard) >= _DROPPED_FRAMES:
            stretches.append((int(heard[0]), int(heard[-1]) + 1))
    return stretches
