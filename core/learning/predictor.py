"""Fitted members, and how their votes become one score and one MMSE."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.learning.arrays import Floats, Tensor, sigmoid
from core.learning.steps import Linear, Step, apply

VOICE_MEMBER, ACOUSTIC, INTERVENTIONS = "Voice", "Acoustics", "Interventions"
SOUND_MEMBERS = (VOICE_MEMBER, ACOUSTIC)
"""They need no transcript. A method has at most one."""

MMSE_MAX = 30.0
_VOTE_LIMIT = 12.0


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    columns: tuple[str, ...]
    midpoint: Tensor
    """Inputs midway between the groups: what an explanation starts from."""
    features: tuple[Step, ...]
    classifier: Step
    regressor: tuple[Step, ...] = ()

    def vote(self, X: Floats) -> Floats:
        """Log-odds, or an SVM's margin. Positive is towards the condition group."""
        raw = self.classifier(apply(self.features, X))
        # Bounded, so that one overconfident network can't drown the rest, with the order kept.
        votes = _VOTE_LIMIT * np.tanh(raw / _VOTE_LIMIT)
        # Having nothing to go on is no sign of health.
        return np.where(np.isnan(X).all(axis=1), np.maximum(votes, 0), votes)

    def mmse(self, X: Floats) -> Floats:
        return apply((*self.features, *self.regressor), X).clip(0, MMSE_MAX)


@dataclass(frozen=True, eq=False)
class Voter:
    rule: Literal["hard", "soft", "learnt", "stacked"]
    """`learnt` weighs the members' probabilities, as Sarawgi et al. do; `stacked`, their votes."""
    weights: Linear | None = None

    def __call__(self, votes: Floats) -> Floats:
        """From row x member to one vote a row."""
        if self.weights:
            return self.weights(self.inputs(votes))
        mean = sigmoid(votes).mean(axis=1)
        if self.rule == "soft":
            return np.asarray(np.log(mean / (1 - mean)))
        # The mean probability orders rows with the same count, and can't overturn a majority.
        return np.asarray(np.sign(votes).sum(axis=1) + mean - 0.5)

    def inputs(self, votes: Floats) -> Floats:
        return sigmoid(votes) - 0.5 if self.rule == "learnt" else votes


@dataclass(frozen=True, eq=False)
class MmseRule:
    weights: Linear
    half_width: float

    def __call__(self, by_member: Floats) -> Floats:
        """Row x (estimate, low, high)."""
        estimates = self.weights(by_member).clip(0, MMSE_MAX)[:, np.newaxis]
        return np.asarray(estimates + np.array([0, -1, 1]) * self.half_width).clip(0, MMSE_MAX)


@dataclass(frozen=True, eq=False)
class Predictor:
    members: tuple[Member, ...]
    voter: Voter
    calibration: Linear
    mmse_rule: MmseRule | None = None

    def scores(self, votes: Floats) -> Floats:
        return sigmoid(self.calibration(self.voter(votes)[:, np.newaxis]))

    def votes(self, inputs: Sequence[Floats]) -> Floats:
        """Row x member, from a matrix for each member."""
        return np.column_stack([m.vote(X) for m, X in zip(self.members, inputs, strict=True)])

    def mmse(self, inputs: Sequence[Floats]) -> Floats | None:
        if self.mmse_rule is None:
            return None
        by_member = [m.mmse(X) for m, X in zip(self.members, inputs, strict=True)]
        return self.mmse_rule(np.column_stack(by_member))
