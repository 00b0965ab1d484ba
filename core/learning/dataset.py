"""A labelled cohort as the numbers that models learn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.errors import InputError
from core.learning.arrays import Floats, Ints, Mask
from core.learning.methods import MIN_PEOPLE_PER_GROUP
from core.measures.catalogue import Group, keys_of
from core.measures.input_names import DISFLUENCY_PREFIX
from core.speech.transcript import TranscriptSource
from core.tasks import Task

MIN_TEST_PEOPLE_PER_GROUP = 2
LEAST_COVERAGE = 0.8
"""The share of a group's recordings that must give a confound, or it could hide among the rest."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row of `table` for each recording.

    Required columns: `participant`, and `label` (0 for control, 1 for the `positive` group).
    Optional: `age`, `sex` (female or male), `mmse`, `split` (train or test). Inputs are named as in
    the catalogue and in `core.measures.input_names`, with NaN where a value was withheld.
    """

    table: pd.DataFrame
    task: Task = Task.PICTURE
    positive: str = "dementia"
    transcript_source: TranscriptSource | None = None
    """Taken to be automatic where none is given and the table has measures of words."""
    name: str = "cohort"
    synthetic: bool = False
    analysis_version: str | None = None
    age_matched: bool = False
    """The groups were chosen to be alike in age, so a model can't have learnt it."""

    def __post_init__(self) -> None:
        for column in ("participant", "label"):
            if column not in self.table:
                raise InputError(f"The cohort has no '{column}' column. Add one.")
        self._refuse(self.table["participant"].isna().to_numpy(), "has no participant")
        self._refuse(~self.table["label"].isin([0, 1]).to_numpy(), "has a label other than 0 or 1")
        mmse = self.numbers(["mmse"])[:, 0]
        self._refuse((mmse < 0) | (mmse > 30), "has an MMSE outside 0 to 30")
        self.require_people(np.ones(len(self.table), bool), MIN_PEOPLE_PER_GROUP, "The cohort")
        words = [*keys_of(Group.LANGUAGE), *keys_of(Group.TASK_SCORE)]
        if self.transcript_source is None and self.filled(words + self.named(DISFLUENCY_PREFIX)):
            object.__setattr__(self, "transcript_source", TranscriptSource.AUTOMATIC)

    @cached_property
    def labels(self) -> Ints:
        return self.table["label"].to_numpy(np.int64)

    @cached_property
    def people(self) -> Ints:
        """A number for each row's participant. Identifiers go no further than this."""
        return pd.factorize(self.table["participant"].astype(str), sort=True)[0].astype(np.int64)

    @cached_property
    def in_test(self) -> Mask:
        return self.table.reindex(columns=["split"])["split"].isin(["test"]).to_numpy()

    def numbers(self, columns: list[str] | tuple[str, ...]) -> Floats:
        """The columns as a matrix, with NaN for whatever is absent. Sex is 1 for female."""
        chosen = self.table.reindex(columns=columns)
        if "sex" in columns:
            chosen["sex"] = chosen["sex"].astype(object).map({"female": 1.0, "male": 0.0})
        try:
            values = chosen.to_numpy(np.float64, na_value=np.nan)
        except ValueError as error:
            raise InputError(f"The cohort has text where a number belongs: {error}.") from error
        return np.where(np.isfinite(values), values, np.nan)

    def named(self, prefix: str) -> list[str]:
        return sorted(str(column) for column in self.table if str(column).startswith(prefix))

    def filled(self, columns: list[str] | tuple[str, ...]) -> list[str]:
        """Those of the columns that have a value in enough rows to learn from."""
        counts = np.isfinite(self.numbers(columns)).sum(axis=0)
        return [c for c, n in zip(columns, counts, strict=True) if n >= MIN_PEOPLE_PER_GROUP]

    def covers(self, columns: list[str], use_split: bool) -> bool:
        """Whether enough recordings of each group and split give a confound to rule it out."""
        known = np.isfinite(self.numbers(columns)).sum(axis=1) > 0
        part = 2 * (self.in_test & use_split) + self.labels
        return all(known[part == each].mean() >= LEAST_COVERAGE for each in np.unique(part))

    def count_people(self, rows: Mask, label: int) -> int:
        return len(np.unique(self.people[rows & (self.labels == label)]))

    def require_people(self, rows: Mask, least: int, subject: str) -> None:
        for label, group in enumerate(("control", self.positive)):
            count = self.count_people(rows, label)
            if count == 0:
                raise InputError(
                    f"{subject} has no {group} group. A model learns to tell two groups apart: "
                    f"add at least {least} people labelled {group}."
                )
            if count < least:
                raise InputError(
                    f"{subject} has too few people in the {group} group: {count}, where at least "
                    f"{least} are needed. Add more people."
                )

    def require_usable_split(self) -> None:
        in_both = np.intersect1d(self.people[self.in_test], self.people[~self.in_test])
        self._refuse(
            np.isin(self.people, in_both), "is of a participant in both the train and test split"
        )
        self.require_people(~self.in_test, MIN_PEOPLE_PER_GROUP, "The train split")
        self.require_people(self.in_test, MIN_TEST_PEOPLE_PER_GROUP, "The test split")

    def _refuse(self, rows: Mask, fault: str) -> None:
        if rows.any():
            raise InputError(f"Recording {rows.argmax() + 1} of the cohort {fault}. Correct it.")
