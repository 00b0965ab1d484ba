"""The synthetic cohort that the demo models learn from. Its groups overlap by design."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from core.cohorts.prepare import load_dataset
from core.learning.dataset import Dataset
from core.speech.formats import to_chat
from core.speech.transcript import Transcript, TranscriptSource
from tools.voices.takes import describe_picture
from tools.voices.voice import Voice, random_voice

PEOPLE = 48
SEEN_TWICE = 12


def aged(voice: Voice, severity: float) -> Voice:
    """A little rougher and flatter, so that the voice member has something to learn too."""
    return replace(
        voice,
        jitter=voice.jitter + 0.012 * severity,
        shimmer=voice.shimmer + 0.08 * severity,
        pitch_range=voice.pitch_range * (1 - 0.4 * severity),
    )


def mmse_at(severity: float, rng: np.random.Generator) -> int:
    return int(np.clip(round(31 - 15 * severity + rng.normal(0, 1.3)), 0, 30))


def demo_dataset(folder: Path) -> Dataset:
    """Synthesise what `folder` still lacks, and measure it as any cohort is measured."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = [row for person in range(PEOPLE) for row in _visits(person, folder)]
    table = folder / "Synthetic voices.csv"
    pd.DataFrame(rows).to_csv(table, index=False)
    _, dataset = load_dataset(table, progress=lambda done, step: print(f"{step}: {done:.0%}"))
    return replace(dataset, synthetic=True, name="Synthetic voices")


def _visits(person: int, folder: Path) -> list[dict[str, object]]:
    rng = np.random.default_rng(person)
    impaired, sex = person % 2, ("female", "male")[person // 2 % 2]
    severity, age = rng.normal(0.6 if impaired else 0.22, 0.15), rng.integers(62, 88)
    rows = []
    for visit in range(2 if person < SEEN_TWICE else 1):
        today = float(np.clip(severity + rng.normal(0, 0.03), 0, 1))
        audio = folder / f"{person:02d}-{visit}.wav"
        if not audio.exists():
            voice = aged(random_voice(person, sex), today)
            take = describe_picture(voice, today, seed=10 * person + visit)
            # The transcript only says who speaks when; the words are recognised.
            transcript = Transcript(take.words, TranscriptSource.HAND_CODED)
            audio.with_suffix(".cha").write_text(to_chat(transcript), "utf-8")
            take.save(audio)
        rows.append(
            {
                "participant": person,
                "label": "dementia" if impaired else "control",
                "audio": audio.name,
                "transcript": audio.with_suffix(".cha").name,
                "age": age,
                "sex": sex,
                "mmse": mmse_at(today, rng),
            }
        )
    return rows
