"""Hearing a recording, whole or while it is still being made."""

import os
from collections.abc import Iterable, Iterator

import numpy as np

from core.audio.detection import Frames, SpeechDetector
from core.audio.segmenter import Segmenter
from core.audio.silences import MIN_PAUSE_S, find_silences
from core.audio.sound import SPEECH_RATE, Samples, Sound, Span
from core.audio.spans import Flags, intersection, merged, without
from core.errors import InputError
from core.speech.chunks import Chunk, Chunker
from core.speech.hearing import Hearing
from core.speech.models import (
    Progress,
    ensure_models,
    models_ready,
    no_progress,
    segmenter_file,
    whisper_folder,
)
from core.speech.prompts import PROMPTS
from core.speech.recognition import Recognised, Recogniser
from core.speech.transcript import Transcript, TranscriptSource
from core.speech.turns import examiner_turns_of, snapped, with_speakers
from core.speech.whisper import load_whisper
from core.tasks import Task

__all__ = [
    "Listener",
    "ensure_models",
    "hear",
    "hearing_from_transcript",
    "models_ready",
    "use_threads",
    "warm_up",
]

_PIECE = 5 * SPEECH_RATE
_OVERRUN_S = 2.0
"""How far a transcript's times may pass the end of its audio."""

_threads = int(os.environ.get("OMP_NUM_THREADS") or min(4, os.cpu_count() or 1))


def use_threads(count: int) -> None:
    """Set how many threads recognition uses in this process."""
    global _threads
    _threads = count


def warm_up() -> None:
    """Load the models now, so that the first recording doesn't wait for them."""
    Listener(Task.PICTURE)


class Listener:
    """Takes mono audio at 16 kHz in pieces of any size, and recognises it as chunks fill."""

    def __init__(self, task: Task, *, english: bool = True) -> None:
        self._english = english
        self._detector = SpeechDetector(Segmenter(segmenter_file()))
        self._chunker = Chunker()
        self._recogniser = None
        if english and task in PROMPTS:
            self._recogniser = Recogniser(load_whisper(whisper_folder(), _threads), PROMPTS[task])
        self._sample_count = 0
        self._flushed = False
        self._detected: list[Flags] = []
        self._power: list[Samples] = []
        self._recognised: list[Recognised] = []

    def feed(self, samples: Samples) -> None:
        self._sample_count += len(samples)
        self._recognise(self._chunks(self._detector.feed(samples)))

    def flush(self) -> None:
        """Recognise what is left, as no more audio will come. Turns can still be given later."""
        if not self._flushed:
            self._flushed = True
            self._recognise(self._chunks(self._detector.finish()))
            self._recognise(self._chunker.finish())

    def finish(self, examiner_turns: Iterable[Span] = ()) -> Hearing:
        self.flush()
        whole = Span(0.0, self._sample_count / SPEECH_RATE)
        silences: tuple[Span, ...] = (whole,)
        if self._detected:
            detected, power = np.concatenate(self._detected), np.concatenate(self._power)
            silences = find_silences(detected, power, whole.end_s)
        speech = without([whole], silences)
        turns = snapped(intersection(examiner_turns, [whole]), silences)

        parts = self._recognised
        foreign_s = sum(part.speech_s for part in parts if part.foreign)
        english = self._english and foreign_s <= sum(part.speech_s for part in parts) / 2
        if not (english and self._recogniser):
            return Hearing(whole.end_s, speech, silences, turns, english=english)
        words = with_speakers((word for part in parts for word in part.words), turns)
        unrecognised = intersection((span for part in parts for span in part.unrecognised), speech)
        transcript = Transcript(words, TranscriptSource.AUTOMATIC)
        return Hearing(whole.end_s, speech, silences, turns, transcript, True, unrecognised)

    def _chunks(self, judged: list[Frames]) -> Iterator[Chunk]:
        for frames in judged:
            self._detected.append(frames.speech)
            self._power.append(frames.power)
            if self._recogniser:
                yield from self._chunker.feed(frames)

    def _recognise(self, chunks: Iterable[Chunk]) -> None:
        for chunk in chunks:
            assert self._recogniser
            self._recognised.append(self._recogniser.recognise(chunk))


def hear(
    sound: Sound,
    task: Task,
    examiner_turns: Iterable[Span] = (),
    *,
    english: bool = True,
    progress: Progress | None = None,
) -> Hearing:
    """Hear a whole recording at 16 kHz. Unless `english`, find its pauses but not its words."""
    if sound.rate != SPEECH_RATE:
        raise ValueError(f"The sound is at {sound.rate} Hz; resample it to {SPEECH_RATE} Hz.")
    report = progress or no_progress
    segmenter_file(report)
    if english and task in PROMPTS:
        whisper_folder(report)
    listener = Listener(task, english=english)
    for start in range(0, len(sound.mono), _PIECE):
        report("Listening", start / len(sound.mono))
        listener.feed(sound.mono[start : start + _PIECE])
    hearing = listener.finish(examiner_turns)
    report("Listening", 1.0)
    return hearing


def hearing_from_transcript(transcript: Transcript, sound: Sound | None) -> Hearing:
    """Take words and speakers from `transcript`, and pauses from `sound` where there is one."""
    turns = examiner_turns_of(transcript)
    spoken = merged(word.span for word in transcript.words if word.span)
    end_s = spoken[-1].end_s if spoken else None
    if sound is not None:
        if end_s and end_s > sound.duration_s + _OVERRUN_S:
            raise InputError(
                f"The transcript runs to {end_s:.0f} s, but the recording ends at "
                f"{sound.duration_s:.0f} s. Check that the two belong together."
            )
        heard = hear(sound, Task.PICTURE, english=False)
        return Hearing(
            heard.duration_s, heard.speech, heard.silences, turns, transcript, transcript.english
        )
    if end_s is None or not transcript.word_timed:
        return Hearing(end_s, spoken, None, turns, transcript, transcript.english)
    whole = [Span(0.0, end_s)]
    silences = tuple(
        gap
        for gap in without(whole, spoken)
        if round(gap.duration_s, 3) >= MIN_PAUSE_S or gap.start_s == 0
    )
    return Hearing(end_s, without(whole, silences), silences, turns, transcript, transcript.english)
