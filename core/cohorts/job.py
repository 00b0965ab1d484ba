"""The analysis of one of a cohort's recordings, as a worker process runs it."""

from collections.abc import Generator, Sized
from dataclasses import dataclass, replace

from core.cohorts.adress import examiner_turns
from core.cohorts.cohort import Measurement, Sources
from core.errors import CogvoxError
from core.speech.transcript import Speaker
from core.tasks import SPOKEN_TASKS, Task


@dataclass(frozen=True)
class Job:
    sources: Sources
    task: Task
    voice_only: bool
    compare: bool
    corpus_transcript: bool
    """Take the words from the transcript. Otherwise it only says who speaks when."""

    @property
    def recognises(self) -> bool:
        return self.task in SPOKEN_TASKS and not (self.voice_only or self.corpus_transcript)


@dataclass(frozen=True)
class Outcome:
    measurement: Measurement
    problem: str | None
    """Why a clinic would not score this recording, and so why no model learns from it."""


Arrivals = Generator[tuple[str, Outcome | CogvoxError]]
"""Each job's cache key and what came of it, in the order in which they finish."""


def measuring(jobs: Sized) -> str:
    return f"Measuring {len(jobs)} recording{'s' * (len(jobs) != 1)}"


def run(job: Job) -> Outcome:
    # The analysis is slow to import, and a cohort that is cached or tabled needs none of it.
    from core.analysis.pipeline import analyze
    from core.analysis.setup import Setup
    from core.speech.formats import read_transcript
    from core.speech.turns import examiner_turns_of

    files = job.sources
    # No picture is named: a model that counted its content couldn't score any other picture.
    setup = Setup(
        task=job.task,
        examiner=files.examiner,
        transcript=files.transcript if job.corpus_transcript else None,
        voice_only=job.voice_only,
        compare=job.compare,
    )
    if files.segmentation:
        setup = replace(setup, examiner_turns=examiner_turns(files.segmentation))
    elif files.audio and files.transcript:
        transcript = read_transcript(files.transcript)
        turns = examiner_turns_of(transcript)
        if turns or (files.examiner and not transcript.said_by(Speaker.EXAMINER)):
            setup = replace(setup, examiner_turns=turns)
        elif transcript.said_by(Speaker.EXAMINER):
            setup = replace(setup, examiner=True)
    source = files.audio or files.transcript
    assert source
    analysis = analyze(source, setup)
    inputs = {key: float(value) for key, value in analysis.inputs.items()}
    return Outcome(
        Measurement(inputs, analysis.transcript_source, analysis.version), analysis.problem
    )


def use_threads(count: int) -> None:
    from threadpoolctl import threadpool_limits

    from core.speech import listen

    listen.use_threads(count)
    # More threads would round the spectra differently from one computer to the next.
    threadpool_limits(1)
