"""Every timing, language and examiner measure of one hearing."""

from core.audio.sound import Span
from core.audio.spans import intersection, total_s
from core.measures.catalogue import CATALOGUE, Group
from core.measures.catalogue.speech import ROWS
from core.measures.disfluency import disfluency_inputs
from core.measures.language import count_measures, language_measures
from core.measures.measured import Measured
from core.measures.timing import (
    RATE_KEYS,
    patient_floor,
    patient_speech,
    pause_measures,
    rate_measures,
    timing_problem,
)
from core.measures.turns import examiner_measures, turn_codes, written_turn_count
from core.speech.hearing import Hearing
from core.speech.transcript import Speaker, TranscriptSource
from core.tasks import Task

__all__ = [
    "patient_pauses",
    "patient_speech",
    "speech_measures",
    "transcript_inputs",
    "word_problem",
]

_MAX_UNRECOGNISED_SHARE = 0.3
_MIN_UNRECOGNISED_S = 3.0


def speech_measures(hearing: Hearing, task: Task) -> Measured:
    """A value, or the reason for none, for each of the task's rows in the catalogue."""
    keys = [row.key for row in ROWS if task in row.tasks]
    floor, no_times, no_words = (
        patient_floor(hearing),
        timing_problem(hearing),
        word_problem(hearing),
    )
    taken = Measured()
    if not no_times:
        taken |= pause_measures(hearing, floor) | examiner_measures(hearing, floor)
    elif hearing.transcript:
        taken |= Measured({"examiner_turns": float(written_turn_count(hearing.transcript))})
    if hearing.transcript and not no_words:
        words = hearing.transcript.said_by(Speaker.PATIENT)
        taken |= count_measures(words)
        if task is Task.PICTURE:
            taken |= language_measures(words)
        if not no_times:
            taken |= rate_measures(hearing, floor, words)

    def reason(key: str) -> str:
        needs_words = key in RATE_KEYS or CATALOGUE[key].group is Group.LANGUAGE
        return taken.withheld.get(key) or (no_words if needs_words else None) or no_times or ""

    return Measured(
        {key: taken.values[key] for key in keys if key in taken.values},
        {key: reason(key) for key in keys if key not in taken.values},
    )


def word_problem(hearing: Hearing) -> str | None:
    """Why nothing that rests on the patient's words can be measured, if that is so."""
    if not hearing.english:
        return "the speech is not English"
    if hearing.transcript is None:
        return "no transcript"
    words = hearing.transcript.said_by(Speaker.PATIENT)
    if hearing.transcript.source is TranscriptSource.HAND_CODED and all(
        word.is_fragment for word in words
    ):
        return "the transcript holds no words of the patient's"
    speech = patient_speech(hearing)
    missed_s = total_s(intersection(hearing.unrecognised, speech))
    if missed_s > max(_MIN_UNRECOGNISED_S, _MAX_UNRECOGNISED_SHARE * total_s(speech)):
        return f"{missed_s:.0f} s of speech could not be recognised; add its words in review"
    return None


def patient_pauses(hearing: Hearing) -> tuple[Span, ...]:
    return () if timing_problem(hearing) else patient_floor(hearing).pauses


def transcript_inputs(hearing: Hearing) -> dict[str, float]:
    """What the disfluency and interventions networks read."""
    if hearing.transcript is None or word_problem(hearing):
        return {}
    inputs = turn_codes(hearing.transcript)
    if hearing.duration_s:
        known = hearing.silences is not None and not timing_problem(hearing)
        pauses = patient_pauses(hearing) if known else None
        inputs |= disfluency_inputs(hearing.transcript, hearing.duration_s, pauses)
    return inputs
