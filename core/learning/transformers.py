"""Scaling and the two kinds of PCA, as scikit-learn transformers."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from core.learning.arrays import Floats, Ints
from core.learning.steps import Scaling, Step, Subspaces, TurnSequence, VoiceInputs
from core.measures.catalogue import Group, keys_of

VOICE = tuple(keys_of(Group.VOICE))
PERTURBATION = tuple(key for key in VOICE if key.startswith(("jitter", "shimmer")))

_UNCORRELATED = (
    "f0_mean_hz",
    "f0_sd_hz",
    "hnr_db",
    "jitter_local_pct",
    "jitter_absolute_us",
    "shimmer_local_pct",
)
SCENARIOS = {
    "S1": (*_UNCORRELATED, "xpc1", "xpc2"),
    "S2": (*_UNCORRELATED, "xpc2"),
    "S3": (*_UNCORRELATED, "xpc1"),
    "S4": _UNCORRELATED,
    "all": (*VOICE, "xpc1", "xpc2"),
}
"""Table 3 of Tay et al., and their 16 inputs before pruning."""


class Transformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Takes NaN for a withheld value. Labels are used in `fit` alone."""

    step_: Step

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if y is None and not self.__sklearn_tags__().target_tags.required:
            rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
            classes = np.zeros(len(rows), np.int64)
        else:
            rows, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
            classes = np.unique(np.asarray(y), return_inverse=True)[1]
        self.step_ = self.learn(rows, classes)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows = self._checked(X)
        return self.step_(rows)

    def learn(self, X: Floats, classes: Ints) -> Step:
        """The fitted step, from arrays that need no checking."""
        raise NotImplementedError

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows: Floats = validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False
        )
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class MidpointScaler(Transformer):
    """Z-scores about the point midway between the class means.

    A withheld value goes there too, where it speaks for neither class. The cohort's mean would
    lean towards whichever class is larger, or is withheld less often.
    """

    def __init__(self, limit: float | None = 5.0, flag_withheld: bool = False) -> None:
        self.limit = limit
        self.flag_withheld = flag_withheld

    def learn(self, X: Floats, classes: Ints) -> Scaling:
        centre = midpoint(X, classes)
        deviations = X - _mean(X)
        scale = np.sqrt(np.nan_to_num(_mean(deviations**2)))
        # A column that never varied has taught nothing, whatever it holds later.
        scale[scale <= 1e-9 * np.abs(centre)] = np.inf
        return Scaling(centre, scale, self.limit, self.flag_withheld)


class CommonScaler(Transformer):
    """One scale for all columns. Z-scores would blow the last principal components, which are
    mostly noise, up to the size of the first."""

    def learn(self, X: Floats, classes: Ints) -> Scaling:
        scale = np.sqrt(np.nan_to_num(_mean((X - _mean(X)) ** 2)).mean()) or np.inf
        return Scaling(midpoint(X, classes), np.full(X.shape[1], scale))


class ClassicalPCA(Transformer):
    """PCA of the z-scores, with each axis's largest loading positive."""

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def learn(self, X: Floats, classes: Ints) -> Subspaces:
        scaling = MidpointScaler(limit=None).learn(X, np.zeros_like(classes))
        centre, axes, variance = _principal_axes(scaling(X), self.n_components)
        largest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
        axes = axes * np.where(largest < 0, -1, 1)
        return Subspaces(scaling, centre[np.newaxis], axes[np.newaxis], variance[np.newaxis])


class ClassDependentPCA(Transformer):
    """A PCA for each class, on one scale (Tay et al.; Sharma et al. 2006).

    Every row, in training too, is projected on the class that reconstructs it best. Projecting it
    on its labelled class, as the paper does, writes the label into the features.
    """

    step_: Subspaces

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def learn(self, X: Floats, classes: Ints) -> Subspaces:
        shared = ClassicalPCA(self.n_components).learn(X, classes)
        z = shared.scaling(X)
        found = [_principal_axes(z[classes == c], self.n_components) for c in np.unique(classes)]
        centres, axes, variance = (np.stack(part) for part in zip(*found, strict=True))
        # Each class's axes point the way of the pooled ones, so XPC1 and XPC2 keep one meaning.
        agreement = (axes * shared.axes).sum(axis=1, keepdims=True)
        return Subspaces(shared.scaling, centres, axes * np.where(agreement < 0, -1, 1), variance)

    def reconstruction_errors(self, X: ArrayLike) -> Floats:
        """Row x class, with the classes in sorted order."""
        rows = self._checked(X)
        return self.step_.errors(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class VoiceFeatures(Transformer):
    """From the 14 voice measures, in the catalogue's order, to the inputs of a scenario."""

    def __init__(self, scenario: str = "S1", class_dependent: bool = True) -> None:
        self.scenario = scenario
        self.class_dependent = class_dependent

    def learn(self, X: Floats, classes: Ints) -> VoiceInputs:
        projected = tuple(VOICE.index(key) for key in PERTURBATION)
        pca = ClassDependentPCA() if self.class_dependent else ClassicalPCA()
        kept = tuple(SCENARIOS["all"].index(key) for key in SCENARIOS[self.scenario])
        return VoiceInputs(pca.learn(X[:, projected], classes), projected, kept)


class TurnEncoder(Transformer):
    def learn(self, X: Floats, classes: Ints) -> TurnSequence:
        return TurnSequence()


def midpoint(X: Floats, classes: Ints) -> Floats:
    return np.nan_to_num(_mean(np.stack([_mean(X[classes == c]) for c in np.unique(classes)])))


def _mean(X: Floats) -> Floats:
    """Column means of the values present; NaN, without numpy's warning, where there is none."""
    counts = np.isfinite(X).sum(axis=0)
    return np.asarray(np.nansum(X, axis=0) / np.where(counts, counts, np.nan))


def _principal_axes(z: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """The centre, feature x component, and every component's share of the variance."""
    centre = z.mean(axis=0)
    offsets = z - centre
    rows, features = z.shape
    # ComParE has thousands of features and a cohort hundreds of rows: decompose the smaller side.
    wide = features > rows
    variances, vectors = np.linalg.eigh(offsets @ offsets.T if wide else offsets.T @ offsets)
    variances, vectors = variances[::-1], vectors[:, ::-1]
    rank = int((variances > 1e-10 * max(variances[0], 1)).sum())
    kept = min(count, rank)
    axes = np.zeros((features, min(count, features)))
    axes[:, :kept] = vectors[:, :kept] if not wide else offsets.T @ vectors[:, :kept]
    axes[:, :kept] /= np.linalg.norm(axes[:, :kept], axis=0)
    shares = np.zeros(features)
    shares[:rank] = variances[:rank] / variances[:rank].sum()
    return centre, axes, shares
