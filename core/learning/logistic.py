"""Ridge logistic regression, many problems at once: tuning solves one a fold and penalty."""

import numpy as np

from core.learning.arrays import Floats, Ints, Mask, sigmoid
from core.learning.people import balanced_weights
from core.learning.steps import Linear

_PINNED = 1e12
"""A penalty that holds a coefficient at zero."""


def solve(X: Floats, y: Ints, weights: Floats, penalties: Floats, rising: Mask) -> Floats:
    """Problem x coefficient, the intercept last, for `weights` of problem x row.

    The coefficients marked `rising` may not be negative.
    """
    used = np.append(X.any(axis=0), True)
    design = np.column_stack([X, np.ones(len(X))])[:, used]
    bounded = np.append(rising, False)[used]
    ridge = np.repeat(penalties[:, np.newaxis], design.shape[1], axis=1)
    # Just enough to keep the intercept finite where a tiny fold has one class.
    ridge[:, -1] = 1e-6
    found = _newton(design, y, weights, ridge)
    while (negative := bounded & (found < 0) & (ridge < _PINNED)).any():
        again = np.flatnonzero(negative.any(axis=1))
        ridge[again, np.where(negative, found, 0)[again].argmin(axis=1)] = _PINNED
        found[again] = _newton(design, y, weights[again], ridge[again])
    coefficients = np.zeros((len(weights), len(used)))
    coefficients[:, used] = np.where(ridge < _PINNED, found, 0)
    return coefficients


def _newton(X: Floats, y: Ints, weights: Floats, ridge: Floats) -> Floats:
    coefficients = np.zeros_like(ridge)
    diagonal = ridge[:, :, np.newaxis] * np.eye(X.shape[1])
    for _ in range(50):
        p = sigmoid(coefficients @ X.T)
        gradient = (weights * (p - y)) @ X + ridge * coefficients
        hessian = (X.T * (weights * p * (1 - p))[:, np.newaxis]) @ X + diagonal
        step = np.linalg.solve(hessian, gradient[:, :, np.newaxis])[:, :, 0]
        coefficients -= step
        if np.abs(step).max() < 1e-4:
            break
    return coefficients


def weigh(X: Floats, y: Ints, people: Ints, rising: Mask | None = None) -> Linear:
    """Log-odds from a few scores of about unit size, as if the classes were equally large.

    By default no score may count against its own direction, so that a model which is worse than
    chance is silenced, and never turned upside down into a good one.
    """
    rising = np.ones(X.shape[1], bool) if rising is None else rising
    found = solve(X, y, balanced_weights(y, people)[np.newaxis], np.ones(1), rising)[0]
    return Linear(found[:-1], float(found[-1]))
