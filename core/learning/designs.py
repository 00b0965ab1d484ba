"""The networks of the two papers: their shape, and how each is trained."""

from dataclasses import dataclass

import numpy as np

from core.learning.arrays import Floats
from core.learning.network import SPEAKER_STATES


@dataclass(frozen=True)
class Design:
    hidden: tuple[int, ...] | None
    """None for one layer of 2p + 1 units on p inputs."""
    learning_rate: float
    batch_size: int
    epochs: int
    lstm: int = 0
    batch_norm: bool = False
    dropout: float = 0.0
    keep_best_epoch: bool = True
    """By the loss on a fifth of the training people, who are set aside for it."""
    regression: bool = False


TAY = Design(None, 0.001, 16, 100, keep_best_epoch=False)
DISFLUENCY = Design((16, 16, 24, 24), 0.01, 8, 30, batch_norm=True, dropout=0.15)
ACOUSTIC = Design((24,), 0.01, 8, 30, dropout=0.2)
INTERVENTIONS = Design((16,), 0.01, 8, 20, lstm=16, dropout=0.1)
MMSE_HEAD = Design((16, 8), 0.001, 8, 50, regression=True)


def initial_weights(design: Design, inputs: int, random: np.random.Generator) -> dict[str, Floats]:
    """Glorot's uniform weights, named as `network.forward` reads them."""

    def glorot(rows: int, columns: int) -> Floats:
        return random.uniform(-1, 1, (rows, columns)) * float(np.sqrt(6 / (rows + columns)))

    weights = {}
    if design.lstm:
        # The second gate forgets; starting it open lets early turns reach the end.
        bias = np.repeat([0.0, 1.0, 0.0, 0.0], design.lstm)
        weights["lstm_input"] = glorot(SPEAKER_STATES, 4 * design.lstm) + bias
        weights["lstm_state"] = glorot(design.lstm, 4 * design.lstm)
        inputs = design.lstm
    for layer, units in enumerate(design.hidden or (2 * inputs + 1,)):
        weights[f"dense{layer}"] = glorot(inputs, units)
        weights[f"bias{layer}"] = np.zeros((1, units))
        if design.batch_norm:
            for name, start in (("gain", 1.0), ("shift", 0.0), ("mean", 0.0), ("variance", 1.0)):
                weights[f"{name}{layer}"] = np.full((1, units), start)
        inputs = units
    # A regression starts near the mean: a small cohort has too few steps to unlearn random output.
    output = glorot(inputs, 1) * (0.1 if design.regression else 1)
    return weights | {"output": output, "output_bias": np.zeros((1, 1))}
