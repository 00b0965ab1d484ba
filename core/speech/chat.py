"""Reading CHAT, TalkBank's format. pylangacq finds the utterances; their codes are read here."""

import re
from collections import Counter
from dataclasses import replace

import pylangacq

from core.audio.sound import Span
from core.errors import InputError
from core.speech.foreign import is_foreign
from core.speech.roles import patient_among
from core.speech.text import spread
from core.speech.transcript import Code, Speaker, Transcript, TranscriptSource, Word

AUTOMATIC_NOTE = "Recognised automatically by Cogvox"
UNCODED_NOTE = "Not coded for retracing or pauses"

_BULLET = re.compile(r"\x15[^\x15]*?(\d+)_(\d+)-?\x15")
_ITEM = re.compile(r"\x15[^\x15]*\x15|\[[^\]]*\]|\+[^\s\x15]+|[<>]|[^\s<>\[\x15]+")
_PAUSE = re.compile(r"\((\.{1,3}|[\d:]*\d\.\d*)\)|#+[\d_]*")
_TERMINATOR = re.compile(r"\+?[^\w\s]*[.?!]")
_REPEATS = re.compile(r"\[x ?(\d{1,2})\]")
_MARKS = {"[/]": Code.REPETITION} | dict.fromkeys(("[//]", "[///]", "[/-]", "[/?]"), Code.REVISION)
_UNSPOKEN = re.compile(r"0(?!\d)|&[=*{}]|www$")
_UNINTELLIGIBLE = frozenset({"xxx", "yyy", "xx", "yy"})
# Repeated segments, overlap numbers, and every sign that is not part of a spelling.
_NOT_SPELLING = re.compile(
    r"\u21ab[^\u21ab]*\u21ab|[\u2308-\u230b]\d|[\u02c8\u02cc\u1f29\u03ab]"
    r"|[^\w'+\-\u0300-\u036f\u0590-\u1aff]"
)


def parse_chat(text: str) -> Transcript:
    # Strict parsing refuses the older spellings that DementiaBank's files still use.
    chat = pylangacq.CHAT.from_strs([text], strict=False)
    utterances = [utterance for utterance in chat.utterances() if utterance.participant]
    roles = {person.code: person.role for person in chat.participants()}
    if not utterances and not roles:
        raise InputError("This is not a CHAT transcript: no line starts like *PAR: or @Begin.")
    if re.search(r"^@Begin", text, re.M) and not re.search(r"^@End", text, re.M):
        raise InputError("The transcript has no @End line, so it may be cut off. Copy it again.")

    spoken = [
        (str(u.participant), *_timed(u.annotated or "", (u.tiers or {}).get("%wor", "")))
        for u in utterances
    ]
    counts: Counter[str] = Counter()
    for code, words, _ in spoken:
        counts[code] += len(words)
    patient = patient_among(counts, roles)
    languages = chat.languages()
    said = tuple(
        word if code == patient else replace(word, speaker=Speaker.EXAMINER)
        for code, words, _ in spoken
        for word in words
    )
    return Transcript(
        said,
        TranscriptSource.AUTOMATIC if AUTOMATIC_NOTE in text else TranscriptSource.HAND_CODED,
        word_timed=all(word_timed for _, words, word_timed in spoken if words),
        english=languages[0] in ("eng", "en") if languages else not is_foreign(said),
        coded=UNCODED_NOTE not in text,
    )


def _timed(main: str, word_tier: str) -> tuple[list[Word], bool]:
    """An utterance's words, and whether each has a time of its own."""
    words = _Utterance(main).words
    spans = _spans(word_tier)
    if spans and len(spans) == len(words):
        pairs = zip(words, spans, strict=True)
        return [replace(word, start_s=s.start_s, end_s=s.end_s) for word, s in pairs], True
    if spans := _spans(main):
        return spread(words, Span(spans[0].start_s, spans[-1].end_s)), False
    return words, False


def _spans(tier: str) -> list[Span]:
    times = [(int(start) / 1000, int(end) / 1000) for start, end in _BULLET.findall(tier)]
    return [Span(start_s, end_s) for start_s, end_s in times if start_s <= end_s]


