"""What a file's name suggests about a recording, for the clinician to confirm."""

import re
from contextlib import suppress
from datetime import date

from core.tables.cells import parse_date
from core.tasks import Task

_YEAR = r"(?:19|20)\d\d"
_DATES = (
    rf"{_YEAR}([-. ]?)\d\d\1\d\d",
    rf"\d\d?[-. ]\d\d?[-. ]{_YEAR}",
    rf"\d\d?(?:st|nd|rd|th)?[-. ]?[a-z]{{3,9}}[-. ]?{_YEAR}",
    rf"[a-z]{{3,9}}[-. ]\d\d?,?[-. ]{_YEAR}",
)
_TASKS = {
    r"animals?|(semantic|category) ?fluency": Task.ANIMALS,
    r"(letter|fluency) ?f|f ?(words|fluency)|words with f": Task.LETTER_F,
    r"(letter|fluency) ?l|l ?(words|fluency)|words with l": Task.LETTER_L,
    r"vowel|a+ah+|phonation": Task.VOWEL,
}


def day_in_name(name: str) -> date | None:
    """None where the day and the month could be either way round."""
    for pattern in _DATES:
        if match := re.search(rf"(?<!\d){pattern}(?!\d)", name.lower().replace("_", " ")):
            with suppress(ValueError):
                day = parse_date(match[0])
                return day if day <= date.today() else None
    return None


def task_in_name(name: str) -> Task:
    words = re.sub(r"[^a-z]+", " ", name.lower())
    named = (task for pattern, task in _TASKS.items() if re.search(rf"\b({pattern})\b", words))
    return next(named, Task.PICTURE)
