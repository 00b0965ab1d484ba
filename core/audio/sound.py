"""Decoded audio, and stretches of time within it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

SPEECH_RATE = 16_000
"""Connected speech is measured and recognised at this rate."""


@dataclass(frozen=True, order=True)
class Span:
    start_s: float
    end_s: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True, eq=False)
class Sound:
    channels: Samples
    """One row a channel; full scale is 1."""
    rate: int

    @property
    def duration_s(self) -> float:
        return int(self.channels.shape[1]) / self.rate

    @cached_property
    def mono(self) -> Samples:
        mixed: Samples = self.channels[0] if len(self.channels) == 1 else self.channels.mean(axis=0)
        return mixed

    def indices(self, span: Span) -> slice:
        return slice(max(0, round(span.start_s * self.rate)), round(span.end_s * self.rate))

    def cut(self, span: Span) -> Sound:
        return Sound(self.channels[:, self.indices(span)], self.rate)

    def without(self, spans: Iterable[Span]) -> Sound:
        """Silence `spans`, keeping the time axis."""
        channels = self.channels.copy()
        for span in spans:
            channels[:, self.indices(span)] = 0
        return Sound(channels, self.rate)
