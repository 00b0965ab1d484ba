"""Hearing a recording, whole or while it is still being made."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from core.audio.detection import Frames, SpeechDetector
from core.audio.segmenter import FRAME, Segmenter
from core.audio.silences import MIN_PAUSE_S, find_silences
from core.audio.sound import SPEECH_RATE, Samples, Sound, Span
from core.audio.spans import Flags, intersection, merged, without
from core.errors import InputError
from core.speech.chunks import MAX_FRAMES, Chunk, Chunker
from core.speech.heap import release_freed_memory
from core.speech.hearing import Hearing
from core.speech.models import Progress, no_progress, segmenter_file, whisper_folder
from core.speech.prompts import PROMPTS
from core.speech.recognition import Recognised, Recogniser
from core.speech.second_look import Alternatives
from core.speech.transcript import Transcript, TranscriptSource
from core.speech.turns import examiner_turns_of, snapped, with_speakers
from core.speech.whisper import load_whisper
from core.tasks import Task

_BATCH = 6
"""Chunks given to the recogniser together, which keeps all its threads busy."""
_PIECE = 5 * SPEECH_RATE
_OVERRUN_S = 2.0
"""How far a transcript's times may pass the end of its audio."""

_threads = int(os.environ.get("OMP_NUM_THREADS") or min(4, os.process_cpu_count() or 1))
_background = ThreadPoolExecutor(1)
_background_free = threading.Lock()
"""Nothing queues there, so that a finished take never waits behind those still being made."""


def use_threads(count: int) -> None:
    """Set how many threads recognition uses in this process."""
    global _threads
    _threads = count


def warm_up() -> None:
    """Load the models now, so that the first recording doesn't wait for them."""
    Listener(Task.PICTURE)


class Listener:
    """Takes mono audio at 16 kHz in pieces of any size, and recognises it as chunks fill."""

    def __init__(
        self, task: Task, *, english: bool = True, alternatives: Alternatives | None = None
    ) -> None:
        self._english = english
        self._detector = SpeechDetector(Segmenter(segmenter_file()))
        self._chunker = Chunker()
        self._recogniser = None
        if english and task in PROMPTS:
            whisper = load_whisper(whisper_folder(), _threads)
            self._recogniser = Recogniser(whisper, PROMPTS[task], alternatives)
        self.sample_count = 0
        self.flushed = False
        self._waiting: list[Chunk] = []
        self._detected: list[Flags] = []
        self._power: list[Samples] = []
        self._recognised: list[Recognised] = []
        self._started: list[Future[list[Recognised]]] = []

    def feed(self, samples: Samples, progress: Progress = no_progress) -> None:
        for start in range(0, len(samples), _PIECE):
            if start == 0 or len(self._waiting) >= _BATCH:
                progress("Listening", max(0, start - _BATCH * MAX_FRAMES * FRAME) / len(samples))
            if len(self._waiting) >= _BATCH:
                self._recognise_waiting()
            self._pack(self._detector.feed(samples[start : start + _PIECE]))
        self.sample_count += len(samples)

    def catch_up(self) -> None:
        """Start on the full chunks in the background, so that the last can be heard beside them."""
        if self._recogniser and self._waiting and _background_free.acquire(blocking=False):
            chunks, self._waiting = self._waiting, []
            self._started.append(_background.submit(self._recogniser.recognise, chunks))
            self._started[-1].add_done_callback(lambda _: _background_free.release())

    def flush(self) -> None:
        """Recognise what is left, as no more audio will come. Turns can still be given later."""
        if not self.flushed:
            self.flushed = True
            self._pack(self._detector.finish())
            self._waiting += self._chunker.finish()
            self._recognise_waiting()
            release_freed_memory()

    def finish(self, examiner_turns: Iterable[Span] = ()) -> Hearing:
        self.flush()
        whole = Span(0.0, self.sample_count / SPEECH_RATE)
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

    def _recognise_waiting(self) -> None:
        latest = self._recogniser.recognise(self._waiting) if self._recogniser else []
        self._recognised += [part for earlier in self._started for part in earlier.result()]
        self._recognised += latest
        self._waiting, self._started = [], []

    def _pack(self, judged: list[Frames]) -> None:
        for frames in judged:
            self._detected.append(frames.speech)
            self._power.append(frames.power)
            if self._recogniser:
                self._waiting += self._chunker.feed(frames)


def hear(sound: Sound, task: Task, *, english: bool = True) -> Hearing:
    """Hear a whole recording at 16 kHz. Unless `english`, find its pauses but not its words."""
    if sound.rate != SPEECH_RATE:
        raise ValueError(f"The sound is at {sound.rate} Hz; resample it to {SPEECH_RATE} Hz.")
    listener = Listener(task, english=english)
    listener.feed(sound.mono)
    return listener.finish()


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
    known = transcript.duration_s is not None
    end_s = end_s and max(end_s, transcript.duration_s or 0.0)
    if end_s is None or not transcript.word_timed:
        return Hearing(end_s, spoken, None, turns, transcript, transcript.english, (), known)
    whole = [Span(0.0, end_s)]
    silences = tuple(
        gap
        for gap in without(whole, spoken)
        if round(gap.duration_s, 3) >= MIN_PAUSE_S or gap.start_s == 0
    )
    speech = without(whole, silences)
    return Hearing(end_s, speech, silences, turns, transcript, transcript.english, (), known)
