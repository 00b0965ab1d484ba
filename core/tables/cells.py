"""What one cell's text means. A parser raises ValueError with words that follow the value."""

import math
import re
import unicodedata
from collections.abc import Set
from datetime import date
from enum import StrEnum
from typing import Literal

Cell = str | float | date
"""Only a workbook has cells that are not text. An empty cell is ""."""
Sex = Literal["female", "male"]


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class OrderUnknownError(ValueError):
    pass


_MISSING = frozenset(
    {"", "-", "--", "\u2013", "\u2014", ".", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan"}
    | {"null", "none", "missing", "unknown", "not known", "not recorded"}
)
_SEXES: dict[str, Sex | None] = {
    **dict.fromkeys(("f", "female", "w", "woman"), "female"),
    **dict.fromkeys(("m", "male", "man"), "male"),
    **dict.fromkeys(("u", "x", "o", "other", "diverse", "non-binary", "nonbinary"), None),
}
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_PLAIN = re.compile(r"[+-]?(?:\d+(?P<mark>[.,])?\d*|(?P<lead>[.,])\d+)(?:e[+-]?\d+)?")
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<group>[., '\u2019])\d{3}(?:(?P=group)\d{3})*"
    r"(?:(?!(?P=group))(?P<mark>[.,])\d+)?"
)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_OTHER_MARK = {".": ",", ",": "."}

_TIME = re.compile(r"[ t,]+\d{1,2}:\d{2}(?::\d{2}(?:\.\d+)?)? ?(?:[ap]m|z|[+-]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4})\.?")
_SHORT_YEAR = re.compile(r"((?:\d\d?|[a-z]+)[-/. ]+(?:\d\d?|[a-z]+)[-/., ]+)(\d\d)")
_DATE_ADVICE = "Write it as year-month-day with the whole year, such as 1948-03-27"


def folded(text: str) -> str:
    """The form in which typed keywords are compared."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2212", "-").strip()


def column_key(heading: str) -> str:
    """Both "Jitter local (%)" and "jitter_local_pct" give the latter."""
    spelt_out = folded(heading).replace("%", " pct ").replace("\u03bc", "u")
    return re.sub(r"[\W_]+", "_", spelt_out).strip("_")


def heading_key(heading: str) -> str:
    """The same for "D.O.B." and "DOB", and for "PatientID" and "Patient ID"."""
    return column_key(heading).replace("_", "")


def is_missing(text: str) -> bool:
    return folded(text) in _MISSING


def parse_sex(text: str) -> Sex | None:
    try:
        return _SEXES[folded(text).rstrip(".")]
    except KeyError:
        problem = "is not a sex that can be read safely"
        if _PLAIN.fullmatch(text):
            problem = "is a code, and studies differ in which number is which sex"
        raise ValueError(f"{problem}. Write female or male") from None


def decimal_mark_shown_by(text: str) -> str | None:
    """The decimal mark of whoever wrote `text`, if it is a number that leaves no doubt."""
    text = folded(text).removesuffix("%").rstrip()
    if _EITHER_WAY.fullmatch(text):
        return None
    if plain := _PLAIN.fullmatch(text):
        return plain["mark"] or plain["lead"]
    if grouped := _GROUPED.fullmatch(text):
        return grouped["mark"] or _OTHER_MARK.get(grouped["group"])
    return None


def could_be_thousands(text: str) -> bool:
    return bool(_EITHER_WAY.fullmatch(folded(text)))


def parse_number(text: str, decimal_marks: Set[str] = frozenset()) -> float:
    """`decimal_marks` are those that the numbers around it show; they decide about 1,234."""
    text = folded(text)
    if either := _EITHER_WAY.fullmatch(text):
        if either["mark"] not in (decimal_marks or {"."}):
            whole, rest = text.split(either["mark"])
            raise ValueError(
                f"could be {whole}{rest} or a little over {whole}. Write the numbers with one "
                "kind of decimal mark and no mark between thousands, or save the table as xlsx"
            )
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped["group"], "")
    value = float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else math.nan
    if not math.isfinite(value):
        raise ValueError("is not a number. Write the number alone, or leave the cell empty")
    return value


def date_order_shown_by(text: str) -> DateOrder | None:
    if match := _YEAR_LAST.fullmatch(_TIME.sub("", folded(text))):
        first, second = int(match[1]), int(match[2])
        if second <= 12 < first <= 31:
            return DateOrder.DAY_FIRST
        if first <= 12 < second <= 31:
            return DateOrder.MONTH_FIRST
    return None


def short_year(text: str) -> int | None:
    """The last two digits of a date such as 27-Mar-48."""
    match = _SHORT_YEAR.fullmatch(_TIME.sub("", folded(text)))
    return int(match[2]) if match else None


def with_century(text: str, latest_year: int) -> str:
    """With a two-digit year as the one in the hundred years up to `latest_year`."""
    match = _SHORT_YEAR.fullmatch(_TIME.sub("", folded(text)))
    return f"{match[1]}{latest_year - (latest_year - int(match[2])) % 100}" if match else text


def parse_date(text: str, order: DateOrder | None = None) -> date:
    """Neither the order of day and month nor a century is ever guessed."""
    year, month, day = _date_parts(_TIME.sub("", folded(text)), order)
    try:
        return date(year, month, day)
    except ValueError:
        read_as = f" when read {order.replace('-', ' ')}" if order else ""
        raise ValueError(f"is not a day in the calendar{read_as}. {_DATE_ADVICE}") from None


def _date_parts(text: str, order: DateOrder | None) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in match.groups() if part)
        return year, month, day
    if match := _YEAR_LAST.fullmatch(text):
        day, month, year = map(int, match.groups())
        if order is None and day != month and max(day, month) <= 12:
            raise OrderUnknownError(
                "could have the day or the month first, and the column doesn't show which. "
                "Say which comes first, or write the dates as year-month-day"
            )
        swap = order is DateOrder.MONTH_FIRST or (order is None and month > 12)
        return (year, day, month) if swap else (year, month, day)
    words = re.findall(r"[a-z]{3,}", text)
    months = [n for n, name in enumerate(_MONTHS, 1) if words and name.startswith(words[-1])]
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if months and len(numbers) == 2 and len(numbers[0]) <= 2 and len(numbers[1]) == 4:
        return int(numbers[1]), months[0], int(numbers[0])
    raise ValueError(f"is not a whole date. {_DATE_ADVICE}")
