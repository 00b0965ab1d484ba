"""Keeping the examiner's turns and the speakers of words in step."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from core.audio.sound import Span
from core.audio.spans import merged, overlap_s
from core.speech.transcript import Speaker, Transcript, Word

_REACTION_S = 0.4
"""How late or early a clinician presses and releases the key."""


def examiner_turns_of(transcript: Transcript) -> tuple[Span, ...]:
    """Each timed run of the examiner's words, from its first to its last."""
    turns = []
    for speaker, words in groupby(transcript.words, key=lambda word: word.speaker):
        spans = [word.span for word in words if word.span]
        if speaker is Speaker.EXAMINER and spans:
            turns.append(Span(spans[0].start_s, max(span.end_s for span in spans)))
    return merged(turns)


def snapped(turns: Iterable[Span], silences: Sequence[Span]) -> tuple[Span, ...]:
    """Move an edge that falls just inside speech out to the silence beside it."""

    def snap(time_s: float) -> float:
        nearest = min(
            (min(max(time_s, silence.start_s), silence.end_s) for silence in silences),
            key=lambda quiet_s: abs(quiet_s - time_s),
            default=time_s,
        )
        return nearest if abs(nearest - time_s) <= _REACTION_S else time_s

    moved = ((turn, Span(snap(turn.start_s), snap(turn.end_s))) for turn in merged(turns))
    return merged(new if new.duration_s > 0 else old for old, new in moved)


def lies_in(word: Word, spans: Sequence[Span]) -> bool:
    span = word.span
    if span is None:
        return False
    if span.duration_s <= 0:
        return any(other.start_s <= span.start_s <= other.end_s for other in spans)
    return overlap_s(span, spans) > span.duration_s / 2


def with_speakers(words: Iterable[Word], examiner_turns: Sequence[Span]) -> tuple[Word, ...]:
    return tuple(
        replace(word, speaker=Speaker.EXAMINER) if lies_in(word, examiner_turns) else word
        for word in words
    )
