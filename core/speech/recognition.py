"""From a chunk of speech to verbatim words, timed in the recording."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from core.audio.silences import seconds
from core.audio.sound import Span
from core.audio.spans import Flags, runs
from core.speech.chunks import Chunk
from core.speech.prompts import Prompt
from core.speech.repair import dropped, fitted, without_invented
from core.speech.second_look import Alternatives, looked_at_again
from core.speech.transcript import Word
from core.speech.whisper import Encoding, Token, Whisper

_MIN_SOUND_FRAMES = 10
_SECOND_TRIES = 2
"""For each chunk. Each costs a pass of the encoder."""
_REACH_FRAMES = 200
_TRUSTED = 0.45
"""The mean confidence below which a second try is taken for a guess at a cough or a laugh."""
_MIN_LANGUAGE_FRAMES = 300


@dataclass(frozen=True)
class Recognised:
    words: tuple[Word, ...]
    unrecognised: tuple[Span, ...]
    speech_s: float
    foreign: bool


class Recogniser:
    def __init__(
        self, whisper: Whisper, prompt: Prompt, alternatives: Alternatives | None = None
    ) -> None:
        self._whisper, self._prompt, self._alternatives = whisper, prompt, alternatives

    def recognise(self, chunks: Sequence[Chunk]) -> list[Recognised]:
        chunks = [chunk for chunk in chunks if chunk.sounding().sum() >= _MIN_SOUND_FRAMES]
        with ThreadPoolExecutor() as threads:
            return list(threads.map(self._recognised, chunks))

    def _recognised(self, chunk: Chunk) -> Recognised:
        sounding, encoding = chunk.sounding(), self._whisper.encode(chunk.samples.ravel())
        tokens = self._decode(encoding, sounding)
        foreign = self._is_foreign(encoding, sounding)
        if not foreign:
            tokens = self._repaired(chunk, tokens, sounding)
        return Recognised(
            tuple(_word(token, chunk) for token in tokens),
            tuple(
                span
                for start, end in dropped(tokens, sounding)
                for span in _spans(chunk[start:end])
            ),
            seconds(int(sounding.sum())),
            foreign,
        )

    def _decode(self, encoding: Encoding, sounding: Flags) -> list[Token]:
        tokens = self._whisper.words(encoding, self._prompt)
        tokens = fitted(without_invented(tokens, sounding), sounding)
        if self._alternatives:
            return looked_at_again(self._whisper, encoding, tokens, self._alternatives)
        return tokens

    def _is_foreign(self, encoding: Encoding, sounding: Flags) -> bool:
        """Only on clear evidence: an accent or a list of words also lowers English's share."""
        if sounding.sum() < _MIN_LANGUAGE_FRAMES:
            return False
        languages = self._whisper.languages(encoding)
        return languages["en"] < 0.1 and max(languages.values()) > 0.5

    def _repaired(self, chunk: Chunk, tokens: list[Token], sounding: Flags) -> list[Token]:
        """Hear the longest wordless stretches again, alone, and keep what covers more speech."""
        tried = np.zeros(len(chunk), np.bool_)
        for _ in range(_SECOND_TRIES):
            gaps = [gap for gap in dropped(tokens, sounding) if not tried[slice(*gap)].all()]
            if not gaps:
                break
            start, end = _widened(chunk, *max(gaps, key=lambda gap: gap[1] - gap[0]))
            tried[start:end] = True
            encoding = self._whisper.encode(chunk.samples[start:end].ravel())
            again = [
                replace(token, start=token.start + start, end=token.end + start)
                for token in self._decode(encoding, sounding[start:end])
            ]
            before = [token for token in tokens if token.start + token.end < 2 * start]
            after = [token for token in tokens if token.start + token.end >= 2 * end]
            mended = before + again + after
            if len(mended) > len(tokens) and _confidence(again) >= _TRUSTED:
                tokens = mended
        return tokens


def _widened(chunk: Chunk, start: int, end: int) -> tuple[int, int]:
    """Move both ends out to a pause, so that no word is cut."""
    start = chunk.best_cut(start - _REACH_FRAMES, start) if start > _REACH_FRAMES else 0
    end = (
        chunk.best_cut(end, end + _REACH_FRAMES) if end + _REACH_FRAMES < len(chunk) else len(chunk)
    )
    if end - start == len(chunk) and end > 3 * _REACH_FRAMES:
        # The same audio would fail in the same way.
        return 0, chunk.best_cut(end // 3, 2 * end // 3)
    return start, end


def _confidence(tokens: list[Token]) -> float:
    return sum(token.confidence for token in tokens) / max(1, len(tokens))


def _word(token: Token, chunk: Chunk) -> Word:
    start = min(token.start, len(chunk) - 1)
    span = max(_spans(chunk[start : max(token.end, start + 1)]), key=lambda span: span.duration_s)
    return Word(
        token.text,
        span.start_s,
        span.end_s,
        confidence=round(token.confidence, 3),
        punctuation=token.punctuation,
    )


def _spans(chunk: Chunk) -> list[Span]:
    """Where the frames of `chunk` lie in the recording."""
    first = int(chunk.positions[0])
    present = np.zeros(chunk.positions[-1] - first + 1, np.bool_)
    present[chunk.positions - first] = True
    return [Span(seconds(first + start), seconds(first + end)) for start, end in runs(present)]
