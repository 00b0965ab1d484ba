"""Transcript files, in and out."""

import re
from pathlib import Path

import ftfy

from core.errors import InputError
from core.speech.chat import parse_chat
from core.speech.chat_writing import to_chat
from core.speech.plain_text import parse_plain_text
from core.speech.textgrid import parse_textgrid, to_textgrid
from core.speech.transcript import Transcript

__all__ = ["TRANSCRIPT_SUFFIXES", "read_transcript", "to_chat", "to_textgrid"]

_PARSERS = {".cha": parse_chat, ".textgrid": parse_textgrid, ".txt": parse_plain_text}
TRANSCRIPT_SUFFIXES = frozenset(_PARSERS)
MAX_MEGABYTES = 10
_NOT_TEXT = "This is not a text file. Save the transcript as UTF-8 text."


def read_transcript(path: Path) -> Transcript:
    suffix = path.suffix.lower()
    if suffix not in TRANSCRIPT_SUFFIXES:
        raise InputError("A transcript must be a .cha, .TextGrid or .txt file.")
    text = _text_of(path)
    # Editors add ".txt" to whatever they save.
    if re.search(r"^@Begin\b", text, re.MULTILINE):
        return parse_chat(text)
    if text.startswith('File type = "ooTextFile'):
        return parse_textgrid(text)
    return _PARSERS[suffix](text)


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise InputError(f"The file is over {MAX_MEGABYTES} MB, too large for a transcript.")
        text, _ = ftfy.guess_bytes(path.read_bytes())
    except OSError as error:
        raise InputError(f"The transcript can't be opened: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(_NOT_TEXT) from error
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    return "\n".join(text.removeprefix("\ufeff").splitlines())
