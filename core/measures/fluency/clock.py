"""When the minute begins. Our recorder starts with it, but an upload may begin anywhere."""

from collections.abc import Sequence

from core.measures.fluency.pieces import Kind, Piece
from core.measures.fluency.reading import InSentence
from core.measures.fluency.sheet import MINUTE_S, Verdict
from core.measures.fluency.tokens import Token, phrase_at
from core.measures.fluency.wordlists import listed
from core.speech.transcript import Speaker

_SLACK_S = 2.0
"""How far a recording of just the minute may overrun, and the usual wait for a first word."""

_NEARLY_A_MINUTE_S = 55.0
_EXAMPLE_TOKENS = 8
_NEARBY_TOKENS = 10
_SMALL_TALK_ANSWERS = 2
"""Before an upload's instruction, "Fine, thanks" is not yet an answer."""


def instruction_length(
    tokens: Sequence[Token], pieces: Sequence[Piece], duration_s: float | None
) -> int:
    """How many tokens, from the first, lead up to the end of the instruction; 0 without one.

    The instruction is known by its wording, as nobody may have marked who speaks.
    """
    worded = _worded_as_instruction(tokens, pieces, duration_s)
    if not worded or not _addresses_the_patient(tokens, worded):
        return 0
    named = [piece.start for piece in pieces if _is_answer(piece) and not _may_be_talk(piece)]
    earlier = sum(start < worded.start for start in named)
    if not earlier:
        return worded.stop
    # After an answer it is a reminder in mid-task, unless the task still lies ahead.
    end_s = tokens[worded[-1]].word.end_s
    if duration_s is None or end_s is None:
        ahead = sum(start >= worded.stop for start in named) > earlier
    else:
        ahead = duration_s - end_s >= _NEARLY_A_MINUTE_S
    return worded.stop if ahead else 0


def minute_start_s(
    tokens: Sequence[Token], pieces: Sequence[Piece], instruction: int, duration_s: float | None
) -> float | None:
    if any(token.word.start_s is None for token in tokens) or (not tokens and not duration_s):
        return None
    if instruction:
        return tokens[instruction - 1].word.end_s
    first = next((piece.start for piece in pieces if _is_answer(piece)), None)
    if first is None or _is_just_the_minute(duration_s or tokens[-1].word.end_s):
        return 0.0
    examiner = [p.start for p in pieces if p.kind is Kind.EXAMINER and p.start < first]
    if examiner:
        guess_s = tokens[examiner[-1]].word.end_s or 0.0
    else:
        guess_s = max(0.0, (tokens[0].word.start_s or 0.0) - _SLACK_S)
    # A guess must not turn a full minute into a short one.
    return min(guess_s, duration_s - MINUTE_S) if duration_s else guess_s


def _worded_as_instruction(
    tokens: Sequence[Token], pieces: Sequence[Piece], duration_s: float | None
) -> range:
    """The tokens from an instruction's first phrase to its last before the answers begin."""
    answers = {piece.start for piece in pieces if _is_answer(piece) and not piece.beside_talk}
    allowed = 0 if _is_just_the_minute(duration_s) else _SMALL_TALK_ANSWERS
    start = end = examples_end = 0
    for index, token in enumerate(tokens):
        length = phrase_at(tokens, index, listed("talk", "instruction opens"))
        if end:
            length = max(length, phrase_at(tokens, index, listed("talk", "instruction goes on")))
            if phrase_at(tokens, index, listed("talk", "example")):
                examples_end = index + _EXAMPLE_TOKENS
        if length and not _is_giving_up(tokens, index):
            start = start if end else index
            end, allowed = max(end, index + length), 0
        elif index in answers and index >= max(end, examples_end):
            if not allowed:
                break
            allowed -= 1
        if token.ends_sentence:
            examples_end = 0
    return range(start, end)


def _is_giving_up(tokens: Sequence[Token], index: int) -> bool:
    """ "That's all the animals I know" borrows the instruction's words."""
    return tokens[index].word.speaker is Speaker.PATIENT and any(
        phrase_at(tokens, near, listed("talk", "giving up")) for near in _around(tokens, index)
    )


def _addresses_the_patient(tokens: Sequence[Token], worded: range) -> bool:
    """A patient who muses "words that start with F" asks nothing of anyone."""
    return any(tokens[index].word.speaker is Speaker.EXAMINER for index in worded) or any(
        phrase_at(tokens, index, listed("talk", "instruction asks"))
        for index in range(_around(tokens, worded.start).start, _around(tokens, worded[-1]).stop)
    )


def _around(tokens: Sequence[Token], index: int) -> range:
    """The tokens near `index` in its sentence."""
    first = last = index
    while first > max(0, index - _NEARBY_TOKENS) and not tokens[first - 1].ends_sentence:
        first -= 1
    while last < min(len(tokens) - 1, index + _NEARBY_TOKENS) and not tokens[last].ends_sentence:
        last += 1
    return range(first, last + 1)


def _may_be_talk(piece: Piece) -> bool:
    stands = piece.reading is not None and piece.reading.in_sentence is InSentence.STANDS
    return piece.beside_talk and not stands


def _is_answer(piece: Piece) -> bool:
    correct = piece.reading is not None and piece.reading.verdict is Verdict.CORRECT
    return correct and piece.kind is Kind.ANSWER


def _is_just_the_minute(duration_s: float | None) -> bool:
    return duration_s is not None and duration_s <= MINUTE_S + _SLACK_S
