"""Pauses and rates, within the time that the patient holds the floor."""

from bisect import bisect_left
from dataclasses import dataclass

from core.audio.sound import Span
from core.audio.spans import intersection, merged, total_s, without
from core.measures.english import syllable_count
from core.measures.measured import Measured
from core.speech.hearing import Hearing
from core.speech.transcript import Speaker, Word
from core.speech.turns import lies_in

LONG_PAUSE_S = 2.0
MIN_TIME_S = 3.0
"""A rate over less time than this says more about the arithmetic than about the patient."""

PAUSE_KEYS = ("pause_share_pct", "pauses_per_min", "pause_mean_s", "long_pauses_per_min")
RATE_KEYS = ("words_per_min", "articulation_syllables_per_s")

_SLIVER_S = 0.3
"""Less speech than this beside an examiner's turn is the edge of that turn."""
_NEEDS_AUDIO = "needs the audio, or a time for each word"


@dataclass(frozen=True)
class Floor:
    """The patient's stretches, each from a first sound to the last before the examiner speaks."""

    stretches: tuple[Span, ...]
    pauses: tuple[Span, ...]

    @property
    def time_s(self) -> float:
        return total_s(self.stretches)


def patient_speech(hearing: Hearing) -> tuple[Span, ...]:
    """Where the patient, and not the examiner, makes a sound."""
    words = hearing.transcript.said_by(Speaker.PATIENT) if hearing.transcript else []
    worded = merged(word.span for word in words if word.span)
    edges = {t for turn in hearing.examiner_turns for t in (turn.start_s, turn.end_s)}
    pieces = [
        piece
        for piece in without(hearing.speech, hearing.examiner_turns)
        if piece.duration_s >= _SLIVER_S
        or not edges & {piece.start_s, piece.end_s}
        or intersection([piece], worded)
    ]
    if not worded:
        return tuple(pieces)
    # A cough before the first word or after the last must not turn the wait into a pause.
    anchors = merged([*worded, *hearing.unrecognised])
    return tuple(
        piece
        for piece in pieces
        if piece.end_s > anchors[0].start_s and piece.start_s < anchors[-1].end_s
    )


def patient_floor(hearing: Hearing) -> Floor:
    speech = patient_speech(hearing)
    turn_starts = [turn.start_s for turn in merged(hearing.examiner_turns)]
    stretches: dict[int, Span] = {}
    for piece in speech:
        turns_before = bisect_left(turn_starts, piece.end_s)
        first = stretches.get(turns_before, piece)
        stretches[turns_before] = Span(first.start_s, piece.end_s)
    held = tuple(stretches.values())
    return Floor(held, intersection(hearing.silences or (), held))


def timing_problem(hearing: Hearing) -> str | None:
    """Why the patient's time can't be told from the examiner's, if it can't."""
    if hearing.duration_s is None:
        return "needs the audio, or a transcript with times"
    words = hearing.transcript.words if hearing.transcript else ()
    untimed = {word.speaker for word in words if word.span is None}
    if Speaker.EXAMINER in untimed or (untimed and hearing.silences is None):
        return "some of the transcript's utterances have no times"
    return None


def pause_measures(hearing: Hearing, floor: Floor) -> Measured:
    time = Measured({"patient_time_s": floor.time_s})
    if problem := _NEEDS_AUDIO if hearing.silences is None else _too_short(floor):
        return time | Measured.withholding(PAUSE_KEYS, problem)
    paused_s, minutes = total_s(floor.pauses), floor.time_s / 60
    long_pauses = [pause for pause in floor.pauses if round(pause.duration_s, 3) >= LONG_PAUSE_S]
    rates = Measured(
        {
            "pause_share_pct": 100 * paused_s / floor.time_s,
            "pauses_per_min": len(floor.pauses) / minutes,
            "long_pauses_per_min": len(long_pauses) / minutes,
        }
    )
    if not floor.pauses:
        return time | rates | Measured.withholding(["pause_mean_s"], "no pauses")
    return time | rates | Measured({"pause_mean_s": paused_s / len(floor.pauses)})


def rate_measures(hearing: Hearing, floor: Floor, words: list[Word]) -> Measured:
    if problem := _too_short(floor):
        return Measured.withholding(RATE_KEYS, problem)
    # Words said over the examiner fall outside the patient's time.
    words = [word for word in words if not lies_in(word, hearing.examiner_turns)]
    rate = Measured({"words_per_min": 60 * sum(word.is_lexical for word in words) / floor.time_s})
    if hearing.silences is None:
        return rate | Measured.withholding(["articulation_syllables_per_s"], _NEEDS_AUDIO)
    syllables = sum(syllable_count(word.form) for word in words)
    speaking_s = floor.time_s - total_s(floor.pauses)
    return rate | Measured({"articulation_syllables_per_s": syllables / speaking_s})


def _too_short(floor: Floor) -> str | None:
    if floor.time_s >= MIN_TIME_S:
        return None
    return f"the patient speaks for {floor.time_s:.1f} s; needs {MIN_TIME_S:.0f} s"
