"""The pitch of a recording over time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.audio.sound import Span

_CLEAR_STRENGTH = 0.7
_SHORTEST_SYLLABLE_S = 0.04
_CONSONANT_S = 0.2


@dataclass(frozen=True, eq=False)
class PitchTrack:
    times_s: NDArray[np.float64]
    f0_hz: NDArray[np.float64]
    """0 where there is no voice."""
    strength: NDArray[np.float64]

    @property
    def voiced_s(self) -> float:
        """Time with a clear voice. Rumble also gets a pitch now and then, but a weak one."""
        return sum(span.duration_s for span in self._runs(self.strength > _CLEAR_STRENGTH))

    def speech(self, duration_s: float) -> tuple[Span, ...]:
        """Voiced stretches with room for their consonants: speech, found without any model."""
        spans: list[Span] = []
        for run in self._runs(self.f0_hz > 0):
            start_s = max(0.0, run.start_s - _CONSONANT_S)
            if spans and start_s <= spans[-1].end_s:
                start_s = spans.pop().start_s
            spans.append(Span(start_s, min(duration_s, run.end_s + _CONSONANT_S)))
        return tuple(spans)

    def _runs(self, frames: NDArray[np.bool_]) -> list[Span]:
        edges = np.flatnonzero(np.diff(frames, prepend=False, append=False)).reshape(-1, 2)
        runs = (Span(float(self.times_s[a]), float(self.times_s[b - 1])) for a, b in edges)
        return [run for run in runs if run.duration_s >= _SHORTEST_SYLLABLE_S]
