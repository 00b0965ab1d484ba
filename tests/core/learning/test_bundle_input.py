"""Whatever file is offered as a model, it either opens as a working one or is refused in words."""

import io
import json
import math
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from core.clinic.reasons import adding_up, reasons_sentence
from core.errors import InputError
from core.learning import bundle
from core.learning.bundle import CARD, STRUCTURE, WEIGHTS, load_bundle, zip_bundle
from core.learning.methods import Method
from core.learning.score import Score
from tests.support.cohorts import inputs_of

METHODS = st.sampled_from([Method.COMBINED, Method.CPCA_SVM, Method.ENSEMBLE_LEARNT])
ODD_VALUES = st.sampled_from(
    [None, True, 0, -1, 99, 10**400, math.nan, math.inf, "", "tensor_000", "\ud800", [], {}, [[]]]
)
MANY = settings(max_examples=150)


@pytest.fixture(scope="module")
def row(dataset):
    return inputs_of(dataset.table[:1])[0]


def sealed(card, structure, weights):
    """With an id that fits, as another program or another version might write it."""
    card = card | {"id": bundle._digest(card, structure, weights)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in ((CARD, card), (STRUCTURE, structure)):
            archive.writestr(name, json.dumps(content))
        archive.writestr(WEIGHTS, weights)
    return buffer.getvalue()


def parts_of(model):
    files = bundle._files(model)
    return json.loads(files[CARD]), json.loads(files[STRUCTURE]), files[WEIGHTS]


def works_or_is_refused(content, row):
    try:
        model = load_bundle(content)
    except InputError:
        return
    card = model.card
    assert load_bundle(zip_bundle(model)).card.method == card.method
    for source in (card.transcript_source, None):
        found = model.explain(row, card.task, source)
        if isinstance(found.outcome, Score):
            assert 0 <= found.outcome.score <= 1
            assert all(0 <= end <= 30 for end in found.outcome.mmse_interval or ())
            assert reasons_sentence(found, card)
            adding_up(found.baseline, [c.amount for c in found.contributions], 0.5, 2)


@given(content=st.binary(max_size=200), start=st.sampled_from([b"", b"PK\3\4", b"PK\5\6"]))
def test_any_bytes_are_refused(content, start):
    with pytest.raises(InputError):
        load_bundle(start + content)


@MANY
@given(data=st.data(), patch=st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_is_still_the_same_model(trained, data, patch):
    model = trained(Method.CPCA_LR)
    content = zip_bundle(model)
    # The zip's own records, where a fault is not caught by a checksum, are at its two ends.
    end = len(content) - len(patch)
    at = data.draw(st.integers(0, 40) | st.integers(end - 200, end) | st.integers(0, end))
    with suppress(InputError):
        assert load_bundle(content[:at] + patch + content[at + len(patch) :]).card == model.card


@MANY
@given(data=st.data(), method=METHODS, value=ODD_VALUES)
def test_any_one_odd_value_in_the_json(trained, row, data, method, value):
    card, structure, weights = parts_of(trained(method))
    holder = data.draw(st.sampled_from([card, structure, structure]))
    while True:
        key = data.draw(
            st.sampled_from(list(holder if type(holder) is dict else range(len(holder))))
        )
        inner = holder[key]
        if not (inner and isinstance(inner, dict | list) and data.draw(st.integers(0, 9)) < 9):
            break
        holder = inner
    holder[key] = value
    works_or_is_refused(sealed(card, structure, weights), row)


@MANY
@given(data=st.data(), method=METHODS)
def test_any_one_odd_array(trained, row, data, method):
    card, structure, weights = parts_of(trained(method))
    tensors = safetensors.numpy.load(weights)
    name = data.draw(st.sampled_from(sorted(tensors)))
    was = tensors[name]
    odd = [np.full_like(was, value) for value in (np.nan, np.inf, 0)]
    odd += [was[:0], was[:1], was.ravel(), was[np.newaxis], was > 0]
    tensors[name] = np.ascontiguousarray(odd[data.draw(st.integers(0, len(odd) - 1))])
    works_or_is_refused(sealed(card, structure, safetensors.numpy.save(tensors)), row)
