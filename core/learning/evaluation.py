"""The findings of an evaluation. Intervals (`_ci`) are 95%, from resampling participants."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from core.errors import InputError
from core.learning.methods import Method
from core.learning.score import Band

Interval = tuple[float, float]

CONTROL_LABELS = {
    "age_sex": "Age and sex alone",
    "silence": "The silent stretches alone",
    "shuffled": "Shuffled labels",
}


@dataclass(frozen=True)
class Confusion:
    """Counts of recordings."""

    tp: int
    tn: int
    fp: int
    fn: int


@dataclass(frozen=True)
class PredictiveValues:
    positive: float | None
    """None where nobody would be flagged; `negative` likewise where everybody would."""
    negative: float | None


@dataclass(frozen=True)
class Performance:
    """How well people that a model never saw were told apart."""

    auc: float
    auc_ci: Interval
    accuracy: float
    accuracy_ci: Interval
    precision: float
    precision_ci: Interval
    recall: float
    recall_ci: Interval
    specificity: float
    specificity_ci: Interval
    f1: float
    f1_ci: Interval
    confusion: Confusion
    roc: tuple[tuple[float, float], ...]
    """False positive rate and true positive rate."""

    def predictive_values(self, prevalence: float) -> PredictiveValues:
        """What a flag, and its absence, would mean where this share of people has the condition."""
        if not 0 < prevalence < 1:
            raise InputError(f"A prevalence lies between 0 and 1, such as 0.1; not {prevalence}.")
        hits, misses = self.recall * prevalence, (1 - self.recall) * prevalence
        cleared = self.specificity * (1 - prevalence)
        false_alarms = (1 - self.specificity) * (1 - prevalence)
        return PredictiveValues(
            hits / (hits + false_alarms) if hits + false_alarms else None,
            cleared / (cleared + misses) if cleared + misses else None,
        )


@dataclass(frozen=True)
class CalibrationBin:
    score: float
    observed: float
    """The condition group's share of the bin, with the two groups weighted equally."""
    recordings: int


@dataclass(frozen=True)
class BandCount:
    band: Band
    control: int
    condition: int


@dataclass(frozen=True)
class Subgroup:
    name: str
    participants: int
    recordings: int
    performance: Performance | None
    """None where either group has too few people in it."""


@dataclass(frozen=True)
class LearningCurve:
    """One value an epoch, averaged over folds."""

    training_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]
    training_accuracy: tuple[float, ...]
    validation_accuracy: tuple[float, ...]


@dataclass(frozen=True)
class MmseAccuracy:
    recordings: int
    rmse: float
    rmse_ci: Interval
    mae: float
    mae_ci: Interval
    baseline_rmse: float
    """The error of giving everybody the training mean."""
    coverage: float
    """The share of held-out recordings whose 90% interval held the true MMSE."""
    coverage_ci: Interval
    interval_width: float

    @property
    def beats_mean(self) -> bool:
        return self.rmse < self.baseline_rmse


@dataclass(frozen=True)
class Verdict:
    """Whether a model has learnt more than chance and the cohort's make-up would give."""

    sentence: str
    beats_chance: bool
    chance_auc: float
    """The AUC that luck alone can reach with this many people."""
    adds_to_controls: bool | None
    """None where it can't be told, as the cohort doesn't give its people's ages."""
    auc_gain: float | None
    """What the model adds to the AUC of age, sex and silence together."""
    auc_gain_ci: Interval | None

    @property
    def passes(self) -> bool:
        return self.beats_chance and self.adds_to_controls is True


@dataclass(frozen=True)
class MethodResult(Performance):
    verdict: Verdict
    shuffled: Performance
    """The same method, pooled over several shuffles of the labels between people."""
    members: dict[str, Performance]
    """Each member alone, by its plain name."""
    brier: float
    calibration: tuple[CalibrationBin, ...]
    bands: tuple[BandCount, ...]
    subgroups: tuple[Subgroup, ...]
    learning_curves: dict[str, LearningCurve]
    """For each member that is a network, by its plain name."""
    mmse: MmseAccuracy | None
    cross_validated: Performance | None
    """Within the training split, where the other figures are those of a test split."""


@dataclass(frozen=True)
class PaperTable:
    """A table of one of the two papers, filled in for this cohort."""

    paper: str
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str


@dataclass(frozen=True)
class Evaluation:
    participants: int
    recordings: int
    control_participants: int
    condition_participants: int
    positive: str
    protocol: str
    """In words, such as "10-fold cross-validation by participant"."""
    seed: int
    methods: dict[Method, MethodResult]
    controls: dict[str, Performance]
    """Keyed as `CONTROL_LABELS`. `shuffled` is that of the first method."""
    not_run: dict[str, str]
    """Each method, member or control that the cohort could not feed, with the reason."""
    paper_tables: tuple[PaperTable, ...]
    scenario: str = "S1"

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = TypeAdapter(Evaluation).dump_python(self, mode="json")
        return document
