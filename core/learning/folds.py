"""Which rows each fit learns from, and which it is tested on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.learning.arrays import Ints
from core.learning.dataset import Dataset
from core.learning.methods import Protocol
from core.learning.people import held_out_masks, shuffled_labels

INNER_FOLDS = 4
MOST_SHUFFLES = 5


@dataclass(frozen=True, eq=False)
class Fold:
    """`labels` and `people` cover the whole cohort; `train` and `test` are row numbers."""

    labels: Ints
    people: Ints
    train: Ints
    test: Ints
    seed: int

    def divided(self, count: int) -> list[Fold]:
        """Folds of the training rows."""
        rows = self.train
        masks = held_out_masks(self.labels[rows], self.people[rows], count, self.seed)
        return [Fold(self.labels, self.people, rows[~m], rows[m], self.seed) for m in masks]

    @cached_property
    def inner(self) -> list[Fold]:
        return self.divided(INNER_FOLDS)


@dataclass(frozen=True, eq=False)
class Plan:
    whole: Fold
    """Learns from all but the test split, and is tested on that, if there is one."""
    cross_validation: list[Fold]
    description: str

    @property
    def has_test_split(self) -> bool:
        return len(self.whole.test) > 0

    @property
    def reported(self) -> list[Fold]:
        """The folds whose test rows give the headline figures."""
        return [self.whole] if self.has_test_split else self.cross_validation

    @property
    def reported_rows(self) -> Ints:
        return self.whole.test if self.has_test_split else self.whole.train

    @property
    def tested(self) -> list[Fold]:
        """Folds that between them test every row once."""
        return self.cross_validation + [self.whole] * self.has_test_split


def plan(dataset: Dataset, protocol: Protocol, seed: int) -> Plan:
    in_test = dataset.in_test & protocol.use_split
    train, test = np.flatnonzero(~in_test), np.flatnonzero(in_test)
    if len(test):
        dataset.require_usable_split()
    labels, people = dataset.labels, dataset.people
    whole = Fold(labels, people, train, test, seed)
    folds = whole.divided(len(train) if protocol.leave_one_out else protocol.folds)
    description = f"{len(folds)}-fold cross-validation by participant"
    if protocol.leave_one_out:
        description = "leave-one-participant-out cross-validation"
    if len(test):
        description = (
            f"held-out test split of {len(np.unique(people[test]))} participants, "
            f"with {description} of the rest"
        )
    return Plan(whole, folds, description)


def shuffles(true: Plan) -> list[list[Fold]]:
    """Two folds for each of several shuffles of the labels, at no more cost than the true run.

    A single shuffle of a small cohort can reach an AUC of 0.65 by luck.
    """
    rows, people, seed = true.whole.train, true.whole.people, true.whole.seed
    found = []
    for turn in range(min(MOST_SHUFFLES, len(true.cross_validation) // 2)):
        labels = true.whole.labels.copy()
        labels[rows] = shuffled_labels(labels[rows], people[rows], seed + turn)
        found.append(Fold(labels, people, rows, rows[:0], seed).divided(2))
    return found
