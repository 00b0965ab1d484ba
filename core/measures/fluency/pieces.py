"""Cuts what was said into answers and the talk around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from core.measures.fluency.reading import InSentence, Reading, Vocabulary
from core.measures.fluency.sheet import Verdict
from core.measures.fluency.tokens import Token, is_punctuated, phrase_at
from core.measures.fluency.wordlists import listed
from core.speech.transcript import Speaker


class Kind(Enum):
    ANSWER = auto()
    JOINING = auto()
    SENTENCE = auto()
    REMARK = auto()
    RECALLING = auto()
    RETRACTING = auto()
    EXAMINER = auto()


_PHRASES = {"asides": Kind.REMARK, "recalling": Kind.RECALLING, "retracting": Kind.RETRACTING}


@dataclass(frozen=True)
class Piece:
    kind: Kind
    start: int
    """The index of its first token."""
    tokens: tuple[Token, ...]
    reading: Reading | None = None
    """Set on an answer, and on talk that the clinician may want to count as one."""
    beside_talk: bool = False
    caught: bool = False
    """The patient said that it was, or might be, a slip."""


def pieces_of(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Piece]:
    punctuated = is_punctuated(tokens)
    pieces, start = [], 0
    while start < len(tokens):
        pieces.append(_piece_at(tokens, start, vocabulary, punctuated))
        start += len(pieces[-1].tokens)
    return _with_slips_marked(_with_sentences_marked(pieces))


def _piece_at(
    tokens: Sequence[Token], start: int, vocabulary: Vocabulary, punctuated: bool
) -> Piece:
    token = tokens[start]
    if token.word.speaker is not Speaker.PATIENT:
        return Piece(Kind.EXAMINER, start, (token,))
    if not token.word.is_lexical:
        return Piece(Kind.JOINING, start, (token,))
    length, section = max((phrase_at(tokens, start, listed("talk", s)), s) for s in _PHRASES)
    if length:
        return Piece(_PHRASES[section], start, tuple(tokens[start : start + length]))
    reading = vocabulary.read(tokens, start, punctuated)
    if reading.length == 1:
        if token.form in listed("talk", "joining"):
            return Piece(Kind.JOINING, start, (token,))
        alone = token.ends_phrase and (start == 0 or tokens[start - 1].ends_phrase)
        if token.form in listed("talk", "sentence") and not (alone and _may_be_meant(reading)):
            return Piece(Kind.SENTENCE, start, (token,))
        if reading.verdict is Verdict.INTRUSION and token.word.doubtful:
            reason = f"{reading.reason} The recogniser was unsure of it."
            reading = replace(reading, verdict=Verdict.UNKNOWN, reason=reason)
    return Piece(Kind.ANSWER, start, tuple(tokens[start : start + reading.length]), reading)


def _may_be_meant(reading: Reading) -> bool:
    """ "You" on its own in a list of animals may be a ewe."""
    return reading.verdict is Verdict.CORRECT or reading.sounds_like is not None


def _with_sentences_marked(pieces: list[Piece]) -> list[Piece]:
    """A sentence spreads from its grammatical words to the ordinary words next to them."""
    pieces = list(pieces)
    for step, order in ((-1, range(len(pieces))), (1, reversed(range(len(pieces))))):
        for index in order:
            piece = pieces[index]
            if piece.reading and _neighbour(pieces, index, step) is Kind.SENTENCE:
                talk = piece.reading.in_sentence is InSentence.TALK
                kind = Kind.SENTENCE if talk else piece.kind
                pieces[index] = replace(piece, kind=kind, beside_talk=True)
    return [_doubted(piece) if _enclosed(pieces, i) else piece for i, piece in enumerate(pieces)]


def _enclosed(pieces: Sequence[Piece], index: int) -> bool:
    closed = pieces[index].tokens[-1].ends_phrase or _neighbour(pieces, index, 1) is Kind.SENTENCE
    return closed and _neighbour(pieces, index, -1) is Kind.SENTENCE


def _doubted(piece: Piece) -> Piece:
    if piece.reading is None or piece.reading.in_sentence is not InSentence.DOUBTFUL:
        return piece
    reason = "Said within a sentence. Was it meant as an answer?"
    return replace(piece, reading=replace(piece.reading, verdict=Verdict.UNKNOWN, reason=reason))


def _neighbour(pieces: Sequence[Piece], index: int, step: int) -> Kind | None:
    """What stands next to a piece in its own phrase, looking past "a" and "um"."""
    for other in (index + step, index + 2 * step, index + 3 * step):
        if not 0 <= other < len(pieces) or pieces[min(other, other - step)].tokens[-1].ends_phrase:
            return None
        if pieces[other].kind is not Kind.JOINING:
            return pieces[other].kind
    return None


def _with_slips_marked(pieces: list[Piece]) -> list[Piece]:
    pieces = list(pieces)
    said = [index for index, piece in enumerate(pieces) if piece.kind is not Kind.JOINING]
    for first, second in pairwise(said):
        if pieces[first].kind is Kind.RECALLING:
            pieces[second] = replace(pieces[second], caught=True)
        if pieces[second].kind is Kind.RETRACTING:
            pieces[first] = replace(pieces[first], caught=True)
    return pieces
