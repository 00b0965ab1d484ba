"""Suggesting the examiner's turns in a recording where two people are said to speak."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from core.audio.detection import SpeechDetector
from core.audio.segmenter import FRAME, Segmenter
from core.audio.silences import seconds, sounding
from core.audio.sound import Samples, Sound, Span
from core.audio.spans import Flags, runs
from core.speech.models import segmenter_file
from core.speech.voices import Piece, pieces_of, second_voice

_BREATH_FRAMES = 12
"""A shorter quiet lies within a word."""
_ECHO_FRAMES = 10
_LEAST_FRAMES = 80
"""Less than this of a second voice is a cough or a creak."""
_OWN_CHANNEL_DB, _AUDIBLE_DB, _SMOOTHING_FRAMES = 6, 20, 31


def suggest_examiner_turns(sound: Sound) -> tuple[Span, ...]:
    """The turns of whoever speaks less, in `sound` at 16 kHz. None, if it holds one voice."""
    segmenter = Segmenter(segmenter_file())
    speech = _speech(sound.mono, segmenter)
    if not speech.any():
        return ()
    if (left := _on_the_left(sound, speech)) is not None:
        pieces = sorted([*runs(speech & left), *runs(speech & ~left)])
        second = left[[start for start, _ in pieces]]
    else:
        pieces = pieces_of(sound.mono, speech, segmenter)
        second = second_voice(sound.mono, pieces, segmenter)
    lengths = np.diff(pieces).ravel()
    examiner = second if lengths[second].sum() < lengths[~second].sum() else ~second
    if lengths[examiner].sum() < _LEAST_FRAMES:
        return ()
    return _turns(pieces, examiner, len(speech))


def _speech(samples: Samples, segmenter: Segmenter) -> Flags:
    detector = SpeechDetector(segmenter)
    judged = detector.feed(samples) + detector.finish()
    speech = sounding(
        np.concatenate([frames.speech for frames in judged]),
        np.concatenate([frames.power for frames in judged]),
    )
    for start, end in runs(~speech):
        if end - start < _BREATH_FRAMES and start > 0 and end < len(speech):
            speech[start:end] = True
    return speech


def _on_the_left(sound: Sound, speech: Flags) -> Flags | None:
    """The frames in which the left channel leads; None unless each person has a channel."""
    if len(sound.channels) != 2:
        return None
    frames = sound.channels[:, : len(speech) * FRAME].reshape(2, -1, FRAME)
    power = np.einsum("cfs,cfs->cf", frames, frames)
    left_db, right_db = (
        10 * np.log10(np.convolve(row, np.hanning(_SMOOTHING_FRAMES), "same") + 1e-10)
        for row in power
    )
    louder_db = np.maximum(left_db, right_db)
    audible = speech & (louder_db > np.percentile(louder_db[speech], 95) - _AUDIBLE_DB)
    leads_db = (left_db - right_db)[audible]
    if min((leads_db > _OWN_CHANNEL_DB).sum(), (leads_db < -_OWN_CHANNEL_DB).sum()) < _LEAST_FRAMES:
        return None
    left: Flags = left_db > right_db
    return left


def _turns(pieces: Sequence[Piece], examiner: Flags, frames: int) -> tuple[Span, ...]:
    """Each run of the examiner's pieces, with its echo, but none of the patient's speech."""
    turns = []
    for is_examiner, run in groupby(range(len(pieces)), key=lambda index: examiner[index]):
        first, *rest = run
        last = rest[-1] if rest else first
        if is_examiner:
            earliest = pieces[first - 1][1] if first else 0
            latest = pieces[last + 1][0] if last + 1 < len(pieces) else frames
            start = max(earliest, pieces[first][0] - _ECHO_FRAMES)
            end = min(latest, pieces[last][1] + _ECHO_FRAMES)
            turns.append(Span(seconds(start), seconds(end)))
    return tuple(turns)
