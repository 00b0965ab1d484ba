"""Public recordings and their references, as the speech benchmarks read them."""

import argparse
import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE, Sound

FILLERS = {"uh", "um", "er", "ah", "hm", "hmm"}
_SPELLINGS = {"yknow": "you know", "alright": "all right", "mr": "mister", "mrs": "missus"}


@dataclass(frozen=True)
class Clip:
    name: str
    samples: np.ndarray
    text: str = ""

    @property
    def sound(self):
        return Sound(self.samples[None].astype(np.float32), SPEECH_RATE)


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    return parser


def samples_of(path):
    return decode(path, SPEECH_RATE).mono


def spontaneous(data):
    folder = data / "spontaneous"
    return [
        Clip(name, samples_of(folder / f"{name}.wav"), (folder / f"{name}.lab").read_text())
        for name in ("acoustic_corpus", "cold_corpus")
    ]


def read_speech(data):
    """Each reader's clips."""
    folder, readers = data / "read-speech", {}
    with (folder / "transcripts.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            samples = samples_of(folder / row["speaker"] / f"{row['utt_id']}.flac")
            readers.setdefault(row["speaker"], []).append(Clip(row["utt_id"], samples, row["text"]))
    return readers


def joined(name, clips):
    samples = np.concatenate([clip.samples for clip in clips])
    return Clip(name, samples, " ".join(clip.text for clip in clips))


def noise(count, seed, slope=1.0):
    """Noise of unit power: white at slope 0, pink at 1, brown at 2."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    hz = np.maximum(np.fft.rfftfreq(count, 1 / SPEECH_RATE), 50)
    samples = np.fft.irfft(spectrum / hz ** (slope / 2), count)
    return (samples / samples.std()).astype(np.float32)


def with_noise(samples, snr_db, seed, slope=1.0):
    level = samples.std() * 10 ** (-snr_db / 20)
    return (samples + level * noise(len(samples), seed, slope)).astype(np.float32)


def plain_words(text):
    """Lower case without punctuation, with one spelling for a few words. Fillers stay."""
    words = re.findall(r"[a-z0-9]+(?:'[a-z]+)?", text.lower().replace("\u2019", "'"))
    return " ".join(_SPELLINGS.get(word, word) for word in words).split()
