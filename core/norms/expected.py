"""A score against what is expected for the patient's age, sex and education."""

import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from statistics import NormalDist

from core.tables.cells import folded
from core.tasks import Task

SOURCE = (
    "Regression norms of the National Alzheimer's Coordinating Center, Uniform Data Set version 3."
)
LIMITS = (
    "The norms come from older, well-educated, English-speaking volunteers in the United States, "
    "and may not fit people of another background or with little schooling."
)

AGES = (50, 95)
EDUCATION_YEARS = (0, 30)
BELOW_Z = -1.5
FULL_MINUTE_S = 55.0
"""A count from a shorter recording is only a lower bound."""

_ENGLISH = re.compile(r"eng?([-_]\w\w)?|((?!no[nt]?\b)\w+ )?english( \(.*\))?")


class NormedTest(StrEnum):
    ANIMALS = "animals"
    LETTER_F = "letter-f"
    LETTER_L = "letter-l"
    LETTERS = "letters"
    MOCA = "moca"

    @property
    def label(self) -> str:
        return _NORMS[self].label

    @property
    def sd(self) -> float:
        """The spread among people of one age, sex and education."""
        return _NORMS[self].rmse


TEST_OF_TASK = {
    Task.ANIMALS: NormedTest.ANIMALS,
    Task.LETTER_F: NormedTest.LETTER_F,
    Task.LETTER_L: NormedTest.LETTER_L,
}


@dataclass(frozen=True)
class _Regression:
    label: str
    intercept: float
    female: float
    age: float
    education: float
    rmse: float


_NORMS = {
    NormedTest.ANIMALS: _Regression("Animal naming", 22.600, 0.345, -0.148, 0.567, 5.239911),
    NormedTest.LETTER_F: _Regression("Words with F", 11.666, 0.535, -0.052, 0.417, 4.529061),
    NormedTest.LETTER_L: _Regression("Words with L", 10.247, 0.627, -0.051, 0.447, 4.255744),
    NormedTest.LETTERS: _Regression("Words with F and L", 21.226, 1.122, -0.095, 0.861, 8.170303),
    NormedTest.MOCA: _Regression("MoCA total", 26.187, 0.351, -0.077, 0.332, 2.485558),
}


@dataclass(frozen=True)
class Demographics:
    age_years: float | None
    """On the day of the visit."""
    sex: str | None
    education_years: float | None
    language: str = "English"


@dataclass(frozen=True)
class NormedScore:
    test: NormedTest
    score: float
    expected: float
    at_least: bool = False
    """The recording was cut short, so the full minute might have given more."""

    @property
    def z(self) -> float:
        return (self.score - self.expected) / self.test.sd

    @property
    def percentile(self) -> float:
        return 100 * NormalDist().cdf(self.z)

    @property
    def cutoff(self) -> float:
        """The score at and under which a result is below the expected range."""
        return self.expected + BELOW_Z * self.test.sd

    @property
    def below(self) -> bool:
        return self.z <= BELOW_Z

    @property
    def place(self) -> str:
        return "below" if self.below else "above" if self.z >= -BELOW_Z else "within"

    @property
    def sentence(self) -> str:
        short = " The recording was shorter than the minute." if self.at_least else ""
        return (
            f"{self.test.label}: {self.score:g}, {self.place} the range expected for age and "
            f"education (z = {self.z:.2f}, {_percentile_in_words(self.percentile)}).{short}"
        )


@dataclass(frozen=True)
class NoNorm:
    test: NormedTest
    score: float
    reason: str

    @property
    def sentence(self) -> str:
        return f"{self.test.label}: {self.score:g}, not compared with norms: {self.reason}."


def against_norms(
    test: NormedTest, score: float, who: Demographics, recorded_s: float | None = None
) -> NormedScore | NoNorm:
    """`recorded_s` is a fluency task's `fluency_time_s`; for F + L, the shorter of the two."""
    age, sex, education = who.age_years, (who.sex or "").casefold(), who.education_years
    if not is_english(who.language):
        return NoNorm(test, score, "the norms are for people tested in English")
    if age is None or not sex or education is None:
        given = {"age": age, "sex": sex or None, "years of education": education}
        missing = " and ".join(name for name, value in given.items() if value is None)
        return NoNorm(test, score, f"the norms need the patient's {missing}")
    if sex not in ("female", "male"):
        return NoNorm(test, score, "the norms are given for female and male only")
    if not AGES[0] <= age < AGES[1] + 1:
        return NoNorm(test, score, f"the norms cover ages {AGES[0]} to {AGES[1]}, not {age:g}")
    if not EDUCATION_YEARS[0] <= education <= EDUCATION_YEARS[1]:
        return NoNorm(test, score, f"{education:g} years of education is outside the norms")
    norm = _NORMS[test]
    expected = norm.intercept + norm.female * (sex == "female")
    expected += norm.age * age + norm.education * education
    normed = NormedScore(test, score, expected, is_cut_short(recorded_s))
    if normed.at_least and normed.below:
        reason = f"the norms are for a full minute, and only {recorded_s:.0f} s were recorded"
        return NoNorm(test, score, reason)
    return normed


def is_cut_short(recorded_s: float | None) -> bool:
    return recorded_s is not None and recorded_s < FULL_MINUTE_S


def age_on(born: date, day: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def is_english(language: str) -> bool:
    """As in "English (UK)", "US English" or "en-GB"; but not "Non-English"."""
    return bool(_ENGLISH.fullmatch(folded(language).rstrip(".")))


def _percentile_in_words(percentile: float) -> str:
    if percentile < 1:
        return "under the 1st percentile"
    if percentile > 99:
        return "over the 99th percentile"
    rank = round(percentile)
    ending = "th" if 10 < rank < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank}{ending} percentile"