class _Utterance:
    """Reads a main tier from left to right. A code in brackets applies to what precedes it."""

    def __init__(self, main: str) -> None:
        self.words: list[Word] = []
        self._open_groups: list[int] = []
        self._scope = 0  # where the last word or group starts
        self._grouped = False
        self._pauses = 0
        for item in _ITEM.findall(main):
            self._read(item)
        if self.words:
            for _ in range(self._pauses):
                self._mark(-1, Code.PAUSE_AFTER)
            if self.words[-1].punctuation in ("", ","):
                self._punctuate(".")

    def _read(self, item: str) -> None:
        if item == "<":
            self._open_groups.append(len(self.words))
        elif item == ">":
            if self._open_groups:
                self._scope, self._grouped = self._open_groups.pop(), True
        elif item.startswith("["):
            if self._scope < len(self.words):
                self._annotate(item)
        elif _PAUSE.fullmatch(item):
            self._pauses += 1
        elif _TERMINATOR.fullmatch(item):
            self._punctuate("..." if item.startswith("+..") else item[-1])
        elif item in (",", "\u201e", "\u2021"):
            self._punctuate(",")
        elif not item.startswith(("\x15", "+")):
            self._scope, self._grouped = len(self.words), False
            if word := _word(item):
                pauses, self._pauses = (Code.PAUSE_BEFORE,) * self._pauses, 0
                self.words.append(replace(word, codes=pauses + word.codes))

    def _annotate(self, item: str) -> None:
        if item in _MARKS:
            self._mark(-1, _MARKS[item])
            if self._grouped:
                self._mark(self._scope, Code.GROUP_START)
        elif item.startswith("[:"):
            last = self.words[-1]
            self.words[-1] = replace(
                last, chat_spelling=f"{last.chat_spelling or last.text} {item}"
            )
            self._mark(-1, Code.REPLACED)
        elif repeats := _REPEATS.fullmatch(item):
            # The older "the [x 3]" is today's "the [/] the [/] the".
            said = self.words[self._scope :]
            for _ in range(int(repeats[1]) - 1):
                self._annotate("[/]")
                self._scope = len(self.words)
                self.words += [replace(word, codes=_own_codes(word)) for word in said]

    def _mark(self, index: int, code: Code) -> None:
        self.words[index] = replace(self.words[index], codes=(*self.words[index].codes, code))

    def _punctuate(self, mark: str) -> None:
        if self.words:
            self.words[-1] = replace(self.words[-1], punctuation=mark)


def _own_codes(word: Word) -> tuple[Code, ...]:
    return tuple(code for code in word.codes if code is not Code.PAUSE_BEFORE)


def _word(item: str) -> Word | None:
    """None for what was not spoken: events, omitted words, and another's interjection."""
    if _UNSPOKEN.match(item):
        return None
    punctuation = "," if item.endswith(",") else ""
    item = item.rstrip(",.?!").strip("\u201c\u201d")
    body, _, special = item.partition("@")
    prefix = re.match(r"&[-+~]?|", body)[0]  # type: ignore[index]
    body = body.removeprefix(prefix)
    said = body if re.fullmatch(r"\(\w+\)", body) else re.sub(r"\(\w[\w']*\)", "", body)
    text = _NOT_SPELLING.sub("", body).replace("+", "-").strip("-_")
    if not any(character.isalnum() for character in text):
        return None

    codes = []
    if prefix == "&-" or special == "fp" or (prefix == "&" and Word(text).is_filler):
        codes.append(Code.FILLER)
    elif prefix:
        codes.append(Code.FRAGMENT)
    elif text in _UNINTELLIGIBLE:
        codes.append(Code.UNINTELLIGIBLE)
    inner = [Code.SHORTENED] * (said != body) + [Code.PROLONGED] * (":" in body)
    spelling = body if inner else None
    return Word(text, punctuation=punctuation, codes=(*codes, *inner), chat_spelling=spelling)
