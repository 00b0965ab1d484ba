"""The pitch of a recording over time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.audio.sound import Span

_SHORTEST_SYLLABLE_S = 0.04
_CONSONANT_S = 0.2


@dataclass(frozen=True, eq=False)
class PitchTrack:
    times_s: NDArray[np.float64]
    f0_hz: NDArray[np.float64]
    """0 where there is no voice."""

    @property
    def voiced_s(self) -> float:
        return sum(span.duration_s for span in self._voiced_runs())

    def speech(self, duration_s: float) -> tuple[Span, ...]:
        """Voiced stretches with room for their consonants: speech, found without any model."""
        spans: list[Span] = []
        for run in self._voiced_runs():
            start_s = max(0.0, run.start_s - _CONSONANT_S)
            if spans and start_s <= spans[-1].end_s:
                start_s = spans.pop().start_s
            spans.append(Span(start_s, min(duration_s, run.end_s + _CONSONANT_S)))
        return tuple(spans)

    def _voiced_runs(self) -> list[Span]:
        """Noise also gets a pitch now and then, but never for as long as a syllable."""
        edges = np.flatnonzero(np.diff(self.f0_hz > 0, prepend=False, append=False)).reshape(-1, 2)
        runs = (Span(float(self.times_s[a]), float(self.times_s[b - 1])) for a, b in edges)
        return [run for run in runs if run.duration_s >= _SHORTEST_SYLLABLE_S]
