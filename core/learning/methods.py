"""The ways to learn from a cohort, and the ways to test what was learnt."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from core.errors import InputError

Progress = Callable[[float, str], None]
"""Told the share of the work that is done, from 0 to 1, and what is being done."""

MIN_PEOPLE_PER_GROUP = 5


class Method(StrEnum):
    CPCA_LR = "cpca-lr"
    CPCA_SVM = "cpca-svm"
    CPCA_MLP = "cpca-mlp"
    PCA_MLP = "pca-mlp"
    ENSEMBLE_HARD = "ensemble-hard"
    ENSEMBLE_SOFT = "ensemble-soft"
    ENSEMBLE_LEARNT = "ensemble-learnt"
    COMBINED = "combined"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Method.CPCA_LR: "Class-dependent PCA with logistic regression",
    Method.CPCA_SVM: "Class-dependent PCA with a support vector machine",
    Method.CPCA_MLP: "Class-dependent PCA with a neural network",
    Method.PCA_MLP: "Classical PCA with a neural network",
    Method.ENSEMBLE_HARD: "Three networks, majority vote",
    Method.ENSEMBLE_SOFT: "Three networks, averaged vote",
    Method.ENSEMBLE_LEARNT: "Three networks, learnt vote",
    Method.COMBINED: "Voice, timing and language combined",
}

ENSEMBLES = (Method.ENSEMBLE_HARD, Method.ENSEMBLE_SOFT, Method.ENSEMBLE_LEARNT)

SCENARIO_NAMES = ("S1", "S2", "S3", "S4")
"""Tay et al. give a classifier both XPC1 and XPC2, only XPC2, only XPC1, or neither."""


@dataclass(frozen=True)
class Protocol:
    """How people are divided between learning and testing. A person is never on both sides."""

    folds: int = 10
    leave_one_out: bool = False
    """One fold for each participant, in place of `folds`."""
    use_split: bool = True
    """Where the cohort marks a test split, report on it, and cross-validate only the rest."""

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, not {self.folds}.")
