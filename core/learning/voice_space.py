"""Where the training cohort's voices lie: for the plots, and to refuse a voice unlike any."""

from dataclasses import dataclass

import numpy as np

from core.learning.arrays import Floats, Mask, Tensor
from core.learning.explanation import GroupAxes, OutOfRange, Placement, VoicePlot
from core.learning.steps import Subspaces


@dataclass(frozen=True, eq=False)
class VoiceSpace:
    columns: tuple[str, ...]
    low: Tensor
    """Class x measure: the least that is accepted. `high` likewise."""
    high: Tensor
    projected: tuple[int, ...]
    subspaces: Subspaces
    control_points: Tensor
    """Row x (XPC1, XPC2, error for each class), sorted, so that no order links them to people."""
    condition_points: Tensor

    def refuses(self, X: Floats) -> Mask:
        """Rows that are out of range of both classes."""
        return np.asarray(np.all(self._outside(X).any(axis=2), axis=1))

    def out_of_range(self, row: Floats) -> tuple[OutOfRange, ...]:
        """What keeps the row out of the class that it is nearer to; nothing, if it is in one."""
        outside = self._outside(row[np.newaxis])[0]
        nearer = outside.sum(axis=1).argmin()
        return tuple(
            OutOfRange(
                self.columns[i], *(float(v[i]) for v in (row, self.low[nearer], self.high[nearer]))
            )
            for i in np.flatnonzero(outside[nearer])
        )

    def plot(self, row: Floats) -> VoicePlot:
        perturbation = row[np.newaxis, self.projected]
        placement = None
        if np.isfinite(perturbation).any():
            placement = Placement(*place(self.subspaces, perturbation)[0].tolist())
        control, condition = (
            self._axes(0, self.control_points),
            self._axes(1, self.condition_points),
        )
        return VoicePlot(placement, control, condition, self.out_of_range(row))

    def _outside(self, X: Floats) -> Mask:
        """Row x class x measure. A withheld measure is outside nothing."""
        return (X[:, np.newaxis] < self.low) | (X[:, np.newaxis] > self.high)

    def _axes(self, label: int, points: Floats) -> GroupAxes:
        loadings = zip(self.projected, self.subspaces.axes[label].tolist(), strict=True)
        return GroupAxes(
            {self.columns[index]: (first, second) for index, (first, second) in loadings},
            tuple(self.subspaces.explained_variance[label].tolist()),
            tuple(Placement(*point) for point in points.tolist()),
        )


def place(subspaces: Subspaces, perturbation: Floats) -> Floats:
    """Row x the fields of a `Placement`."""
    return np.hstack([subspaces(perturbation), subspaces.errors(perturbation)])
