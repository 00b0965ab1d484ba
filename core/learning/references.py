"""The anonymous description of a cohort that a bundle carries for pages to draw against."""

import numpy as np

from core.learning.arrays import Floats, Ints
from core.learning.card import MeasureReference, Quantiles, Retest
from core.learning.dataset import Dataset
from core.learning.methods import MIN_PEOPLE_PER_GROUP
from core.learning.transformers import PERTURBATION, VOICE, VoiceFeatures
from core.learning.voice_space import VoiceSpace, place
from core.measures.catalogue import CATALOGUE
from core.measures.input_names import DISFLUENCY_PREFIX

MIN_RETEST_DEGREES = 10
_POINTS_PER_GROUP = 400

_HNR_MARGIN_DB = 10.0
_MARGIN_FACTORS = {"f0_mean_hz": (2.0, 2.0), "f0_sd_hz": (5.0, 3.0)}
_PERTURBATION_FACTORS = (3.0, 2.0)
"""How many times below and above a class's range a measure may lie."""


def measure_references(dataset: Dataset) -> dict[str, MeasureReference]:
    keys = dataset.filled([*CATALOGUE, *dataset.named(DISFLUENCY_PREFIX)])
    return {
        key: MeasureReference(
            _quantiles(dataset, values, 0), _quantiles(dataset, values, 1), retest(dataset, values)
        )
        for key, values in zip(keys, dataset.numbers(keys).T, strict=True)
    }


def _quantiles(dataset: Dataset, values: Floats, label: int) -> Quantiles | None:
    if dataset.count_people(np.isfinite(values), label) < MIN_PEOPLE_PER_GROUP:
        return None
    own = values[np.isfinite(values) & (dataset.labels == label)]
    p05, p25, p50, p75, p95 = np.quantile(own, [0.05, 0.25, 0.5, 0.75, 0.95]).tolist()
    return Quantiles(p05, p25, p50, p75, p95, len(own))


def retest(dataset: Dataset, values: Floats) -> Retest | None:
    """Of controls if they have enough repeat visits, since patients' visits also hold decline."""
    known = np.isfinite(values)
    for rows in (known & (dataset.labels == 0), known):
        person = np.unique(2 * dataset.people[rows] + dataset.labels[rows], return_inverse=True)[1]
        visits = np.bincount(person)
        degrees = len(person) - len(visits)
        if degrees >= MIN_RETEST_DEGREES:
            deviations = values[rows] - (np.bincount(person, values[rows]) / visits)[person]
            sd = float(np.sqrt(deviations @ deviations / degrees))
            # No spread at all would make any difference a reliable change.
            return Retest(sd, degrees) if sd > 1e-9 else None
    return None


def voice_space(dataset: Dataset, rows: Ints, seed: int) -> VoiceSpace:
    X, labels = dataset.numbers(VOICE)[rows], dataset.labels[rows]
    inputs = VoiceFeatures().learn(X, labels)
    low, high = np.stack([_accepted(X[labels == label], X) for label in (0, 1)], axis=1)
    points = []
    for label in (0, 1):
        own = X[labels == label][:, inputs.projected]
        own = np.random.default_rng(seed).permutation(own[np.isfinite(own).any(axis=1)])
        placed = place(inputs.subspaces, own[:_POINTS_PER_GROUP]).round(2)
        points.append(placed[np.lexsort(placed.T)])
    return VoiceSpace(VOICE, low, high, inputs.projected, inputs.subspaces, *points)


def _accepted(own: Floats, cohort: Floats) -> Floats:
    """(low, high) x measure: well beyond a class's 1st to 99th percentile.

    The margins are ratios because these measures are skewed: a pure tone's jitter is a thousandth
    of a voice's, and yet only two or three standard deviations below the mean.
    """
    bounds = []
    for key, values, everyone in zip(VOICE, own.T, cohort.T, strict=True):
        values = values if np.isfinite(values).any() else everyone
        low, high = np.nanquantile(values, [0.01, 0.99])
        if key != "hnr_db" and low >= 0:
            below, above = _PERTURBATION_FACTORS if key in PERTURBATION else _MARGIN_FACTORS[key]
            bounds.append((low / below, high * above))
        else:
            margin = _HNR_MARGIN_DB if key == "hnr_db" else high - low
            bounds.append((low - margin, high + margin))
    return np.array(bounds).T
