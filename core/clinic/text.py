"""Checks on the text that users type."""

from core.errors import InputError

LONGEST_LINE = 200
LONGEST_NOTE = 10_000


def one_line(text: str, name: str, *, required: bool = True) -> str:
    line = " ".join(paragraphs(text, name, LONGEST_LINE).split())
    if required and not line:
        raise InputError(f"The {name} is missing. Fill it in.")
    return line


def paragraphs(text: str, name: str, longest: int = LONGEST_NOTE) -> str:
    if len(text) > longest:
        raise InputError(f"The {name} is longer than {longest:,} characters. Shorten it.")
    # PostgreSQL and spreadsheets refuse control characters, which only a bad paste brings.
    return "".join(c for c in text if c >= " " or c in "\n\t").strip()
