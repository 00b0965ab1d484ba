"""Set arithmetic on stretches of time. Every result is sorted and free of overlaps."""

from collections.abc import Iterable
from math import inf

import numpy as np
from numpy.typing import NDArray

from core.audio.sound import Span

Flags = NDArray[np.bool_]


def merged(spans: Iterable[Span], gap_s: float = 0.0) -> tuple[Span, ...]:
    """Join spans that overlap, or lie at most `gap_s` apart."""
    result: list[Span] = []
    for span in sorted(spans):
        if result and span.start_s - result[-1].end_s <= gap_s:
            result[-1] = Span(result[-1].start_s, max(result[-1].end_s, span.end_s))
        elif span.duration_s > 0:
            result.append(span)
    return tuple(result)


def intersection(first: Iterable[Span], second: Iterable[Span]) -> tuple[Span, ...]:
    left, right = merged(first), merged(second)
    result, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        start_s, end_s = max(left[i].start_s, right[j].start_s), min(left[i].end_s, right[j].end_s)
        if start_s < end_s:
            result.append(Span(start_s, end_s))
        if left[i].end_s < right[j].end_s:
            i += 1
        else:
            j += 1
    return tuple(result)


def without(spans: Iterable[Span], removed: Iterable[Span]) -> tuple[Span, ...]:
    edges = [-inf, *(t for span in merged(removed) for t in (span.start_s, span.end_s)), inf]
    return intersection(spans, map(Span, edges[::2], edges[1::2], strict=True))


def total_s(spans: Iterable[Span]) -> float:
    return sum(span.duration_s for span in spans)


def overlap_s(span: Span, others: Iterable[Span]) -> float:
    """How much of `span` lies within `others`, which must not overlap one another."""
    return sum(
        min(span.end_s, other.end_s) - max(span.start_s, other.start_s)
        for other in others
        if other.start_s < span.end_s and span.start_s < other.end_s
    )


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The start and the end (exclusive) of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
