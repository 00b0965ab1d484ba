"""What a text file holds besides speech: a header, times, list markers and speakers' labels."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from core.speech.roles import names_a_role

_CLOCK = re.compile(r"[\[(]?\b\d+:\d\d(:\d\d)?([.,]\d+)?( [AP]M)?[\])]?(?=\s|:|$)")
_NAME = r"[^\W\d_][\w.'\u2019-]*(?: (?![a-z])\w[\w.'\u2019-]*){0,3}"
_LABEL = re.compile(rf"[\s*-]*({_NAME})(?: ?\([^()]*\))?[\s*]*:(.*)")
_STAMPED_NAME = re.compile(rf"\[?(?![a-z])({_NAME}(?:, {_NAME})?)(?: \([^()]*\))?\]?")
_ROLE = re.compile(r"speaker ?\d+|interviewer|examiner|investigator|patient|participant", re.I)
_VOICE_TAG = re.compile(r"^<v ([^<>]+)>")
_BOILERPLATE = re.compile(
    r"WEBVTT.*|\d+\.?|-->|Transcribed by .*|.{1,60} (started|stopped) transcription"
)
_FIELD = re.compile(
    r"((patient|participant|subject|examiner|record|hospital|visit|test|study|full)('s)? )?"
    r"(date( of \w+)?|name|id|number|no\.|mrn|d\.?o\.?b\.?|born|age|sex|gender|education|task|test"
    r"|time|duration|file|recording|location|clinic|visit|session|language|diagnosis|transcriber"
    r"|notes?|comments?|score|total|mmse|moca) *:",
    re.IGNORECASE,
)
_CAPITALISED = r"(?![A-Z]{2})[^\W\d_a-z][\w'\u2019-]*"
_IDENTITY = re.compile(
    rf"((Dr|Mrs?|Ms|Prof|[A-Z])\. |{_CAPITALISED} ){{1,3}}{_CAPITALISED}|[A-Z-]*\d[\w/-]*"
)
"""A full name, or a record number."""
_TITLE = re.compile(
    r"(\w+ ){0,4}(transcript|interview|description|naming|fluency|task|test|clinic|assessment)"
    r"( \w+){0,3}",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r" ?[\t|/\u2022]| ,")
_BULLET = re.compile(r"^([-*+\u2022\u00b7\u25aa\u25e6\u2013\u2014]|o\t|\(?[a-z][.)]\s)")
_NUMBER = re.compile(r"(?<!\S)\(?\d{1,3}[.):](?!\d)")
_BARE_NUMBER = re.compile(r"^\d{1,3}\s")
_SHORT_WORDS = 4


@dataclass(frozen=True)
class Line:
    text: str
    label: str = ""
    """What stands before a colon, which may or may not be a speaker's name."""
    names_speaker: bool = False
    """The layout leaves no doubt that `label` is a speaker."""
    is_field: bool = False
    """Such as "Date: 3 March", which nobody spoke."""
    is_item: bool = False
    """It had a list's number or bullet."""


def lines_of(text: str) -> list[Line]:
    """The lines that hold speech or a speaker's label."""
    written = [_VOICE_TAG.sub(r"\1: ", line.strip()) for line in text.splitlines()]
    stamps = _stamps(written)
    lines = [
        Line("", stamps[index], names_speaker=True) if index in stamps else _line(line)
        for index, line in enumerate(written)
    ]
    lines = [line for line in _without_header(lines) if not (_is_blank(line) or line.is_field)]
    numbered = 2 * sum(bool(_BARE_NUMBER.match(line.text)) for line in lines) > max(2, len(lines))
    return [_without_marker(line, numbered) for line in lines]


def _line(written: str) -> Line:
    text = _CLOCK.sub("", written).strip()
    if _BOILERPLATE.fullmatch(text):
        return Line("")
    if _FIELD.match(text):
        return Line(text, is_field=True)
    if _ROLE.fullmatch(text):
        return Line("", text, names_speaker=True)
    found = _LABEL.match(text)
    return Line(found[2].strip(" \t*"), found[1]) if found else Line(text)


def _is_blank(line: Line) -> bool:
    return not (line.text or line.label)


def _stamps(written: list[str]) -> dict[int, str]:
    """The names on lines like "Speaker 1  0:03", with which meeting software heads each turn."""
    bare = {index: _CLOCK.sub("", line).strip(" -\t") for index, line in enumerate(written)}
    names = {
        index: found[1]
        for index, line in enumerate(written)
        if _CLOCK.search(line)
        and (found := _STAMPED_NAME.fullmatch(bare[index]))
        and not bare[index].endswith(".")
    }
    filled = [index for index, text in bare.items() if text]
    turns = [bare[after] for at, after in pairwise(filled) if at in names and after not in names]
    # "Dog 0:03" in a list of timed answers heads no turn.
    if 2 * len(turns) > len(names) and (
        any(len(turn.split()) >= _SHORT_WORDS for turn in turns)
        or any(_ROLE.fullmatch(name) or names_a_role(name) for name in names.values())
    ):
        return names
    return {}


def _without_header(lines: list[Line]) -> list[Line]:
    """Drop the opening lines that say who and when, and a title above them."""
    filled = [index for index, line in enumerate(lines) if not _is_blank(line)]
    if len(filled) > 2 and _is_title(lines[filled[0]], lines[filled[1]]):
        lines = lines[filled[1] :]
        filled = [index - filled[1] for index in filled[1:]]
    block = _opening_labels(lines, filled)
    if block and len(block) < len(filled):
        body = lines[start := filled[len(block)]]
        set_off = len(block) > 1 or start > block[-1] + 1
        if set_off and not body.label and len(body.text.split()) > _SHORT_WORDS:
            return lines[start:]
    # "Patient: John" could be an answer, so it goes only with a paragraph that is plainly a header.
    end = max((index + 1 for index in block if _is_header(lines[index])), default=0)
    paragraph_end = next((i for i in range(end, len(lines)) if _is_blank(lines[i])), len(lines))
    return lines[paragraph_end if end and paragraph_end <= block[-1] + 1 else end :]


def _opening_labels(lines: list[Line], filled: list[int]) -> list[int]:
    """Where a header may stand. It names each person once, and not twice running."""
    block: list[int] = []
    for index in takewhile(lambda index: _may_be_header(lines[index]), filled):
        label = lines[index].label
        if label and label in (lines[earlier].label for earlier in block):
            return block[:-1] if lines[index - 1].label == label else block
        block.append(index)
    return block


def _is_title(line: Line, following: Line) -> bool:
    heads = _is_header(following) or _NUMBER.match(following.text) or _BULLET.match(following.text)
    return bool(heads and not line.label and _TITLE.fullmatch(line.text))


def _is_header(line: Line) -> bool:
    return line.is_field or (names_a_role(line.label) and bool(_IDENTITY.fullmatch(line.text)))


def _may_be_header(line: Line) -> bool:
    if _is_header(line):
        return True
    if not line.label or not line.text or line.text.endswith((".", "?", "!")):
        return False
    words = line.text.split()
    may_be_speech = names_a_role(line.label) or "," in line.text
    return len(words) <= _SHORT_WORDS and not (may_be_speech and any(map(str.islower, words)))


def _without_marker(line: Line, numbered: bool) -> Line:
    text = _BULLET.sub("", line.text)
    if _NUMBER.match(text):
        text = _NUMBER.sub(",", text)
    elif numbered:
        text = _BARE_NUMBER.sub("", text)
    return replace(line, text=_SEPARATOR.sub(", ", text), is_item=text != line.text)
