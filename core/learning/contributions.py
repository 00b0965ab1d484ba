"""Shares a score out among the measures: Shapley values, from a recording midway between groups.

Measures are switched from the midpoint to the recording's own value one at a time, in many orders.
Each order's steps add up to the whole change exactly, so their mean does too, for any method.

An ensemble's member abstains until one of its measures is switched. Its vote at the midpoint leans
by accident, and under a majority would take the credit for the whole vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.learning.arrays import Floats, Mask, sigmoid
from core.learning.explanation import Contribution, Vote
from core.learning.predictor import ACOUSTIC, INTERVENTIONS, Member, Predictor
from core.measures.catalogue import CATALOGUE
from core.measures.input_names import DISFLUENCY_PREFIX

_ORDERS = 48

_READ_AS_ONE = {
    ACOUSTIC: "Overall sound of the voice",
    INTERVENTIONS: "Pattern of turns with the examiner",
}
"""Members whose single inputs would mean nothing to a reader."""


@dataclass(frozen=True)
class Shares:
    baseline: float
    contributions: tuple[Contribution, ...]
    votes: tuple[Vote, ...]


def share_out(predictor: Predictor, rows: Sequence[Floats]) -> Shares:
    """`rows` holds the recording's inputs for each member."""
    members = predictor.members
    sizes = [1 if member.name in _READ_AS_ONE else len(member.columns) for member in members]
    count, bounds = sum(sizes), np.cumsum(sizes)[:-1]
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(count), (_ORDERS, 1)), axis=1)
    # Each order is also run backwards, which cancels most of the sampling error.
    ranks = np.vstack([ranks, count - 1 - ranks])
    switched = (ranks[:, np.newaxis] < np.arange(count + 1)[:, np.newaxis]).reshape(-1, count)
    parts = zip(members, rows, np.split(switched, bounds, axis=1), strict=True)
    abstaining = predictor.voter.rule != "stacked"
    votes = np.column_stack([_votes(*part, abstaining) for part in parts])
    paths = predictor.scores(votes).reshape(len(ranks), count + 1)
    amounts = np.split(np.take_along_axis(np.diff(paths), ranks, axis=1).mean(axis=0), bounds)
    found = [c for part in zip(members, rows, amounts, strict=True) for c in _described(*part)]
    return Shares(
        float(paths[0, 0]),
        tuple(sorted(found, key=lambda contribution: -abs(contribution.amount))),
        tuple(
            Vote(member.name, float(score), float(own.sum()))
            for member, score, own in zip(members, sigmoid(votes[-1]), amounts, strict=True)
        ),
    )


def _votes(member: Member, row: Floats, switched: Mask, abstaining: bool) -> Floats:
    # Most steps leave this member's inputs as they were.
    changes = np.append(True, (switched[1:] != switched[:-1]).any(axis=1))
    votes = member.vote(np.where(switched[changes], row, member.midpoint))
    if abstaining:
        # A withheld measure doesn't end the abstention, unless there is no other.
        heard = switched[changes] & (np.isfinite(row) | np.isnan(row).all())
        votes = np.where(heard.any(axis=1), votes, 0)
    return np.asarray(votes[changes.cumsum() - 1])


def _described(member: Member, row: Floats, amounts: Floats) -> list[Contribution]:
    name, withheld = member.name, np.isnan(row)
    if name in _READ_AS_ONE:
        label, amount = _READ_AS_ONE[name], float(amounts[0])
        return [Contribution(name.lower(), label, name, None, bool(withheld.all()), amount)]
    return [
        Contribution(key, _label(key), name, None if absent else value, absent, amount)
        for key, value, absent, amount in zip(
            member.columns, row.tolist(), withheld.tolist(), amounts.tolist(), strict=True
        )
    ]


def _label(key: str) -> str:
    if key in CATALOGUE:
        return CATALOGUE[key].name
    words = key.removeprefix(DISFLUENCY_PREFIX).replace("_", " ").capitalize()
    return f"{words} per minute" if key.startswith(DISFLUENCY_PREFIX) else words
