"""How much the examiner had to say while the patient did the task."""

from itertools import groupby

from core.audio.sound import Span
from core.audio.spans import intersection, total_s, without
from core.measures.input_names import TURN_EXAMINER, TURN_NAMES, TURN_PADDING, TURN_PATIENT
from core.measures.measured import Measured
from core.measures.timing import Floor
from core.speech.hearing import Hearing
from core.speech.transcript import Speaker, Transcript


def examiner_measures(hearing: Hearing, floor: Floor) -> Measured:
    if not floor.stretches:
        silent = Measured.withholding(["examiner_share_pct"], "the patient doesn't speak")
        return Measured({"examiner_turns": 0.0}) | silent
    task = [Span(floor.stretches[0].start_s, floor.stretches[-1].end_s)]
    speech = intersection(hearing.speech, task)
    patient_s = total_s(without(speech, hearing.examiner_turns))
    return Measured(
        {
            "examiner_turns": len(floor.stretches) - 1.0,
            "examiner_share_pct": 100 * (1 - patient_s / total_s(speech)),
        }
    )


def written_turn_count(transcript: Transcript) -> int:
    """The examiner's turns by the order of the words alone."""
    speakers = [speaker for speaker, _ in groupby(word.speaker for word in transcript.words)]
    return max(0, speakers.count(Speaker.PATIENT) - 1)


def turn_codes(transcript: Transcript) -> dict[str, float]:
    codes = [
        TURN_PATIENT if utterance[0].speaker is Speaker.PATIENT else TURN_EXAMINER
        for utterance in transcript.utterances()
    ]
    codes += [TURN_PADDING] * len(TURN_NAMES)
    return dict(zip(TURN_NAMES, map(float, codes), strict=False))
