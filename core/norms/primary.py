"""The five measures on which change is flagged. Flagging every measure would alarm about half
of all healthy people."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import sqrt

from core.norms.expected import NormedTest, is_cut_short
from core.tasks import Task

ANIMALS_RELIABILITY = 0.53
LETTERS_RELIABILITY = 0.6

Values = Mapping[Task, Mapping[str, float]]
"""One visit's measures, by task."""


class Primary(StrEnum):
    ANIMALS = "animals"
    LETTERS = "letters"
    SPEECH_RATE = "speech-rate"
    PAUSE_SHARE = "pause-share"
    MODEL_SCORE = "model-score"

    @property
    def traits(self) -> Traits:
        return _TRAITS[self]

    @property
    def label(self) -> str:
        return self.traits.label

    @property
    def unit(self) -> str:
        return self.traits.unit

    @property
    def measure_key(self) -> str | None:
        return self.traits.measure_key

    def rounded(self, value: float) -> str:
        return f"{value:.{self.traits.decimals}f}"


@dataclass(frozen=True)
class Traits:
    label: str
    unit: str
    measure_key: str | None
    tasks: tuple[Task, ...]
    """Its value is the sum of the measure over these."""
    affected_by: tuple[str, ...]
    """The fields of an observation that must agree for two visits to be compared."""
    higher_is_worse: bool = False
    published_sem: float | None = None
    least_sd: float = 0.0
    """A few visits that happen to agree closely must not make a trifle count as change."""
    decimals: int = 0
    highest: float = float("inf")


_TRAITS = {
    Primary.ANIMALS: Traits(
        NormedTest.ANIMALS.label,
        "words",
        "fluency_correct",
        (Task.ANIMALS,),
        ("analysis_version",),
        published_sem=NormedTest.ANIMALS.sd * sqrt(1 - ANIMALS_RELIABILITY),
    ),
    Primary.LETTERS: Traits(
        NormedTest.LETTERS.label,
        "words",
        "fluency_correct",
        (Task.LETTER_F, Task.LETTER_L),
        ("analysis_version",),
        published_sem=NormedTest.LETTERS.sd * sqrt(1 - LETTERS_RELIABILITY),
    ),
    Primary.SPEECH_RATE: Traits(
        "Speech rate",
        "words/min",
        "words_per_min",
        (Task.PICTURE,),
        ("picture", "analysis_version"),
        least_sd=2.0,
    ),
    Primary.PAUSE_SHARE: Traits(
        "Share of time in pauses",
        "%",
        "pause_share_pct",
        (Task.PICTURE,),
        ("microphone", "picture", "analysis_version"),
        higher_is_worse=True,
        least_sd=1.0,
        highest=100.0,
    ),
    Primary.MODEL_SCORE: Traits(
        "Model score",
        "",
        None,
        (),
        ("microphone", "picture", "analysis_version"),
        higher_is_worse=True,
        least_sd=0.02,
        decimals=2,
        highest=1.0,
    ),
}


def primary_values(by_task: Values, model_score: float | None = None) -> dict[Primary, float]:
    """The primary measures that one visit has. F + L needs both letters."""
    values = {} if model_score is None else {Primary.MODEL_SCORE: model_score}
    for primary in Primary:
        key, tasks = primary.measure_key, primary.traits.tasks
        if key and all(key in by_task.get(task, {}) for task in tasks):
            values[primary] = sum(by_task[task][key] for task in tasks)
    return {primary: values[primary] for primary in Primary if primary in values}


def was_cut_short(primary: Primary, by_task: Values) -> bool:
    times_s = (by_task.get(task, {}).get("fluency_time_s") for task in primary.traits.tasks)
    return any(map(is_cut_short, times_s))
