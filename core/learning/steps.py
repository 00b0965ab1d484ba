"""Fitted steps: arrays, and the arithmetic that applies them. A bundle is made of these.

The scikit-learn estimators of this package keep what they learn as one of them, in `step_`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.learning.arrays import Floats, Tensor
from core.learning.network import SPEAKER_STATES, Operations, forward


@dataclass(frozen=True, eq=False)
class Scaling:
    """Z-scores, in which a withheld value sits at the centre."""

    centre: Tensor
    scale: Tensor
    limit: float | None = None
    flag_withheld: bool = False
    kind: Literal["scaling"] = "scaling"

    def __call__(self, X: Floats) -> Floats:
        withheld = np.isnan(X)
        z = np.where(withheld, 0.0, (X - self.centre) / self.scale)
        if self.limit is not None:
            z = z.clip(-self.limit, self.limit)
        # An even yes-or-no split spans two standard deviations.
        return np.hstack([z, 2.0 * withheld]) if self.flag_withheld else z


@dataclass(frozen=True, eq=False)
class Subspaces:
    """A centre and axes for each class, on one shared scale. Classical PCA has a single class."""

    scaling: Scaling
    centres: Tensor
    """Class x feature."""
    axes: Tensor
    """Class x feature x component."""
    explained_variance: Tensor
    kind: Literal["subspaces"] = "subspaces"

    def __call__(self, X: Floats) -> Floats:
        """Each row's coordinates on the axes of the class that reconstructs it best."""
        offsets = self._offsets(X)
        coordinates = offsets @ self.axes
        if len(self.centres) == 1:
            return np.asarray(coordinates[0])
        return np.asarray(coordinates[self.errors(X).argmin(axis=1), np.arange(len(X))])

    def errors(self, X: Floats) -> Floats:
        """Row x class: the distance from a row to its reconstruction."""
        offsets = self._offsets(X)
        residuals = offsets - offsets @ self.axes @ self.axes.transpose(0, 2, 1)
        # Rounded, so that rounding noise never routes a row that both classes fit exactly.
        return np.asarray(np.linalg.norm(residuals, axis=2).T.round(10))

    def _offsets(self, X: Floats) -> Floats:
        return self.scaling(X) - self.centres[:, np.newaxis]


@dataclass(frozen=True, eq=False)
class VoiceInputs:
    """The voice measures with XPC1 and XPC2 appended, then those that a scenario keeps."""

    subspaces: Subspaces
    projected: tuple[int, ...]
    kept: tuple[int, ...]
    kind: Literal["voice"] = "voice"

    def __call__(self, X: Floats) -> Floats:
        return np.hstack([X, self.subspaces(X[:, self.projected])])[:, self.kept]


@dataclass(frozen=True, eq=False)
class TurnSequence:
    """One-hot speakers, last turn first, so that padding can't wash the turns out of an LSTM."""

    kind: Literal["turns"] = "turns"

    def __call__(self, X: Floats) -> Floats:
        states = np.nan_to_num(X[:, ::-1, np.newaxis]).round() == np.arange(SPEAKER_STATES)
        return np.asarray(states.reshape(len(X), X.shape[1] * SPEAKER_STATES), np.float64)


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Tensor
    intercept: float
    kind: Literal["linear"] = "linear"

    def __call__(self, X: Floats) -> Floats:
        logits: Floats = X @ self.weights + self.intercept
        return logits


@dataclass(frozen=True, eq=False)
class KernelSum:
    """The decision function of a support vector machine with a radial kernel."""

    vectors: Tensor
    weights: Tensor
    intercept: float
    gamma: float
    kind: Literal["kernel"] = "kernel"

    def __call__(self, X: Floats) -> Floats:
        kernel = np.exp(-self.gamma * squared_distances(X, self.vectors))
        margins: Floats = kernel @ self.weights + self.intercept
        return margins


@dataclass(frozen=True, eq=False)
class Network:
    weights: dict[str, Tensor]
    kind: Literal["network"] = "network"

    def __call__(self, X: Floats) -> Floats:
        return np.asarray(forward(self.weights, X, Operations()))

    def body(self) -> Network:
        """The same layers without the output: what transfer learning freezes."""
        return Network({k: v for k, v in self.weights.items() if not k.startswith("output")})


Step = Annotated[
    Scaling | Subspaces | VoiceInputs | TurnSequence | Linear | KernelSum | Network,
    Field(discriminator="kind"),
]


def apply(steps: Sequence[Step], X: Floats) -> Floats:
    for step in steps:
        X = step(X)
    return X


def squared_distances(A: Floats, B: Floats) -> Floats:
    return np.asarray((A**2).sum(axis=1)[:, np.newaxis] + (B**2).sum(axis=1) - 2 * A @ B.T)
