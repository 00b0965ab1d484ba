"""The last step: every measure from what was heard. It needs no audio, so a correction is quick."""

from core.analysis.result import Analysis, VoiceResult
from core.analysis.setup import Review, Setup
from core.measures.catalogue import Group, keys_of, measures_for
from core.measures.fluency.measures import fluency_measures
from core.measures.fluency.score import score_fluency
from core.measures.fluency.sheet import FluencySheet
from core.measures.measured import Measured
from core.measures.pictures.content import content_measures
from core.measures.speech import patient_pauses, speech_measures, transcript_inputs, word_problem
from core.speech.corrections import apply_corrections
from core.speech.hearing import Hearing
from core.tasks import FLUENCY_TASKS, Task

_NO_AUDIO = "needs the audio"
_NO_TRANSCRIPT = "needs the transcript"


def assemble(
    setup: Setup, voice: VoiceResult | None, hearing: Hearing | None, review: Review | None = None
) -> Analysis:
    review = review or Review()
    measured = voice.measured if voice else Measured()
    model_inputs = dict(voice.model_inputs) if voice else {}
    if hearing:
        hearing = apply_corrections(hearing, review.corrections)
        measured |= speech_measures(hearing, setup.task) | _task_scores(hearing, setup, review)
        model_inputs |= transcript_inputs(hearing)
    pauses = patient_pauses(hearing) if hearing else ()
    measured = _completed(measured, setup.task)
    return Analysis(setup.task, measured, model_inputs, voice, hearing, pauses)


def fluency_sheet(hearing: Hearing | None, task: Task, review: Review) -> FluencySheet | None:
    """The scored words of a fluency task, from a hearing that has its corrections."""
    if task not in FLUENCY_TASKS or not (hearing and hearing.transcript and hearing.english):
        return None
    words, decisions = hearing.transcript.words, review.fluency_decisions
    duration_s = hearing.duration_s if hearing.duration_known else None
    return score_fluency(
        words, task, decisions, duration_s=duration_s, uncorrected=hearing.uncorrected
    )


def _task_scores(hearing: Hearing, setup: Setup, review: Review) -> Measured:
    if problem := word_problem(hearing):
        return Measured.withholding(keys_of(Group.TASK_SCORE), problem)
    if sheet := fluency_sheet(hearing, setup.task, review):
        return fluency_measures(sheet)
    if setup.task is Task.PICTURE and hearing.transcript:
        return content_measures(hearing.transcript.words, setup.content_units)
    return Measured()


def _completed(measured: Measured, task: Task) -> Measured:
    """Each of the task's measures, in the catalogue's order, with a value or a reason."""
    values, withheld = {}, {}
    for row in measures_for(task):
        if row.key in measured.values:
            values[row.key] = measured.values[row.key]
        else:
            reason = _NO_AUDIO if row.group is Group.VOICE else _NO_TRANSCRIPT
            withheld[row.key] = measured.withheld.get(row.key, reason)
    return Measured(values, withheld)
