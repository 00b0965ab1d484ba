import os
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from core.analysis.pipeline import analyze
from core.analysis.result import ANALYSIS_VERSION
from core.analysis.setup import Setup
from core.cohorts import cache
from core.cohorts.cohort import Sources
from core.cohorts.extraction import Extraction
from core.cohorts.job import Job, run
from core.cohorts.prepare import load_dataset, measure_cohort
from core.cohorts.read import read_cohort
from core.cohorts.table import write_cohort_table
from core.errors import InputError
from core.speech.transcript import TranscriptSource
from core.tasks import Task
from tests.support import corpora

ONE_WORKER = Extraction(workers=1)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """Ten vowels, a broken file and a missing one, measured once into a cache of their own."""
    folder = tmp_path_factory.mktemp("vowels")
    path = corpora.vowel_cohort(folder)
    corpora.write(folder / "broken.wav", "not audio")
    bad = "\nB,control,vowel,broken.wav,,,\nG,control,vowel,gone.wav,,,"
    corpora.write(path, path.read_text().replace("audio/3", "audio\\3") + bad)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COGVOX_CACHE_DIR", str(folder / "cache"))
        return path, *load_dataset(path, Extraction(workers=2))


@pytest.fixture
def copy(measured, tmp_path, monkeypatch):
    """The good vowels and their cache, in another place."""
    folder = shutil.copytree(measured[0].parent, tmp_path / "moved")
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(folder / "cache"))
    (folder / "broken.wav").unlink()
    return folder / "cohort.csv"


def measuring_steps(path):
    steps = set()
    measure_cohort(path, ONE_WORKER, progress=lambda _, step: steps.add(step))
    return steps - {"Reading the files"}


def test_bad_files_are_listed_by_row_and_the_rest_are_measured_as_a_clinic_would(measured):
    path, cohort, dataset = measured
    assert [item.place for item in cohort.left_out] == ["cohort.csv, row 12", "cohort.csv, row 13"]
    assert "gone.wav is missing" in cohort.left_out[1].reason
    assert (len(dataset.table), dataset.task) == (10, Task.VOWEL)
    alone = analyze(path.parent / "audio/3.wav", Setup(Task.VOWEL))
    assert cohort.entries[3].measurement.inputs == pytest.approx(alone.inputs, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_an_extracted_table_reads_back_to_the_same_dataset(measured, tmp_path, name):
    _, cohort, dataset = measured
    write_cohort_table(cohort, tmp_path / name)
    cohort_again, again = load_dataset(tmp_path / name)
    pd.testing.assert_frame_equal(again.table, dataset.table, check_exact=name.endswith("csv"))
    assert (again.task, again.analysis_version) == (Task.VOWEL, ANALYSIS_VERSION)
    assert cohort_again.entries[0].sources.audio.samefile(cohort.entries[0].sources.audio)
    assert not cohort_again.notes


def test_the_cache_is_private_and_survives_a_move(measured, copy):
    assert measuring_steps(copy) == set()
    folder = measured[0].parent / "cache" / "cohorts"
    assert os.name == "nt" or not any(p.stat().st_mode & 0o077 for p in (folder, *folder.iterdir()))


def test_an_interrupted_run_resumes_and_a_damaged_entry_is_redone(copy):
    first, second, *_ = (copy.parent / "cache" / "cohorts").iterdir()
    first.unlink()
    second.write_text('{"measurement": {"inp')

    def interrupt(done, step):
        if done and step.startswith("Measuring"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        measure_cohort(copy, ONE_WORKER, progress=interrupt)
    assert measuring_steps(copy) == {"Measuring 1 recording"}


def test_whatever_could_change_a_result_changes_its_key(tmp_path, monkeypatch):
    audio, transcript = corpora.write(tmp_path / "a.wav"), corpora.write(tmp_path / "a.cha")
    job = Job(Sources(audio), Task.PICTURE, False, False, False)
    jobs = [
        job,
        replace(job, task=Task.ANIMALS),
        replace(job, sources=Sources(audio, transcript)),
        replace(job, sources=Sources(audio, examiner=True)),
        *(replace(job, **{flag: True}) for flag in ("voice_only", "compare", "corpus_transcript")),
    ]
    keys = [cache.Cache().key(job) for job in jobs]
    for change in (
        lambda: audio.write_text("other"),
        lambda: monkeypatch.setenv("COGVOX_WHISPER", "other/model"),
        lambda: monkeypatch.setattr(cache, "ANALYSIS_VERSION", "next"),
    ):
        change()
        keys.append(cache.Cache().key(job))
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("corpus", [corpora.pitt, corpora.adresso])
def test_the_corpus_says_which_voice_is_the_examiners(tmp_path, corpus):
    sources = read_cohort(corpus(tmp_path)).entries[0].sources
    corpora.interview(sources.audio)
    inputs = run(Job(sources, Task.PICTURE, True, False, False)).measurement.inputs
    assert inputs["f0_mean_hz"] == pytest.approx(corpora.PATIENT_HZ, abs=2)


def test_words_come_from_the_corpus_only_when_asked(tmp_path):
    sources = read_cohort(corpora.pitt(tmp_path)).entries[0].sources
    corpora.interview(sources.audio)
    theirs, ours = (
        run(Job(sources, Task.PICTURE, False, False, asked)).measurement for asked in (True, False)
    )
    assert theirs.transcript_source is TranscriptSource.HAND_CODED
    assert (theirs.inputs["word_count"], theirs.inputs["filler_count"]) == (7, 1)
    assert "f0_mean_hz" in theirs.inputs
    assert ours.transcript_source is TranscriptSource.AUTOMATIC


def test_a_corpus_without_audio_uses_its_transcripts_and_the_table_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path / "cache"))
    root = corpora.pitt(tmp_path / "Pitt") / "transcripts"
    write_cohort_table(measure_cohort(root, ONE_WORKER), tmp_path / "t.csv")
    entries = read_cohort(tmp_path / "t.csv").entries
    assert [entry.measurement.inputs["word_count"] for entry in entries] == [7] * 5
    assert entries[0].measurement.transcript_source is TranscriptSource.HAND_CODED
    with pytest.raises(InputError, match="no voice to measure"):
        measure_cohort(root, Extraction(voice_only=True))
