"""Packing detected speech into the recogniser's windows, by what has been heard so far."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.audio.detection import Frames
from core.audio.segmenter import FRAME
from core.audio.silences import sounding
from core.audio.sound import Samples
from core.audio.spans import Flags, runs

MAX_FRAMES = 2900
_EARLIEST_CUT = 2300
_MARGIN_FRAMES = 20
"""Silence kept on each side of speech. The rest is never encoded."""


@dataclass(frozen=True, eq=False)
class Chunk:
    """Frames of speech, laid end to end."""

    positions: NDArray[np.int64]
    """Where each frame lies in the recording."""
    samples: Samples
    detected: Flags
    power: Samples

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, which: slice | Flags) -> Chunk:
        return Chunk(
            self.positions[which], self.samples[which], self.detected[which], self.power[which]
        )

    def __add__(self, later: Chunk) -> Chunk:
        if not len(self):
            return later
        return Chunk(
            np.concatenate([self.positions, later.positions]),
            np.concatenate([self.samples, later.samples]),
            np.concatenate([self.detected, later.detected]),
            np.concatenate([self.power, later.power]),
        )

    def sounding(self) -> Flags:
        return sounding(self.detected, self.power)

    def best_cut(self, earliest: int, latest: int) -> int:
        """The middle of the longest quiet between two frames, which is least likely in a word."""
        quiet = runs(~self.sounding()[earliest:latest])
        if not quiet:
            return earliest + int(self.power[earliest:latest].sum(axis=1).argmin())
        start, end = max(reversed(quiet), key=lambda run: min(run[1] - run[0], 2 * _MARGIN_FRAMES))
        return earliest + (start + end) // 2


class Chunker:
    def __init__(self) -> None:
        no_frames = np.zeros((0, FRAME), np.float32)
        self._packed = Chunk(np.zeros(0, np.int64), no_frames, np.zeros(0, np.bool_), no_frames)
        self._recent = self._packed  # frames that speech yet to come may still claim as margin
        self._seen = 0
        self._settled = 0

    def feed(self, frames: Frames) -> list[Chunk]:
        positions = self._seen + np.arange(len(frames.speech))
        self._seen += len(positions)
        self._recent += Chunk(positions, frames.samples, frames.speech, frames.power)
        return self._pack(self._seen - _MARGIN_FRAMES)

    def finish(self) -> list[Chunk]:
        chunks = [*self._pack(self._seen), self._packed]
        return [chunk for chunk in chunks if chunk.detected.any()]

    def _pack(self, until: int) -> list[Chunk]:
        recent = self._recent
        wanted = np.zeros(len(recent), np.bool_)
        for start, end in runs(recent.detected):
            wanted[max(0, start - _MARGIN_FRAMES) : end + _MARGIN_FRAMES] = True
        due = (recent.positions >= self._settled) & (recent.positions < until)
        self._packed += recent[wanted & due]
        self._recent, self._settled = recent[-2 * _MARGIN_FRAMES :], until

        full = []
        while len(self._packed) > MAX_FRAMES:
            cut = self._packed[:MAX_FRAMES].best_cut(_EARLIEST_CUT, MAX_FRAMES)
            full.append(self._packed[:cut])
            self._packed = self._packed[cut:]
        return full
