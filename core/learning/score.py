"""What a model says about one recording, and how it is put to a clinician."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

INDETERMINATE_FROM, INDETERMINATE_TO = 0.3, 0.7
MMSE_COVERAGE = 0.9


class Band(StrEnum):
    CONTROL = "control"
    INDETERMINATE = "indeterminate"
    CONDITION = "condition"

    @classmethod
    def of(cls, score: float) -> Band:
        # As it is printed, so that 0.70 is never in two bands.
        score = round(score, 2)
        if score < INDETERMINATE_FROM:
            return cls.CONTROL
        return cls.CONDITION if score > INDETERMINATE_TO else cls.INDETERMINATE

    def label(self, positive: str) -> str:
        if self is Band.INDETERMINATE:
            return "Indeterminate"
        return f"Resembles the {positive if self is Band.CONDITION else 'control'} group"


@dataclass(frozen=True)
class Score:
    score: float
    """From 0 (like the control group) to 1, calibrated as if the two groups were equally large."""
    band: Band
    mmse: float | None = None
    mmse_interval: tuple[float, float] | None = None
    voice_only: bool = False
    """The model also reads words, but the recording had no transcript."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Unscored:
    reason: str


def sentence(outcome: Score | Unscored, positive: str, synthetic: bool = False) -> str:
    """The outcome in words. `positive` and `synthetic` are those of the model's card."""
    if isinstance(outcome, Unscored):
        return f"Not scored. {outcome.reason}"
    finding = {
        Band.CONTROL: "resembles the control group",
        Band.CONDITION: f"resembles the {positive} group",
        Band.INDETERMINATE: f"does not clearly resemble either the control or the {positive} group",
    }[outcome.band]
    subject = "On the voice alone, this recording" if outcome.voice_only else "This recording"
    text = f"{subject} {finding} of the training cohort (score {outcome.score:.2f})."
    if synthetic:
        text += " The model learnt from synthetic voices, so the score says nothing about health."
    return text


def mmse_sentence(score: Score) -> str:
    text = f"Predicted MMSE: {score.mmse:.0f}"
    if score.mmse_interval:
        low, high = score.mmse_interval
        text += f" ({MMSE_COVERAGE:.0%} interval {low:.0f} to {high:.0f})"
    return f"{text}."
