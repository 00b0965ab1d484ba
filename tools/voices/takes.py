"""Whole recordings of the tasks, with their truth. The same arguments give the same take."""

import wave
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from core.audio.sound import Samples, Sound, Span
from core.speech.transcript import Speaker, Word
from core.tasks import Task
from tools.voices.room import recorded
from tools.voices.scripts import ANSWERS, Line, description, word_list
from tools.voices.speaking import RATE, say, vowel
from tools.voices.voice import Voice, examiner_for

_TAIL_S = 1.0


@dataclass(frozen=True)
class Take:
    sound: Sound
    words: tuple[Word, ...] = ()
    """A phrase's times are exact; within it, its words are spread by their length."""
    examiner_turns: tuple[Span, ...] = ()
    correct: int | None = None
    """The true score of a fluency task."""

    def save(self, path: Path) -> None:
        with wave.open(str(path), "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(2)
            file.setframerate(self.sound.rate)
            file.writeframes(np.round(self.sound.mono * 32767).astype("<i2").tobytes())


def describe_picture(voice: Voice, severity: float, seed: int) -> Take:
    """The park picture. `severity` runs from 0 to 1, and leaves the sound of the voice alone."""
    rng = np.random.default_rng(seed)
    lines = description(severity, rng)
    voices = {
        Speaker.PATIENT: replace(voice, tempo=voice.tempo * (1 - 0.12 * severity)),
        Speaker.EXAMINER: examiner_for(voice),
    }
    clips = [say(line.text, voices[line.speaker], rng) for line in lines]
    return _assembled(lines, clips, voice, rng)


def name_words(voice: Voice, task: Task, count: int, seed: int, pool: Sequence[str] = ()) -> Take:
    """One minute with `count` correct answers, which come more slowly as it goes on.

    `pool` replaces the usual answers: a line for each cluster.
    """
    rng = np.random.default_rng(seed)
    texts = word_list(task, count, rng, pool or ANSWERS[task])
    clips = [say(text, voice, rng) for text in texts]
    spare_s = task.protocol.limit_s - rng.uniform(1.5, 5) - sum(map(len, clips)) / RATE
    if spare_s < 0.2 * len(texts):
        raise ValueError(f"This voice can't fit {count} answers into the minute.")
    shares = np.linspace(1, 5, len(texts)) * rng.lognormal(0, 0.6, len(texts))
    waits_s = 0.2 + (spare_s - 0.2 * len(texts)) * shares / shares.sum()
    lines = [Line(text, float(wait_s)) for text, wait_s in zip(texts, waits_s, strict=True)]
    return replace(_assembled(lines, clips, voice, rng, task.protocol.limit_s), correct=count)


def hold_vowel(voice: Voice, seed: int) -> Take:
    rng = np.random.default_rng(seed)
    held = np.pad(vowel(rng.uniform(5, 6.5), voice, rng), RATE // 2)
    return Take(recorded(held, voice, rng))


def _assembled(
    lines: Sequence[Line],
    clips: Sequence[Samples],
    voice: Voice,
    rng: np.random.Generator,
    duration_s: float | None = None,
) -> Take:
    parts, words, turns, now_s = [], [], [], 0.0
    for line, clip in zip(lines, clips, strict=True):
        silence = np.zeros(round(line.wait_s * RATE), np.float32)
        parts += [silence, clip]
        start_s = now_s + len(silence) / RATE
        now_s = start_s + len(clip) / RATE
        words += _words_of(line, Span(start_s, now_s))
        if line.speaker is Speaker.EXAMINER:
            turns.append(Span(start_s, now_s))
    dry = np.concatenate(parts)
    dry = np.pad(dry, (0, round((duration_s or now_s + _TAIL_S) * RATE) - len(dry)))
    return Take(recorded(dry, voice, rng), tuple(words), tuple(turns))


def _words_of(line: Line, span: Span) -> list[Word]:
    written = line.text.split()
    letters = [0, *accumulate(map(len, written))]
    edges_s = [span.start_s + span.duration_s * count / letters[-1] for count in letters]
    words = []
    for index, text in enumerate(written):
        bare = text.rstrip(",.?")
        times_s = edges_s[index], edges_s[index + 1]
        words.append(Word(bare, *times_s, line.speaker, punctuation=text[len(bare) :]))
    return words
