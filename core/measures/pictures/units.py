"""A picture's content units, and the text in which a clinic writes them."""

import re
from dataclasses import dataclass

from core.errors import InputError

MOST_UNITS = 200
MOST_CHARACTERS = 50_000

UNITS_HELP = (
    "One unit a line: its name, a colon, then the words that count for it, with commas between, "
    'as in "Woman: woman, lady, mother". For an event, join with + the words that must come '
    'close together, and give choices with /, as in "Dog steals food: dog + steal/take/grab". '
    "Plurals and tenses are found by themselves. A line with no colon counts its own words."
)

WORD = re.compile(r"\w+(?:['\u2019]\w+)*")
_LIST_MARK = re.compile(r"^\s*(?:[-*\u2022]|\d+[.)])\s+")


@dataclass(frozen=True)
class ContentUnit:
    name: str
    phrases: tuple[str, ...]
    """Any one of them counts. In a phrase, "+" joins parts that must all be said close together,
    and "/" parts the choices for one part."""


def parts_of(phrase: str) -> list[list[list[str]]]:
    """For each part of a phrase, its choices; for each choice, its words."""
    return [[WORD.findall(choice) for choice in part.split("/")] for part in phrase.split("+")]


def parse_units(text: str) -> tuple[ContentUnit, ...]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The list has {len(text):,} characters. Shorten it to {MOST_CHARACTERS:,} or fewer."
        )
    units: dict[str, ContentUnit] = {}
    for number, line in enumerate(text.splitlines(), 1):
        line = _LIST_MARK.sub("", line).strip()
        if not line or line.startswith("#"):
            continue
        unit = _unit(line, number)
        if unit.name.casefold() in units:
            raise InputError(
                f'Line {number} names "{unit.name}" a second time. Put all its words on one line.'
            )
        units[unit.name.casefold()] = unit
    if not units:
        raise InputError('The list is empty. Write one unit a line, such as "Woman: woman, lady".')
    if len(units) > MOST_UNITS:
        raise InputError(f"The list has {len(units)} units. Shorten it to {MOST_UNITS} or fewer.")
    return tuple(units.values())


def _unit(line: str, number: int) -> ContentUnit:
    # Two columns pasted from a spreadsheet arrive with a tab between them.
    name, *rest = (side.strip() for side in re.split(r"[:\t]", line, maxsplit=1))
    if rest and ":" in rest[0]:
        raise InputError(f"Line {number} has two colons. Give each unit a line of its own.")
    listed = rest[0] if rest and rest[0] else name
    phrases = [" ".join(phrase.split()) for phrase in re.split(r"[,;\t]", listed) if phrase.strip()]
    if not WORD.search(name) or not phrases:
        raise InputError(f'Line {number} needs a name and its words, such as "Woman: woman, lady".')
    for phrase in phrases:
        if not all(choice for part in parts_of(phrase) for choice in part):
            raise InputError(
                f'Line {number}: a word is missing in "{phrase}". Each + and / needs one on '
                "both sides."
            )
    if not rest:
        name = phrases[0]
    elif name.casefold() not in map(str.casefold, phrases) and WORD.fullmatch(name):
        phrases.insert(0, name.casefold())  # "Woman: lady" surely counts "woman" too.
    return ContentUnit(name, tuple(phrases))
