"""`extract --scheduler`, on a scheduler and workers that are processes of their own."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cli.app import app
from core.cohorts import cache, cluster
from core.cohorts.extraction import Extraction
from core.cohorts.prepare import measure_cohort
from core.cohorts.table import write_cohort_table
from core.errors import CogvoxError, InputError
from tests.support import corpora
from tests.support.needs import ROOT, require
from tests.support.ports import free_port


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    listening = ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, *listening], cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler():
    require(find_spec("distributed"), "the cluster extra is not installed")
    port = free_port()
    with dask("scheduler", "--port", str(port)) as process:
        yield f"tcp://127.0.0.1:{port}", process


@pytest.fixture(scope="module")
def workers(scheduler):
    """Three, which nothing restarts. By their names in the cluster."""
    from distributed import Client

    with ExitStack() as stack:
        options = (scheduler[0], "--no-nanny", "--nthreads", "1", "--name")
        started = {name: stack.enter_context(dask("worker", *options, name)) for name in "abc"}
        with Client(scheduler[0], timeout=120) as client:
            client.wait_for_workers(3, timeout=120)
        yield started


@pytest.fixture(scope="module")
def on_one_computer(tmp_path_factory):
    """A cohort with a broken file, and its table as measured without a cluster."""
    folder = tmp_path_factory.mktemp("cluster")
    path = corpora.vowel_cohort(folder, people=12)
    corpora.write(folder / "broken.wav", "not audio")
    corpora.write(path, path.read_text() + "\nB,control,vowel,broken.wav,,,")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COGVOX_CACHE_DIR", str(folder / "cache"))
        write_cohort_table(measure_cohort(path, Extraction(workers=1)), folder / "here.csv")
    return folder


@pytest.fixture
def cohort(on_one_computer, tmp_path, monkeypatch):
    """By a relative path, which means nothing to a worker; with nothing cached."""
    monkeypatch.setenv("COGVOX_CACHE_DIR", str(tmp_path))
    monkeypatch.chdir(on_one_computer)
    return Path("cohort.csv")


def test_the_cluster_gives_the_same_table_and_lists_the_bad_file(cohort, scheduler, workers):
    command = ["extract", str(cohort), "--out", "there.csv", "--scheduler", scheduler[0]]
    run = CliRunner().invoke(app, command, catch_exceptions=False)
    assert "B (cohort.csv, row 14)" in run.stdout
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


def test_a_worker_that_would_measure_differently_stops_the_run(
    cohort, scheduler, workers, monkeypatch
):
    monkeypatch.setattr(cache, "ANALYSIS_VERSION", "another")
    with pytest.raises(CogvoxError, match="another version of Cogvox"):
        measure_cohort(cohort, Extraction(scheduler=scheduler[0]))


def test_a_worker_that_cannot_see_the_files_stops_the_run(cohort, scheduler, workers, tmp_path):
    copy = shutil.copytree("audio", tmp_path / "audio")

    def hide(_done, step):
        if step == "Waiting for a worker":
            shutil.rmtree(copy)

    with pytest.raises(CogvoxError, match="at the same path"):
        path = Path(shutil.copy(cohort, tmp_path))
        measure_cohort(path, Extraction(scheduler=scheduler[0]), progress=hide)


@pytest.mark.parametrize("allowed_failures", [3, 0], ids=["rescheduled", "blamed on its jobs"])
def test_killing_a_worker_changes_nothing(cohort, scheduler, workers, allowed_failures):
    from distributed import Client

    held = []

    def kill(done, step):
        if done and step.startswith("Measuring") and not held:
            busy = {name: jobs for name, jobs in client.run_on_scheduler(jobs_held).items() if jobs}
            name, jobs = busy.popitem()
            workers[name].kill()
            held.append(jobs)

    def jobs_held(dask_scheduler):
        return {worker.name: len(worker.processing) for worker in dask_scheduler.workers.values()}

    def allow(dask_scheduler):
        dask_scheduler.allowed_failures = allowed_failures

    with Client(scheduler[0]) as client:
        client.run_on_scheduler(allow)
        before = len(client.nthreads())
        measured = measure_cohort(cohort, Extraction(scheduler=scheduler[0]), progress=kill)
        assert len(client.nthreads()) == before - 1
    write_cohort_table(measured, Path("there.csv"))
    assert held
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


def test_what_was_measured_outlives_the_scheduler(cohort, scheduler, workers, monkeypatch):
    def kill(done, step):
        if done and step.startswith("Measuring"):
            scheduler[1].kill()

    monkeypatch.setattr(cluster, "_CONNECT_S", 1)
    how = Extraction(scheduler=scheduler[0])
    with pytest.raises(CogvoxError, match="has gone"):
        measure_cohort(cohort, how, progress=kill)
    assert any((Path(os.environ["COGVOX_CACHE_DIR"]) / "cohorts").iterdir())
    for address in (scheduler[0], "nonsense://", "127.0.0.1"):
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            measure_cohort(cohort, Extraction(scheduler=address))


def test_the_install_hint_names_the_extras_packages_and_not_cogvox(monkeypatch):
    monkeypatch.setattr("core.extras.find_spec", lambda _name: None)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [package] = project["optional-dependencies"]["cluster"]
    with pytest.raises(InputError) as refusal:
        Extraction(scheduler="tcp://127.0.0.1:8786")
    assert str(refusal.value).endswith(f' -m pip install "{package}"')
