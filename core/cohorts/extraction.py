"""Measures a cohort's recordings: side by side, each once, and past any bad file."""

from collections.abc import Mapping
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from core.cohorts.cache import Cache
from core.cohorts.cluster import measure_on_cluster, require_cluster
from core.cohorts.cohort import Cohort, Entry, Measurement
from core.cohorts.job import Arrivals, Job, Outcome, measuring, run, use_threads
from core.errors import InputError
from core.learning.methods import Progress
from core.measures.catalogue import Group, keys_of
from core.measures.input_names import ACOUSTIC_PREFIX, COMPARE_PREFIX, SILENCE_PREFIX
from core.speech.transcript import TranscriptSource
from core.tasks import SPOKEN_TASKS, Task

_MOST_WORKERS = 4
"""By default. Each holds a recogniser of about 0.7 GB; further cores become its threads."""


@dataclass(frozen=True)
class Extraction:
    voice_only: bool = False
    corpus_transcripts: bool = False
    """Take words from the cohort's transcripts. Such a model can't score automatic ones."""
    compare: bool = False
    examiner: bool = False
    """A second person speaks in a table's recordings."""
    workers: int | None = None
    scheduler: str | None = None
    """The address of a Dask cluster to measure on, in place of this computer."""

    def __post_init__(self) -> None:
        if self.voice_only and self.corpus_transcripts:
            raise InputError("--voice-only reads no words, so leave out --corpus-transcripts.")
        if self.scheduler:
            require_cluster()
            if self.workers:
                raise InputError("A cluster has its own workers, so leave out --workers.")


def extract(cohort: Cohort, how: Extraction, progress: Progress) -> Cohort:
    """Give every entry its measurement, or leave it out with the reason."""
    if any(entry.measurement for entry in cohort.entries):
        return _as_tabled(cohort, how)
    if how.compare:
        from core.measures.compare import require_compare

        require_compare()
    with_audio = any(entry.sources.audio for entry in cohort.entries)
    if not with_audio and any(entry.sources.transcript for entry in cohort.entries):
        if how.voice_only or how.compare:
            raise InputError("The cohort has transcripts but no audio, so no voice to measure.")
        how = replace(how, corpus_transcripts=True)
        cohort = cohort.noting("There is no audio, so the cohort's own transcripts are used.")
    cohort = cohort.leaving_out(partial(_lacks, how=how, with_audio=with_audio))
    jobs = {entry.place: _job(entry, how) for entry in cohort.entries}
    outcomes = _outcomes(jobs, how, progress)
    cohort = cohort.leaving_out(lambda entry: outcomes[entry.place].problem)
    return cohort.with_entries(
        replace(entry, measurement=outcomes[entry.place].measurement) for entry in cohort.entries
    )


def _lacks(entry: Entry, how: Extraction, with_audio: bool) -> str | None:
    """Entries are measured alike, lest a model learn who had which files."""
    if with_audio and not entry.sources.audio:
        return "It has no audio."
    if how.corpus_transcripts and entry.task in SPOKEN_TASKS and not entry.sources.transcript:
        return "It has no transcript."
    return None if entry.sources.audio or entry.sources.transcript else "It has no audio."


def _job(entry: Entry, how: Extraction) -> Job:
    task = entry.task or Task.PICTURE
    sources = replace(entry.sources, examiner=entry.sources.examiner or how.examiner)
    return Job(
        sources, task, how.voice_only, how.compare, how.corpus_transcripts and task in SPOKEN_TASKS
    )


def _outcomes(jobs: Mapping[str, Job], how: Extraction, progress: Progress) -> dict[str, Outcome]:
    cache = Cache()
    outcomes: dict[str, Outcome] = {}
    waiting: dict[str, list[str]] = {}
    for number, (place, job) in enumerate(jobs.items()):
        progress((number + 1) / len(jobs), "Reading the files")
        try:
            key = cache.key(job)
        except InputError as error:
            outcomes[place] = _failed(error)
            continue
        if cached := cache.get(key):
            outcomes[place] = cached
        else:
            waiting.setdefault(key, []).append(place)
    if not waiting:
        return outcomes
    todo = {key: jobs[places[0]] for key, places in waiting.items()}
    if how.scheduler:
        arriving = measure_on_cluster(todo, how.scheduler, progress)
    else:
        arriving = _measure_here(todo, how.workers, progress)
    with closing(arriving):
        for done, (key, found) in enumerate(arriving, 1):
            # Each outcome is cached as it arrives, which is all that resuming needs.
            if isinstance(found, Outcome):
                cache.put(key, found)
            outcome = found if isinstance(found, Outcome) else _failed(found)
            outcomes |= dict.fromkeys(waiting[key], outcome)
            progress(done / len(todo), measuring(todo))
    return outcomes


def _measure_here(jobs: Mapping[str, Job], workers: int | None, progress: Progress) -> Arrivals:
    from joblib import cpu_count

    from core.analysis.workers import WorkerError, Workers
    from core.speech.models import ensure_models

    if any(job.recognises for job in jobs.values()):
        ensure_models(lambda step, done: progress(done, step))
    count = min(workers or min(cpu_count(), _MOST_WORKERS), len(jobs))
    progress(0, measuring(jobs))
    with Workers(count, partial(use_threads, max(1, cpu_count() // count))) as pool:
        keys = {pool.submit(run, job): key for key, job in jobs.items()}
        for future in as_completed(keys):
            key = keys.pop(future)
            try:
                yield key, future.result()
            except (InputError, WorkerError) as error:
                yield key, error


def _failed(error: Exception) -> Outcome:
    return Outcome(Measurement({}), str(error))


def _as_tabled(cohort: Cohort, how: Extraction) -> Cohort:
    """Hold a table that has its measures to what was asked for."""
    tabled = [entry.measurement for entry in cohort.entries if entry.measurement]
    again = "Give the cohort's audio to measure it again, or leave the option out."
    if how.compare and not any(k.startswith(COMPARE_PREFIX) for m in tabled for k in m.inputs):
        raise InputError(f"The table was measured without --compare. {again}")
    sources = {measurement.transcript_source for measurement in tabled}
    if how.corpus_transcripts and TranscriptSource.HAND_CODED not in sources:
        raise InputError(f"The table was measured without --corpus-transcripts. {again}")
    if how.voice_only:
        cohort = cohort.with_entries(
            replace(entry, measurement=_without_words(measurement))
            for entry, measurement in zip(cohort.entries, tabled, strict=True)
        )
    return cohort.leaving_out(
        lambda entry: (
            None if entry.measurement and entry.measurement.inputs else "It has no measures."
        )
    )


def _without_words(measurement: Measurement) -> Measurement:
    voice, prefixes = set(keys_of(Group.VOICE)), (ACOUSTIC_PREFIX, COMPARE_PREFIX, SILENCE_PREFIX)
    kept = {k: v for k, v in measurement.inputs.items() if k in voice or k.startswith(prefixes)}
    return replace(measurement, inputs=kept, transcript_source=None)
