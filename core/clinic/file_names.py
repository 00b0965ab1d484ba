"""What a file's name suggests about a recording, for the clinician to confirm."""

import re
from datetime import date

from core.tasks import Task

# Year first only: no other order can be read without guessing between day and month.
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)(?!\d)")
_TASKS = {
    r"animals?": Task.ANIMALS,
    r"letter f|f words": Task.LETTER_F,
    r"letter l|l words": Task.LETTER_L,
    r"vowel": Task.VOWEL,
}


def day_in_name(name: str) -> date | None:
    if match := _DATE.search(name):
        try:
            day = date(int(match[1]), int(match[3]), int(match[4]))
        except ValueError:
            return None
        return day if day <= date.today() else None
    return None


def task_in_name(name: str) -> Task:
    words = re.sub(r"[^a-z]+", " ", name.lower())
    named = (task for pattern, task in _TASKS.items() if re.search(rf"\b({pattern})\b", words))
    return next(named, Task.PICTURE)
