"""Setting what was misspelt in a list of words against the answers that it may have been.

Whisper spells a lone word by ear ("gacko"), since nothing around it says what to expect.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.speech.transcript import DOUBTFUL_BELOW, Word
from core.speech.whisper import Encoding, Token, Whisper

Alternatives = Callable[[Sequence[Word], bool], Mapping[str, float]]
"""Given one or two words, and whether they were said by themselves: the answers that they may have
been, each with the log odds by which the task favours it. None for words that should stand."""

_JOINED_FRAMES = 15
_MOST_LOOKS = 12
"""For each chunk. Each takes about a tenth as long as encoding it."""


def looked_at_again(
    whisper: Whisper, encoding: Encoding, tokens: list[Token], alternatives: Alternatives
) -> list[Token]:
    """A word that is changed is marked as doubtful, for the clinician to listen to."""
    words, looks = [], 0
    for unit, favoured in _with_alternatives(tokens, alternatives):
        looks += bool(favoured)
        again = favoured and looks <= _MOST_LOOKS
        words += _likeliest(whisper, encoding, unit, favoured) if again else unit
    return words


def _with_alternatives(
    tokens: list[Token], alternatives: Alternatives
) -> Iterator[tuple[list[Token], Mapping[str, float]]]:
    """Two words said by themselves in one breath may be one ("a packer")."""
    for run in _runs(tokens):
        words = [Word(token.text, confidence=token.confidence) for token in run]
        if len(run) == 2 and (favoured := alternatives(words, True)):
            yield run, favoured
            continue
        for token, word in zip(run, words, strict=True):
            yield [token], alternatives([word], len(run) == 1)


def _runs(tokens: list[Token]) -> list[list[Token]]:
    runs: list[list[Token]] = []
    for token in tokens:
        if not runs or token.start - runs[-1][-1].end >= _JOINED_FRAMES:
            runs.append([])
        runs[-1].append(token)
    return runs


def _likeliest(
    whisper: Whisper, encoding: Encoding, unit: list[Token], favoured: Mapping[str, float]
) -> list[Token]:
    start, heard = unit[0].start, " ".join(token.text for token in unit)
    as_heard, *others = whisper.log_likelihoods(encoding, start, unit[-1].end, [heard, *favoured])
    best, answer = max(
        (likelihood + odds, text)
        for likelihood, (text, odds) in zip(others, favoured.items(), strict=True)
    )
    if best <= as_heard:
        return unit
    text = answer.capitalize() if heard[0].isupper() else answer
    return [replace(unit[-1], text=text, start=start, confidence=DOUBTFUL_BELOW / 2)]
