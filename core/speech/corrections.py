"""A clinician's corrections. Each is anchored in time, so it outlasts a new recognition."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from core.audio.sound import Span
from core.audio.spans import intersection, merged, overlap_s, total_s, without
from core.speech.hearing import Hearing
from core.speech.retyping import ADDED_WORD_S, LEAST_WORD_S, retyped
from core.speech.text import spread, typed_words
from core.speech.transcript import Speaker, Word
from core.speech.turns import lies_in

_SAME_TURN_S = 2.0
_NEAR_S = 0.25
"""How far a new recognition may move a word."""


@dataclass(frozen=True)
class Rewrite:
    """What is said in `span` is `text`. No text deletes; over a stretch with no words it adds."""

    span: Span
    text: str
    kind: Literal["rewrite"] = "rewrite"


@dataclass(frozen=True)
class Insert:
    at_s: float
    text: str
    speaker: Speaker = Speaker.PATIENT
    kind: Literal["insert"] = "insert"


@dataclass(frozen=True)
class Reassign:
    span: Span
    speaker: Speaker
    kind: Literal["reassign"] = "reassign"


@dataclass(frozen=True)
class SwapSpeakers:
    kind: Literal["swap"] = "swap"


Edit = Rewrite | Insert | Reassign | SwapSpeakers


@dataclass(frozen=True)
class Corrections:
    edits: tuple[Edit, ...] = ()
    """Applied in order."""

    def adding(self, edit: Edit) -> Corrections:
        return Corrections((*self.edits, edit))

    def undone(self) -> Corrections:
        return Corrections(self.edits[:-1])


def apply_corrections(hearing: Hearing, corrections: Corrections) -> Hearing:
    if corrections.edits and not hearing.uncorrected:
        hearing = replace(hearing, uncorrected=tuple(_words(hearing)))
    for edit in corrections.edits:
        match edit:
            case Rewrite():
                hearing = _rewritten(hearing, edit)
            case Insert():
                hearing = _inserted(hearing, edit)
            case Reassign():
                hearing = _reassigned(hearing, edit)
            case SwapSpeakers():
                hearing = _swapped(hearing)
    return hearing


def _rewritten(hearing: Hearing, edit: Rewrite) -> Hearing:
    words = _words(hearing)
    targets = [index for index, word in enumerate(words) if _is_target(word, edit.span)]
    cleared = [edit.span]
    if not targets:
        at = _place(words, edit.span.start_s)
        examiner = overlap_s(edit.span, hearing.examiner_turns) > edit.span.duration_s / 2
        speaker = Speaker.EXAMINER if examiner else Speaker.PATIENT
        words[at:at] = spread(typed_words(edit.text, speaker), edit.span)
    else:
        start, end = targets[0], targets[-1] + 1
        if typed := typed_words(edit.text):
            words[start:end] = retyped(words[start:end], typed, edit.span, hearing.unrecognised)
            written = [word.span for word in words if word.span and word.confidence is None]
            missed = intersection(hearing.unrecognised, cleared)
            cleared = [span for span in missed if overlap_s(span, written)]
        else:
            if start and words[end - 1].punctuation in (".", "?", "!"):
                words[start - 1] = replace(words[start - 1], punctuation=words[end - 1].punctuation)
            del words[start:end]
    return replace(_with_words(hearing, words), unrecognised=without(hearing.unrecognised, cleared))


def _inserted(hearing: Hearing, edit: Insert) -> Hearing:
    words, written = _words(hearing), typed_words(edit.text, edit.speaker)
    at = _place(words, edit.at_s)
    reach = Span(edit.at_s, edit.at_s + ADDED_WORD_S * len(written))
    near = Span(reach.start_s - _NEAR_S, reach.end_s + _NEAR_S)
    # A better recogniser may since have heard the very words that the clinician added.
    heard = [word.form for word in words if word.confidence is not None and lies_in(word, [reach])]
    if not written or heard[: len(written)] == [word.form for word in written]:
        return hearing

    next_s = words[at].start_s if at < len(words) else hearing.duration_s
    room_s = max(LEAST_WORD_S * len(written), (next_s or reach.end_s) - edit.at_s)
    missed = [span for span in hearing.unrecognised if overlap_s(span, [near])]
    span = Span(edit.at_s, round(edit.at_s + min(room_s, reach.duration_s), 3))
    if at and (before := words[at - 1].span) and before.start_s < span.start_s < before.end_s:
        words[at - 1] = replace(words[at - 1], end_s=span.start_s)
    if at < len(words) and (after := words[at].span) and after.start_s < span.end_s < after.end_s:
        words[at] = replace(words[at], start_s=span.end_s)
    # In a list, "tiger" added before "shark" must not make one animal of the two.
    if words and all(word.punctuation for word in words[max(0, at - 1) : at + 1]):
        written[-1] = replace(written[-1], punctuation=written[-1].punctuation or ",")
    words[at:at] = spread(written, span)
    unrecognised = without(hearing.unrecognised, missed[:1])
    hearing = replace(_with_words(hearing, words), unrecognised=unrecognised)
    if edit.speaker is Speaker.EXAMINER:
        return replace(hearing, examiner_turns=merged([*hearing.examiner_turns, span]))
    return hearing


def _reassigned(hearing: Hearing, edit: Reassign) -> Hearing:
    words = [
        replace(word, speaker=edit.speaker) if _is_target(word, edit.span) else word
        for word in _words(hearing)
    ]
    if edit.speaker is Speaker.EXAMINER:
        turns = _bridged(merged([*hearing.examiner_turns, edit.span]), words, edit.span)
    else:
        theirs = merged(w.span for w in words if w.span and w.speaker is Speaker.EXAMINER)
        near = Span(edit.span.start_s - _NEAR_S, edit.span.end_s + _NEAR_S)
        # What is left of a turn goes too, unless the examiner still says something in it.
        turns = tuple(
            turn
            for turn in without(hearing.examiner_turns, [edit.span])
            if not overlap_s(turn, [near])
            or overlap_s(turn, theirs)
            or overlap_s(turn, hearing.speech) > 2 * _NEAR_S
        )
    return replace(_with_words(hearing, words), examiner_turns=turns)


def _bridged(turns: tuple[Span, ...], words: list[Word], around: Span) -> tuple[Span, ...]:
    """Join the turn at `around` to its neighbours, where the patient says nothing between."""
    patient = merged(w.span for w in words if w.span and w.speaker is Speaker.PATIENT)
    near = Span(around.start_s - _NEAR_S, around.end_s + _NEAR_S)
    gaps = [Span(first.end_s, second.start_s) for first, second in pairwise(turns)]
    empty = [
        gap
        for gap in gaps
        if gap.duration_s <= _SAME_TURN_S and overlap_s(gap, [near]) and not overlap_s(gap, patient)
    ]
    return merged([*turns, *empty])


def _swapped(hearing: Hearing) -> Hearing:
    words = [replace(word, speaker=word.speaker.other) for word in _words(hearing)]
    others = without([Span(0.0, hearing.duration_s or 0.0)], hearing.examiner_turns)
    theirs = merged(w.span for w in words if w.span and w.speaker is Speaker.EXAMINER)
    turns = []
    for stretch in others:
        speech = intersection(hearing.speech, [stretch])
        if speech and (total_s(speech) > _NEAR_S or overlap_s(stretch, theirs)):
            turns.append(Span(speech[0].start_s, speech[-1].end_s))
    return replace(_with_words(hearing, words), examiner_turns=tuple(turns))


def _is_target(word: Word, span: Span) -> bool:
    """Whether `word` lies mostly in `span`, or is much the same stretch shifted a little."""
    own = word.span
    if own is None or own.end_s < span.start_s or span.end_s < own.start_s:
        return False
    return lies_in(word, [span]) or (
        overlap_s(own, [span]) > span.duration_s / 2 and own.duration_s < 3 * span.duration_s
    )


def _place(words: list[Word], time_s: float) -> int:
    """The index of the first word that lies mostly after `time_s`."""
    for index, word in enumerate(words):
        if word.span and word.span.start_s + word.span.end_s >= 2 * time_s:
            return index
    return len(words)


def _words(hearing: Hearing) -> list[Word]:
    return list(hearing.transcript.words) if hearing.transcript else []


def _with_words(hearing: Hearing, words: list[Word]) -> Hearing:
    if hearing.transcript is None:
        return hearing
    return replace(hearing, transcript=replace(hearing.transcript, words=tuple(words)))
