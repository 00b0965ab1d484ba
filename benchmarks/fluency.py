"""Fluency counts on synthesised one-minute lists, through recognition and scoring."""

import argparse
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE
from core.measures.fluency.score import score_fluency
from core.measures.fluency.sheet import MINUTE_S, Verdict
from core.speech.listen import hear
from core.speech.transcript import Word
from core.tasks import Task
from tools.voices.takes import name_words
from tools.voices.voice import random_voice

TASKS = (Task.ANIMALS, Task.LETTER_F, Task.ANIMALS, Task.LETTER_L)


def said_and_heard(voice, task, count, seed, folder):
    kept = folder / f"{seed}.json"
    if not kept.exists():
        take, audio = name_words(voice, task, count, seed), folder / f"{seed}.wav"
        take.save(audio)
        transcript = hear(decode(audio, SPEECH_RATE), task).transcript
        both = take.words, transcript.words if transcript else ()
        kept.write_text(json.dumps([[asdict(word) for word in words] for words in both]))
    return TypeAdapter(list[list[Word]]).validate_json(kept.read_text())


def run(seeds, folder):
    errors = {task: [] for task in TASKS}
    for seed in seeds:
        task, voice = TASKS[seed % len(TASKS)], random_voice(seed)
        count = int(
            np.random.default_rng([seed, 1]).integers(6, 27 if task is Task.ANIMALS else 21)
        )
        said, heard = (
            score_fluency(words, task, duration_s=MINUTE_S)
            for words in said_and_heard(voice, task, count, seed, folder)
        )
        meant, found = ({e.item for e in sheet.having(Verdict.CORRECT)} for sheet in (said, heard))
        errors[task].append(len(found) - count)
        print(
            f"{seed} {task:8} {voice.model:22} truth {count:2} counted {len(found):2}  "
            f"missed {sorted(meant - found)} added {sorted(found - meant)} "
            f"to decide {[entry.text for entry in heard.undecided]}",
            flush=True,
        )
    for name, group in [*errors.items(), ("all", [e for group in errors.values() for e in group])]:
        if group:
            within = sum(abs(error) <= 1 for error in group)
            print(f"{name}: {within} of {len(group)} within one; mean error {np.mean(group):+.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse transcripts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        run(range(arguments.first_seed, arguments.first_seed + arguments.lists), folder)
