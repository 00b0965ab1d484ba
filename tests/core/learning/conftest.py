from functools import cache

import pytest

from core.learning.methods import Protocol
from core.learning.train import train
from tests.support.cohorts import INPUTS, cohort


@pytest.fixture(scope="session")
def dataset():
    return cohort(40, 2, dict.fromkeys(INPUTS[:-1], 3.5), mmse=True)


@pytest.fixture(scope="session")
def trained(dataset):
    """A method's model of `dataset`, trained once."""
    return cache(lambda method: train(dataset, method, Protocol(folds=2)))
