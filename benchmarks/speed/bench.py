"""The recordings that are timed, the baseline's time for each, and how figures are printed."""

import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.speed import baseline
from benchmarks.speed.large_clinic import large_clinic
from core.audio.decode import decode
from core.audio.encode import encode
from core.audio.sound import Sound
from core.clinic.clinic import Clinic
from core.speech.models import whisper_folder

RATE = 48_000


def timed(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def timed_process(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    return timed(subprocess.run, command, check=True, capture_output=True, **options)


def report(name, seconds, against_s=None, against="baseline"):
    ratio = f"   {against} {against_s:7.2f} s   {against_s / seconds:5.1f}x" if against_s else ""
    print(f"{name:<58}{seconds:8.2f} s{ratio}", flush=True)


@dataclass
class Bench:
    data: Path
    work: Path
    cohort_size: int = 500
    _baseline_s: dict[Path, float] = field(default_factory=dict)

    def clinic(self, patients):
        folder = self.work / f"clinic-{patients}"
        return (
            Clinic.open(folder, is_demo=True) if folder.exists() else large_clinic(folder, patients)
        )

    def clips(self, reader):
        return sorted((self.data / "read-speech" / reader).glob("*.flac"))

    def joined(self, name, paths, seconds):
        samples = np.concatenate([decode(path, RATE).mono for path in paths])
        path = self.work / f"{name}.wav"
        path.write_bytes(encode(Sound(np.resize(samples, (1, seconds * RATE)), RATE), "wav"))
        return path

    @cached_property
    def recordings(self):
        """Usual lengths at 48 kHz: spontaneous speech that runs on into reading, and reading."""
        spontaneous = sorted((self.data / "spontaneous").glob("*_corpus.wav"))
        return [
            self.joined("77 s spontaneous", [*spontaneous, *self.clips("2033")], 77),
            self.joined("110 s read", [*self.clips("1998"), *self.clips("2414")], 110),
        ]

    @cached_property
    def _model(self):
        model = baseline.load(whisper_folder())
        baseline.plain_analysis(model, self.clips("367")[0])
        return model

    def baseline_s(self, path):
        """With the model loaded and warm."""
        if path not in self._baseline_s:
            self._baseline_s[path] = timed(baseline.plain_analysis, self._model, path)
        return self._baseline_s[path]
