"""Predicting the MMSE from what the members have learnt, with an interval."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import nnls
from sklearn.linear_model import RidgeCV

from core.learning.arrays import Floats, Ints
from core.learning.classifiers import Sample, inner_split
from core.learning.designs import MMSE_HEAD
from core.learning.people import person_weights
from core.learning.predictor import MmseRule
from core.learning.score import MMSE_COVERAGE
from core.learning.steps import Linear, Network, Step
from core.learning.transformers import MidpointScaler

MIN_PEOPLE = 20
"""With fewer, a 90% interval would rest on the single worst error."""


def fit_regressors(
    classifiers: Sequence[Step],
    samples: Sequence[Sample],
    scores: Sequence[Floats],
    seed: int,
    progress: Callable[[float], None],
) -> list[tuple[Step, ...]]:
    """For each classifier, the steps from its features to the MMSE. Rows without one are unused."""
    known = [
        (s[np.isfinite(mmse)], mmse[np.isfinite(mmse)])
        for s, mmse in zip(samples, scores, strict=True)
    ]
    networks = [step for step in classifiers if isinstance(step, Network)]
    if networks:
        return _transfer(networks, known, seed, progress)
    return [(_ridge(sample, mmse),) for sample, mmse in known]


def _ridge(sample: Sample, mmse: Floats) -> Linear:
    ridge = RidgeCV((1.0, 10.0, 100.0, 1000.0)).fit(sample.X, mmse, person_weights(sample.people))
    return Linear(ridge.coef_, float(ridge.intercept_))


def _transfer(
    networks: list[Network],
    known: list[tuple[Sample, Floats]],
    seed: int,
    progress: Callable[[float], None],
) -> list[tuple[Step, ...]]:
    """Sarawgi et al.: keep each classifier's layers frozen, and train a new head on them."""
    from core.learning.training_loop import Job, train_networks

    frozen, jobs = [], []
    for network, (sample, mmse) in zip(networks, known, strict=True):
        body = network.body()
        hidden = body(sample.X)
        scaling = MidpointScaler().learn(hidden, sample.y)
        frozen.append((body, scaling))
        # Standardised: at the paper's learning rate, an output would take ages to climb to 25.
        target = (mmse - mmse.mean()) / (mmse.std() or 1)
        validation = inner_split(sample, seed)
        jobs.append(Job(scaling(hidden), target, person_weights(sample.people), validation))
    heads = train_networks(MMSE_HEAD, jobs, seed, progress)
    return [
        (*steps, _rescaled(head.network, float(mmse.mean()), float(mmse.std())))
        for steps, head, (_, mmse) in zip(frozen, heads, known, strict=True)
    ]


def _rescaled(head: Network, mean: float, sd: float) -> Network:
    output, bias = head.weights["output"], head.weights["output_bias"]
    return Network(head.weights | {"output": output * sd, "output_bias": bias * sd + mean})


def fit_rule(by_member: Floats, mmse: Floats, people: Ints, average: bool) -> MmseRule:
    """How to join the members' estimates, and how far off to expect that to be.

    `by_member` are out-of-fold estimates, so their errors are those of people not learnt from.
    """
    known = np.isfinite(mmse)
    by_member, mmse, weights = by_member[known], mmse[known], person_weights(people[known])
    count = by_member.shape[1]
    joined = Linear(np.full(count, 1 / count), 0.0)
    if not average and count > 1:
        centre, mean = np.average(by_member, 0, weights), np.average(mmse, 0, weights)
        root = np.sqrt(weights)
        slopes = nnls((by_member - centre) * root[:, np.newaxis], (mmse - mean) * root)[0]
        # A member that barely varies can otherwise get a huge weight by luck.
        slopes = slopes.clip(max=1.5)
        joined = Linear(slopes, float(mean - slopes @ centre))
    errors = np.abs(MmseRule(joined, 0)(by_member)[:, 0] - mmse)
    # The conformal quantile, counting people.
    level = min(1.0, MMSE_COVERAGE * (weights.sum() + 1) / weights.sum())
    return MmseRule(
        joined, float(np.quantile(errors, level, method="inverted_cdf", weights=weights))
    )
