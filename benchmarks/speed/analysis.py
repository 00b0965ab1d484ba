"""Analysis through the library and the command line."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from benchmarks.plain_praat import plain_voice_measures
from benchmarks.speed.bench import report, timed, timed_process
from core.analysis.pipeline import analyze
from core.analysis.setup import Setup
from core.analysis.workers import Workers
from core.audio.decode import decode, resample
from core.audio.encode import encode
from core.audio.sound import SPEECH_RATE, Sound
from core.measures.voice import voice_measures
from core.speech.models import whisper_folder


def voice(bench):
    voice_only = Setup(voice_only=True)
    analyze(bench.clips("367")[0], voice_only)
    for path in bench.recordings:
        plain = min(timed(plain_voice_measures, path) for _ in range(2))
        alone = min(timed(_voice_measures_alone, path) for _ in range(2))
        report(f"The 14 voice measures, {path.stem}", alone, plain)
        whole = min(timed(analyze, path, voice_only) for _ in range(2))
        report(f"With quality and the models' inputs, {path.stem}", whole, plain)


def _voice_measures_alone(path):
    sound = decode(path)
    return voice_measures(sound, resample(sound, SPEECH_RATE))


def library(bench):
    with Workers(1) as workers:
        analyze(bench.clips("367")[0], workers=workers)
        for path in bench.recordings:
            ours = timed(analyze, path, workers=workers)
            report(f"Library, warm, {path.stem}", ours, bench.baseline_s(path))


def command(bench):
    report("cogvox --help", min(timed_process("cli", "--help") for _ in range(3)))
    for path in bench.recordings:
        plain = timed_process("benchmarks.speed.baseline", whisper_folder(), path)
        ours = timed_process("cli", "analyze", path, "--json")
        report(f"cogvox analyze, whole process, {path.stem}", ours, plain)


def length(bench):
    readers = [clip for reader in ("1688", "1998", "2033", "2414") for clip in bench.clips(reader)]
    for seconds in (77, 770, 1800):
        path = bench.joined(f"{seconds}", readers, seconds)
        _report_process(f"cogvox analyze, {seconds} s", "analyze", path, "--json")


def extract(bench, sampled=6):
    """Short readings, each at its own level so that none is a cached copy of another."""
    clips = [
        sound
        for path in sorted((bench.data / "read-speech").glob("*/*.flac"))
        if (sound := decode(path, 48_000)).duration_s > 10
    ]
    rows, count = ["participant,label,audio"], bench.cohort_size
    for number in range(count):
        clip = clips[number % len(clips)]
        quieter = Sound(clip.channels[:, : 11 * clip.rate] * (1 - number / count / 2), clip.rate)
        (bench.work / f"{number}.wav").write_bytes(encode(quieter, "wav"))
        rows.append(f"{number},{('control', 'dementia')[number % 2]},{number}.wav")
    plain_s = sum(bench.baseline_s(bench.work / f"{n}.wav") for n in range(sampled)) / sampled

    models = bench.work / "models"
    timed_process("cli", "speech-models", "--export", models)
    apart = os.environ | {"COGVOX_CACHE_DIR": str(bench.work), "COGVOX_WHISPER": str(models)}
    for name, kept in (("a tenth", rows[: count // 10 + 1]), ("the rest", rows), ("cached", rows)):
        (bench.work / "cohort.csv").write_text("\n".join(kept))
        new = {"a tenth": count // 10, "the rest": count - count // 10, "cached": count}[name]
        arguments = ("extract", bench.work / "cohort.csv", "--out", bench.work / "table.csv")
        _report_process(
            f"extract, {name} of {count}", *arguments, against_s=new * plain_s, env=apart
        )


def memory_mb(process):
    """Of a process and all its workers, counting what they share once."""
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            memory = member.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def _report_process(name, *arguments, against_s=None, env=None):
    start, peak_mb = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "cli", *map(str, arguments)], env=env, **quiet)
    while True:
        try:
            assert process.wait(0.5) == 0
            break
        except psutil.TimeoutExpired:
            peak_mb = max(peak_mb, memory_mb(process))
    report(f"{name} (peak {peak_mb:,.0f} MB)", time.perf_counter() - start, against_s)
