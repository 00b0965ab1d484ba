"""One pass of Whisper over a chunk. Language, words and their times share one encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from core.audio.segmenter import FRAME
from core.audio.sound import Samples
from core.speech.heap import keep_freed_memory
from core.speech.prompts import Prompt
from core.speech.text import WRITTEN_WORD, word_and_punctuation

_NUMERALS = frozenset("0123456789%$")
_WINDOW_FRAMES = 3000
"""Always padded to this: shorter windows raised word error from 6.0% to between 6.6 and 7.9%."""
_BESIDE_STATES = 12
_PADDING_STATES = 50
"""The decoder expects silence after the speech. Every window ends in a second of padding."""
_LANES = 2
"""Chunks worked on at once. Decoding gains little from more threads; a lane costs 300 MB."""


@dataclass(frozen=True)
class Token:
    """A word as Whisper wrote it, timed in frames of its chunk."""

    text: str
    punctuation: str
    start: int
    end: int
    confidence: float


@dataclass(frozen=True)
class Encoding:
    states: ctranslate2.StorageView
    frames: int


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        lanes = min(threads, _LANES)
        loaded = WhisperModel(
            str(folder), "cpu", compute_type="int8", cpu_threads=threads // lanes, num_workers=lanes
        )
        self._model, self._features = loaded.model, loaded.feature_extractor
        self._tokenizer = Tokenizer(
            loaded.hf_tokenizer, self._model.is_multilingual, "transcribe", "en"
        )
        # Without numerals it writes "twenty five" as it was said.
        numerals = [
            token
            for text, token in loaded.hf_tokenizer.get_vocab(with_added_tokens=False).items()
            if not _NUMERALS.isdisjoint(text)
        ]
        self._suppressed = get_suppressed_tokens(self._tokenizer, [-1, *numerals])

    def encode(self, samples: Samples) -> Encoding:
        padded = np.pad(samples, (0, _WINDOW_FRAMES * FRAME - len(samples)))
        features = np.ascontiguousarray(
            self._features(padded)[None, :, :_WINDOW_FRAMES], np.float32
        )
        states = self._model.encode(ctranslate2.StorageView.from_array(features))
        return Encoding(states, len(samples) // FRAME)

    def languages(self, encoding: Encoding) -> dict[str, float]:
        if not self._model.is_multilingual:
            return {"en": 1.0}
        return {tag[2:-2]: p for tag, p in self._model.detect_language(encoding.states)[0]}

    def words(self, encoding: Encoding, prompt: Prompt) -> list[Token]:
        tokenizer = self._tokenizer
        start = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt.text}"), *tokenizer.sot_sequence]
        (result,) = self._model.generate(
            encoding.states,
            [[*start, tokenizer.no_timestamps]],
            beam_size=prompt.beam,
            suppress_tokens=self._suppressed,
        )
        text = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        return self._timed(encoding, text) if text else []

    def log_likelihoods(
        self, encoding: Encoding, start: int, end: int, texts: Sequence[str]
    ) -> list[float]:
        """How well each text fits some frames, were they all that was said."""
        states = np.asarray(encoding.states)
        beside = slice(max(0, start // 2 - _BESIDE_STATES), end // 2 + _BESIDE_STATES)
        part = np.concatenate([states[:, beside], states[:, -_PADDING_STATES:]], axis=1)
        spelt = [self._tokenizer.encode(f" {text.capitalize()}.") for text in texts]
        copies = np.repeat(part, len(texts), axis=0)
        aligned = self._model.align(
            ctranslate2.StorageView.from_array(copies),
            self._tokenizer.sot_sequence,
            spelt,
            2 * part.shape[1],
        )
        return [
            float(np.log(np.add(each.text_token_probs[: len(tokens)], 1e-12)).sum())
            for each, tokens in zip(aligned, spelt, strict=True)
        ]

    def _timed(self, encoding: Encoding, text: list[int]) -> list[Token]:
        (aligned,) = self._model.align(
            encoding.states, self._tokenizer.sot_sequence, [text], max(16, encoding.frames)
        )
        token_of_step, time_of_step = np.array(aligned.alignments).T
        firsts = np.searchsorted(token_of_step, np.arange(len(text) + 1))
        # The encoder halves the frame rate.
        starts = np.minimum(
            2 * time_of_step[firsts.clip(max=len(time_of_step) - 1)], encoding.frames
        )
        pieces, piece_tokens = self._tokenizer.split_tokens_on_unicode(text)
        token_of_char, index = [], 0
        for piece, tokens in zip(pieces, piece_tokens, strict=True):
            token_of_char += [index] * len(piece)
            index += len(tokens)
        words = []
        for match in WRITTEN_WORD.finditer("".join(pieces)):
            first, last = token_of_char[match.start(1)], token_of_char[match.end(1) - 1] + 1
            confidence = float(np.mean(aligned.text_token_probs[first:last]))
            start, end = int(starts[first]), int(starts[last])
            words.append(Token(*word_and_punctuation(match), start, end, confidence))
        return words


@lru_cache(maxsize=1)
def load_whisper(folder: Path, threads: int) -> Whisper:
    keep_freed_memory()
    return Whisper(folder, threads)
