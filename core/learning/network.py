"""The forward pass of every network, written once.

It uses only operators that numpy and PyTorch share, so a page scores without importing torch.
Weights may carry a leading axis, one entry a network, to run many networks in one pass.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core.learning.arrays import sigmoid

SPEAKER_STATES = 3
"""A step of the LSTM's input is one-hot: padding, patient or examiner."""


class Operations:
    """What differs between scoring, as here, and training, which overrides it."""

    def relu(self, x: Any) -> Any:
        return np.maximum(x, 0)

    def sigmoid(self, x: Any) -> Any:
        return sigmoid(x)

    def tanh(self, x: Any) -> Any:
        return np.tanh(x)

    def split(self, x: Any, parts: int) -> Any:
        return np.split(x, parts, axis=-1)

    def moments(self, x: Any, mean: Any, variance: Any) -> tuple[Any, Any]:
        """Batch normalisation's statistics, given the stored ones."""
        return mean, variance

    def dropout(self, x: Any) -> Any:
        return x


def forward(weights: Mapping[str, Any], x: Any, ops: Operations) -> Any:
    """One output a row or, without an output layer, the last hidden layer.

    The names of the weights give the architecture: an optional LSTM, then dense ReLU layers, each
    with optional batch normalisation.
    """
    if "lstm_input" in weights:
        x = _last_lstm_state(weights, x, ops)
    layer = 0
    while f"dense{layer}" in weights:
        x = ops.relu(x @ weights[f"dense{layer}"] + weights[f"bias{layer}"])
        if f"gain{layer}" in weights:
            mean, variance = ops.moments(x, weights[f"mean{layer}"], weights[f"variance{layer}"])
            factor = weights[f"gain{layer}"] * (variance + 1e-3) ** -0.5
            x = (x - mean) * factor + weights[f"shift{layer}"]
        x = ops.dropout(x)
        layer += 1
    if "output" not in weights:
        return x
    return (x @ weights["output"] + weights["output_bias"])[..., 0]


def _last_lstm_state(weights: Mapping[str, Any], x: Any, ops: Operations) -> Any:
    state = cell = None
    for step in ops.split(x, x.shape[-1] // SPEAKER_STATES):
        # Exactly one input is set at each step, so the input weights hold the bias too.
        gates = step @ weights["lstm_input"]
        if state is not None:
            gates = gates + state @ weights["lstm_state"]
        admit, keep, emit, candidate = ops.split(gates, 4)
        admitted = ops.sigmoid(admit) * ops.tanh(candidate)
        cell = admitted if cell is None else ops.sigmoid(keep) * cell + admitted
        state = ops.sigmoid(emit) * ops.tanh(cell)
    return state
