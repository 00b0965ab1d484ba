"""The demo's made-up patients. Each shows something that the dashboard can do."""

from dataclasses import dataclass

from core.clinic.vocabulary import Diagnosis, Sex

DESK, HEADSET = "Desk microphone", "Headset"


@dataclass(frozen=True)
class Moment:
    months_ago: float
    severity: float
    animals: int
    letters: tuple[int, int] | None = None
    microphone: str = DESK
    reviewed: bool = True


@dataclass(frozen=True)
class Story:
    name: str
    sex: Sex
    age: int
    education_years: int | None
    visits: tuple[Moment, ...]
    diagnosis: Diagnosis | None = None


STORIES = (
    Story(
        "Ada Example",
        Sex.FEMALE,
        78,
        12,
        (
            Moment(37, 0.1, 22, (15, 14)),
            Moment(25, 0.15, 21, (14, 14)),
            Moment(13, 0.35, 17, (12, 11)),
            Moment(0.1, 0.85, 8, (6, 5)),
        ),
        Diagnosis.DEMENTIA,
    ),
    Story(
        "Ben Sample",
        Sex.MALE,
        74,
        16,
        (
            Moment(36, 0.15, 21, (14, 13)),
            Moment(24, 0.12, 23, (15, 14)),
            Moment(12, 0.16, 20, (13, 15)),
            Moment(0.5, 0.22, 22, (15, 13)),
        ),
        Diagnosis.NO_IMPAIRMENT,
    ),
    Story(
        "Cora Specimen",
        Sex.FEMALE,
        83,
        14,
        (Moment(14, 0.68, 10), Moment(8, 0.7, 9), Moment(2, 0.72, 9)),
        Diagnosis.DEMENTIA,
    ),
    Story(
        "Dev Placeholder",
        Sex.MALE,
        69,
        18,
        (Moment(20, 0.2, 24), Moment(10, 0.22, 22), Moment(1, 0.2, 23, microphone=HEADSET)),
    ),
    Story(
        "Edith Mockup",
        Sex.FEMALE,
        80,
        10,
        (Moment(29, 0.4, 15), Moment(17, 0.45, 14)),
        Diagnosis.MILD_IMPAIRMENT,
    ),
    Story(
        "Felix Stand-In",
        Sex.MALE,
        76,
        12,
        (Moment(12, 0.35, 17), Moment(6, 0.4, 16), Moment(0.2, 0.45, 15, reviewed=False)),
        Diagnosis.MILD_IMPAIRMENT,
    ),
    Story("Gloria Testcase", Sex.FEMALE, 71, None, (Moment(9, 0.25, 19), Moment(3, 0.2, 20))),
    Story(
        "Hugo Prototype",
        Sex.MALE,
        66,
        13,
        (Moment(16, 0.55, 11), Moment(10, 0.3, 17), Moment(4, 0.15, 25)),
        Diagnosis.OTHER,
    ),
)
