"""When the minute begins. Our recorder starts with it, but an upload may begin anywhere."""

from collections.abc import Sequence

from core.measures.fluency.pieces import Kind, Piece
from core.measures.fluency.sheet import MINUTE_S, Verdict
from core.measures.fluency.tokens import Token, phrase_at
from core.measures.fluency.wordlists import listed

_SLACK_S = 2.0
"""How far a recording of just the minute may overrun, and the usual wait for a first word."""

_EXAMPLE_TOKENS = 8
_SMALL_TALK_ANSWERS = 2
"""Before an upload's instruction, "Fine, thanks" is not yet an answer."""


def instruction_length(
    tokens: Sequence[Token], pieces: Sequence[Piece], duration_s: float | None
) -> int:
    """How many tokens, from the first, lead up to the end of the instruction; 0 without one.

    The instruction is known by its wording, as nobody may have marked who speaks.
    """
    answers = {piece.start for piece in pieces if _is_answer(piece) and not piece.beside_talk}
    allowed = 0 if _is_just_the_minute(duration_s) else _SMALL_TALK_ANSWERS
    end = examples_end = 0
    for index, token in enumerate(tokens):
        length = phrase_at(tokens, index, listed("talk", "instruction opens"))
        if end:
            length = max(length, phrase_at(tokens, index, listed("talk", "instruction goes on")))
            if phrase_at(tokens, index, listed("talk", "example")):
                examples_end = index + _EXAMPLE_TOKENS
        if length:
            end, allowed = max(end, index + length), 0
        elif index in answers and index >= max(end, examples_end):
            if not allowed:
                break
            allowed -= 1
        if token.ends_sentence:
            examples_end = 0
    return end


def minute_start_s(
    tokens: Sequence[Token], pieces: Sequence[Piece], instruction: int, duration_s: float | None
) -> float | None:
    if any(token.word.start_s is None for token in tokens) or (not tokens and not duration_s):
        return None
    if instruction:
        return tokens[instruction - 1].word.end_s
    first = next((piece.start for piece in pieces if _is_answer(piece)), None)
    if first is None or _is_just_the_minute(duration_s):
        return 0.0
    examiner = [p.start for p in pieces if p.kind is Kind.EXAMINER and p.start < first]
    if examiner:
        return tokens[examiner[-1]].word.end_s
    return max(0.0, (tokens[0].word.start_s or 0.0) - _SLACK_S)


def _is_answer(piece: Piece) -> bool:
    correct = piece.reading is not None and piece.reading.verdict is Verdict.CORRECT
    return correct and piece.kind is Kind.ANSWER


def _is_just_the_minute(duration_s: float | None) -> bool:
    return duration_s is not None and duration_s <= MINUTE_S + _SLACK_S
