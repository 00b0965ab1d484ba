"""Killing a real server, or its workers, in the middle of work, and checking what is left."""

import itertools
import os
import random
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import date
from time import monotonic, sleep

import httpx
import numpy as np
import psutil
from sqlalchemy import func, select

from core.audio.decode import decode
from core.clinic.clinic import Clinic
from core.clinic.schema import Recording, Result, StoredModel, Visit
from core.clinic.training import get_training, request_training
from core.clinic.training_request import Source, TrainingRequest
from core.clinic.training_runner import SCRATCH_FOLDER
from core.clinic.uploads import add_upload
from core.clinic.visits import VisitDetails, start_visit
from core.clinic.vocabulary import Stage
from core.errors import InputError
from core.learning.methods import Method
from core.tasks import Task
from tests.support.clinics import new_patient
from tests.support.cohorts import cohort_table
from tests.support.needs import ROOT
from tests.support.ports import free_port
from tests.support.server import serve
from tests.support.uploader import UPLOADS, upload_of
from tests.support.waiting import wait_for

_PIECE_BYTES = 16_000
_ORPHAN_AFTER_S = 15


class Ordeal:
    """Each `during_` method does some work, and kills once at a random moment of it."""

    def __init__(self, folder, database_url=None, seed=0):
        self.clinic = Clinic.open(folder, database_url)
        self.kills, self.log = Counter(), ""
        self._env = os.environ | {"COGVOX_DATABASE_URL": database_url or ""}
        self._chance, self._seeds = random.Random(seed), itertools.count(0, UPLOADS)
        self._takes, self._uploads, self._trainings = {}, Counter(), 0
        self._port = free_port()
        self._server = serve(folder, port=self._port, env=self._env)
        self._browser = httpx.Client(base_url=self._server.origin, timeout=60)
        self._browser.headers["Connection"] = "close"
        self._browser.get(self._server.link)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.stop()
        self.log += self._server.output
        self.clinic.close()

    def during_recording(self):
        """As the recorder does, whatever was not acknowledged is sent again."""
        killed = self._server
        workers = self._children()
        threading.Timer(self._chance.uniform(0, 0.4), killed.process.kill).start()

        def send(method, path, intact=lambda: True, **request):
            try:
                return self._browser.request(method, path, **request).raise_for_status()
            except httpx.TransportError:
                self._restart(workers)
                assert intact(), "An acknowledged piece was lost"
                return self._browser.request(method, path, **request).raise_for_status()

        while self._server is killed:
            self._record(send)
        self.kills["recording", "server"] += 1

    def _record(self, send):
        visit = start_visit(self.clinic, new_patient(self.clinic).id, VisitDetails(date.today()))
        wav = upload_of(next(self._seeds)).content
        new = {"visit": visit.id, "task": "vowel", "capture": {"microphone": "test"}}
        take = send("POST", "/api/takes", json=new).json()["id"]
        part = self.clinic.audio_path(f"{take}.part")
        for at in range(0, len(wav), _PIECE_BYTES):
            send(
                "PUT",
                f"/api/takes/{take}/pieces?offset={at}",
                lambda at=at: not at or part.read_bytes()[:at] == wav[:at],
                content=wav[at : at + _PIECE_BYTES],
            )
        send("POST", f"/api/takes/{take}/finish")
        self._takes[take] = visit.patient_id, wav

    def during_upload(self):
        """In a process of its own: from a browser, nearly every kill would miss the storing."""
        patient_id = new_patient(self.clinic).id
        arguments = [self.clinic.folder, patient_id, str(next(self._seeds))]
        command = [sys.executable, "-m", "tests.support.uploader", *arguments]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=self._env, cwd=ROOT
        ) as uploader:
            said = [uploader.stdout.readline() for _ in range(3)]
            sleep(self._chance.uniform(0, 0.05))
            uploader.kill()
            said += uploader.stdout.readlines()
        last = {int(seed): word for word, seed in map(str.split, said)}
        for seed, word in last.items():
            if word == "sent":  # The user saw no answer, and tries again.
                with suppress(InputError):
                    add_upload(self.clinic, patient_id, upload_of(seed))
            self._uploads[patient_id, upload_of(seed).content] += 1
        self.kills["upload", "uploader"] += 1

    def during_analysis(self, victim, speech=None):
        """Of the voice or, given the bytes of some `speech`, of the words."""
        while True:
            wait_for(lambda: not self._pending(), 600)
            patient_id, ids = new_patient(self.clinic).id, []
            for _ in range(1 if speech else 8):
                upload = upload_of(next(self._seeds))
                upload = replace(upload, content=speech, task=Task.PICTURE) if speech else upload
                ids.append(add_upload(self.clinic, patient_id, upload).id)
                self._uploads[patient_id, upload.content] += 1
            wait_for(lambda ids=ids: self._pending(Stage.VOICE) < len(ids))
            sleep(self._chance.uniform(0, 4 if speech else 0.1))
            if self._pending():
                return self._kill("recognition" if speech else "voice analysis", victim)

    def during_training(self, victim, within_s=15):
        while True:
            if not self._is_training():
                self._trainings += 1
                cohort = cohort_table(inputs=("voice",))
                cohort["label"] = cohort["label"].map({0: "control", 1: "dementia"})
                table = cohort.to_csv(index=False).encode()
                name = f"Cohort {self._trainings}"
                request = TrainingRequest(Source.UPLOAD, "t.csv", method=Method.CPCA_LR, name=name)
                request_training(self.clinic, request, table)
            wait_for((self.clinic.folder / SCRATCH_FOLDER).exists)
            sleep(self._chance.uniform(0, within_s))
            if self._is_training():
                return self._kill("training", victim)

    def check(self):
        """Once all work has ended. Returns how many recordings and models were checked."""
        wait_for(lambda: not self._pending() and not self._is_training(), 900)
        with self.clinic.reading() as session:
            saved = select(Recording, Visit.patient_id).join(Visit)
            rows = session.execute(saved.where(Recording.stage != Stage.RECEIVING)).all()
            results = Counter(session.scalars(select(Result.recording_id)))
            models = session.scalar(select(func.count(StoredModel.id)))
            owned = set(session.scalars(select(Recording.audio_name)))
        takes, uploads = dict(self._takes), Counter()
        for recording, patient_id in rows:
            assert (recording.stage, recording.failure) == (Stage.DONE, None), recording.failure
            assert results[recording.id] == 1
            path = self.clinic.audio_path(recording.audio_name)
            if recording.id in takes:
                owner, wav = takes.pop(recording.id)
                (sent := self.clinic.folder.with_name("sent.wav")).write_bytes(wav)
                assert owner == patient_id
                assert np.array_equal(decode(path).channels, decode(sent).channels)
            else:
                uploads[patient_id, path.read_bytes()] += 1
        assert not takes, "An acknowledged take was lost"
        assert uploads == self._uploads, "An upload was lost or doubled"
        assert models == self._trainings, "A model was lost or doubled"
        assert {path.name for path in self.clinic.audio_path("").iterdir()} <= owned
        assert "Unexpected" not in self.log + self._server.output, self.log + self._server.output
        return len(rows), models

    def _kill(self, work, victim):
        children = self._children()
        if victim == "server":
            self._server.process.kill()
            self._restart(children)
        else:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    if "resource_tracker" not in " ".join(child.cmdline()):
                        child.kill()
        self.kills[work, victim] += 1

    def _restart(self, children):
        self._server.process.wait()
        self.log += self._server.output
        give_up = monotonic() + _ORPHAN_AFTER_S
        self._server = serve(self.clinic.folder, port=self._port, env=self._env)
        while (orphans := [*filter(_is_alive, children)]) and monotonic() < give_up:
            sleep(0.1)
        described = [orphan.cmdline() for orphan in orphans]
        for orphan in orphans:
            orphan.kill()
        assert not orphans, f"Workers outlived their server: {described}"

    def _children(self):
        return psutil.Process(self._server.process.pid).children(recursive=True)

    def _pending(self, *stages):
        waiting = Recording.stage.in_(stages or (Stage.VOICE, Stage.WORDS))
        with self.clinic.reading() as session:
            return session.scalar(select(func.count(Recording.id)).where(waiting))

    def _is_training(self):
        training = get_training(self.clinic)
        assert not (training and training.failure), training.failure
        return bool(training and training.is_pending)


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
