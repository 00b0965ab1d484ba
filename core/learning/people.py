"""Folds, weights and shuffles that treat a person, never a recording, as the unit."""

from collections.abc import Iterator

import numpy as np

from core.learning.arrays import Floats, Ints, Mask


def strata(labels: Ints, people: Ints) -> tuple[Ints, list[Ints]]:
    """Each row's person, numbered from 0; and the people in control, both and condition groups."""
    person = np.unique(people, return_inverse=True)[1]
    share = np.bincount(person, labels) / np.bincount(person)
    groups = (share == 0, (share > 0) & (share < 1), share == 1)
    return person, [np.flatnonzero(group) for group in groups if group.any()]


def held_out_masks(labels: Ints, people: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """The rows of each fold. People are dealt out group by group, so folds are alike in make-up."""
    person, groups = strata(labels, people)
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(group) for group in groups])
    fold = np.argsort(order) % folds
    return (fold[person] == k for k in range(min(folds, len(order))))


def person_weights(people: Ints) -> Floats:
    """Row weights that add up to one for each person."""
    _, person, visits = np.unique(people, return_inverse=True, return_counts=True)
    return np.asarray(1.0 / visits[person])


def balanced_weights(labels: Ints, people: Ints) -> Floats:
    """Row weights under which people count alike within a class, and the two classes count alike.

    A fold's model then knows nothing of its fold's class ratio. That ratio leans away from the
    people held out, and would drag pooled scores below chance.
    """
    weights = person_weights(people)
    totals = np.bincount(labels, weights, minlength=2)
    return np.asarray(weights * totals.sum() / (2 * totals[labels]))


def shuffled_labels(labels: Ints, people: Ints, seed: int) -> Ints:
    """One label for each person, in the cohort's proportions, dealt at random."""
    person, _ = strata(labels, people)
    count = person.max() + 1
    positives = np.clip(round(float(labels @ person_weights(people))), 1, count - 1)
    # A stream of its own: the same one would repeat the order in which folds are dealt.
    dealt = np.random.default_rng([seed, 1]).permutation(count) < positives
    return np.asarray(dealt[person], np.int64)


def resampled_counts(labels: Ints, people: Ints, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of resample x row: how often each row is drawn when people are drawn in groups."""
    person, groups = strata(labels, people)
    random = np.random.default_rng([seed, 2])
    block = int(np.clip(1_000_000 // len(labels), 1, resamples))
    for start in range(0, resamples, block):
        counts = np.zeros((min(block, resamples - start), person.max() + 1))
        for group in groups:
            even = np.full(len(group), 1 / len(group))
            counts[:, group] = random.multinomial(len(group), even, len(counts))
        yield counts[:, person]
