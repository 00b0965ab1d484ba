"""From the words of a fluency task to its score sheet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from core.measures.fluency.animals import Animals
from core.measures.fluency.clock import instruction_length, minute_start_s
from core.measures.fluency.letters import Letter
from core.measures.fluency.pieces import Kind, Piece, pieces_of
from core.measures.fluency.reading import Vocabulary
from core.measures.fluency.sheet import MINUTE_S, Entry, FluencySheet, Verdict
from core.measures.fluency.tokens import Token, tokens_of
from core.speech.transcript import Word
from core.tasks import Task


@cache
def vocabulary_of(task: Task) -> Vocabulary:
    if task is Task.ANIMALS:
        return Animals()
    return Letter({Task.LETTER_F: "f", Task.LETTER_L: "l"}[task])


def score_fluency(
    words: Sequence[Word],
    task: Task,
    decisions: Mapping[str, bool] | None = None,
    *,
    duration_s: float | None = None,
    uncorrected: Sequence[Word] = (),
) -> FluencySheet:
    """Give every word of the patient's a verdict.

    The examiner's words only set the clock. `decisions` holds the clinician's acceptances (True)
    and rejections by `Entry.key`; `duration_s` is the recording's length, if there is one.
    An entry that was already in `uncorrected` keeps the key that it had there.
    """
    vocabulary = vocabulary_of(task)
    tokens = tokens_of(words)
    pieces = pieces_of(tokens, vocabulary)
    instruction = instruction_length(tokens, pieces, duration_s)
    start_s = minute_start_s(tokens, pieces, instruction, duration_s)
    heard = score_fluency(uncorrected, task, duration_s=duration_s).entries if uncorrected else ()
    marker = _Marker(vocabulary, decisions or {}, start_s, heard)
    entries = tuple(marker.entries(pieces, instruction))
    return FluencySheet(task, entries, start_s, duration_s)


class _Marker:
    """Goes down the list as a clinician would, remembering what has been given."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        decisions: Mapping[str, bool],
        start_s: float | None,
        heard: Sequence[Entry],
    ) -> None:
        self._vocabulary = vocabulary
        self._decisions = decisions
        self._end_s = None if start_s is None else start_s + MINUTE_S
        self._heard = {entry.key: entry for entry in heard}
        self._occurrences = Counter(key.rpartition("#")[0] for key in self._heard)
        self._given: dict[str, str] = {}

    def entries(self, pieces: Sequence[Piece], instruction: int) -> Iterator[Entry]:
        patient = [piece for piece in pieces if piece.kind is not Kind.EXAMINER]
        for (before, separate), run in groupby(
            patient, lambda piece: (piece.start < instruction, _has_own_entry(piece))
        ):
            reason = "Before the minute began." if before else ""
            if not separate:
                tokens = [token for piece in run for token in piece.tokens]
                item = " ".join(token.form for token in tokens)
                yield self._decided(self._entry(tokens, item, Verdict.ASIDE, reason))
                continue
            for piece in run:
                yield self._answer(piece, reason)

    def _entry(self, tokens: Sequence[Token], item: str, verdict: Verdict, reason: str) -> Entry:
        start_s, end_s = tokens[0].word.start_s, tokens[-1].word.end_s
        key, text = self._key(item, start_s, end_s), " ".join(token.text for token in tokens)
        doubtful = any(token.word.doubtful for token in tokens)
        return Entry(key, text, item, start_s, end_s, verdict, reason, doubtful=doubtful)

    def _key(self, item: str, start_s: float | None, end_s: float | None) -> str:
        """Deleting the first "dog" must not hand its rejection on to the second."""
        for key, was in self._heard.items():
            if key.startswith(f"{item}#") and (was.start_s == start_s or was.end_s == end_s):
                return self._heard.pop(key).key
        self._occurrences[item] += 1
        return f"{item}#{self._occurrences[item]}"

    def _answer(self, piece: Piece, set_aside: str) -> Entry:
        assert piece.reading is not None
        reading = piece.reading
        entry = self._entry(piece.tokens, reading.item, reading.verdict, reading.reason)
        if set_aside or piece.kind is not Kind.ANSWER:
            entry = replace(entry, verdict=Verdict.ASIDE, reason=set_aside or "Part of a remark.")
        elif self._end_s is not None and (entry.start_s or 0.0) >= self._end_s:
            entry = replace(entry, verdict=Verdict.LATE, reason="After the minute was up.")
        elif entry.verdict is not Verdict.INTRUSION:
            entry = self._checked_for_repetition(entry)
        if piece.caught and entry.verdict in (Verdict.REPETITION, Verdict.INTRUSION):
            entry = replace(entry, verdict=Verdict.ASIDE, reason="The patient caught the slip.")
        entry = self._decided(entry)
        if entry.verdict is Verdict.CORRECT and reading.sounds_like:
            entry = replace(entry, item=reading.sounds_like)
        if entry.verdict is Verdict.CORRECT or reading.verdict is entry.verdict is Verdict.UNKNOWN:
            self._remember(entry, piece)
        return entry

    def _remember(self, entry: Entry, piece: Piece) -> None:
        # A word that may only have been talk must not cost the patient a later answer.
        if entry.verdict is Verdict.CORRECT or not piece.beside_talk:
            for root in self._vocabulary.roots(entry.item):
                self._given.setdefault(root, entry.item)

    def _checked_for_repetition(self, entry: Entry) -> Entry:
        shared = sorted(root for root in self._vocabulary.roots(entry.item) if root in self._given)
        if not shared:
            return entry
        earlier = self._given[shared[0]]
        reason = "Said before." if earlier == entry.item else f"Another form of {earlier}."
        return replace(entry, verdict=Verdict.REPETITION, reason=reason)

    def _decided(self, entry: Entry) -> Entry:
        accepted = self._decisions.get(entry.key)
        if accepted is None:
            return entry
        if accepted:
            return replace(entry, verdict=Verdict.CORRECT, reason="Accepted.", decided=True)
        if entry.verdict in (Verdict.CORRECT, Verdict.UNKNOWN):
            return replace(entry, verdict=Verdict.INTRUSION, reason="Rejected.", decided=True)
        return replace(entry, decided=True)


def _has_own_entry(piece: Piece) -> bool:
    """Talk is shown in runs, but a word in it that could count can be accepted by itself."""
    if piece.reading is None:
        return False
    return piece.kind is Kind.ANSWER or piece.reading.verdict is Verdict.CORRECT
