"""The one training loop. It trains many small networks in step, as a single stack of tensors.

A step of one such network is nearly all overhead, so a hundred cost little more than one. They
share nothing else: each has its own rows, order, optimiser state and best epoch.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from core.learning.arrays import Floats, Mask
from core.learning.designs import Design, initial_weights
from core.learning.network import Operations, forward
from core.learning.steps import Network

_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-8


@dataclass(frozen=True, eq=False)
class Job:
    X: Floats
    target: Floats
    weights: Floats
    validation: Mask
    """The rows that are watched, and never learnt from."""


@dataclass(frozen=True, eq=False)
class Trained:
    network: Network
    curves: Floats
    """Epoch x (training loss, validation loss, training accuracy, validation accuracy)."""


class _Torch(Operations):
    def relu(self, x: Tensor) -> Tensor:
        return torch.relu(x)

    def sigmoid(self, x: Tensor) -> Tensor:
        return torch.sigmoid(x)

    def tanh(self, x: Tensor) -> Tensor:
        return torch.tanh(x)

    def split(self, x: Tensor, parts: int) -> Any:
        return x.chunk(parts, dim=-1)


class _Learning(_Torch):
    def __init__(self, dropout: float, seed: int) -> None:
        self.kept = 1 - dropout
        self.random = torch.Generator().manual_seed(seed)

    def moments(self, x: Tensor, mean: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        mean = x.mean(dim=1, keepdim=True)
        return mean, (x - mean).square().mean(dim=1, keepdim=True)

    def dropout(self, x: Tensor) -> Tensor:
        if self.kept == 1:
            return x
        # One mask for the whole stack, so a network's draws don't depend on its company.
        return x * ((torch.rand(x.shape[1:], generator=self.random) < self.kept) / self.kept)


class _Reviewing(_Torch):
    """A pass over every row, which stores the training rows' exact statistics for scoring."""

    def __init__(self, learnt_from: Tensor) -> None:
        self.shares = (learnt_from / learnt_from.sum(dim=1, keepdim=True)).unsqueeze(1)

    def moments(self, x: Tensor, mean: Tensor, variance: Tensor) -> tuple[Tensor, Tensor]:
        mean.copy_(self.shares @ x)
        return mean, variance.copy_(self.shares @ (x - mean).square())


class _Stack:
    """All weights as one tensor, a row a network, under Adam.

    A narrower network is padded with zeros, which no gradient reaches. PyTorch's own Adam can't
    rest a network whose epoch has fewer batches than its neighbours'.
    """

    def __init__(self, networks: list[dict[str, Floats]], learning_rate: float) -> None:
        self.own_shapes = [{name: w.shape for name, w in net.items()} for net in networks]
        padded = {name: _padded([net[name] for net in networks]) for name in networks[0]}
        self.shapes = {name: tensor.shape for name, tensor in padded.items()}
        self.flat = torch.cat([tensor.flatten(1) for tensor in padded.values()], dim=1)
        parts = torch.split(
            self.flat, [rows * columns for _, rows, columns in self.shapes.values()], 1
        )
        # Views of `flat` that are leaves, so one update of `flat` moves every layer.
        self.weights = {
            name: part.view(shape).detach().requires_grad_()
            for (name, shape), part in zip(self.shapes.items(), parts, strict=True)
        }
        self.learning_rate = learning_rate
        self.momentum, self.energy = torch.zeros_like(self.flat), torch.zeros_like(self.flat)
        self.steps = torch.zeros(len(networks), 1)

    def descend(self, loss: Tensor, active: Tensor) -> None:
        parts = torch.autograd.grad(loss, list(self.weights.values()), materialize_grads=True)
        gradient = torch.cat([part.flatten(1) for part in parts], dim=1)
        self.steps += active
        self.momentum.lerp_(gradient, (1 - _BETA1) * active)
        self.energy.lerp_(gradient.square_(), (1 - _BETA2) * active)
        rate = self.learning_rate * active * (1 - _BETA2**self.steps).sqrt()
        rate /= 1 - _BETA1**self.steps
        self.flat.addcdiv_(self.momentum * rate, self.energy.sqrt().add_(_EPSILON), value=-1)

    def network(self, index: int) -> Network:
        return Network(
            {
                name: self.weights[name][index, :rows, :columns].detach().double().numpy()
                for name, (rows, columns) in self.own_shapes[index].items()
            }
        )


def train_networks(
    design: Design, jobs: Sequence[Job], seed: int, progress: Callable[[float], None] | None = None
) -> list[Trained]:
    threads = torch.get_num_threads()
    # Threads only slow tensors this small, and their number would change the rounding.
    torch.set_num_threads(1)
    try:
        return _train(design, jobs, seed, progress)
    finally:
        torch.set_num_threads(threads)


def _train(
    design: Design, jobs: Sequence[Job], seed: int, progress: Callable[[float], None] | None
) -> list[Trained]:
    randoms = [np.random.default_rng([seed, 3]) for _ in jobs]
    starts = [initial_weights(design, j.X.shape[1], r) for j, r in zip(jobs, randoms, strict=True)]
    stack = _Stack(starts, design.learning_rate)
    X, target = _padded([job.X for job in jobs]), _padded([job.target for job in jobs])
    learnt = _padded([_mean_one(job.weights * ~job.validation) for job in jobs])
    watched = _padded([job.weights * job.validation for job in jobs])
    each = torch.arange(len(jobs)).unsqueeze(1)
    best, best_loss = stack.flat.clone(), torch.full((len(jobs),), torch.inf)
    curves = []
    for epoch in range(design.epochs):
        learning = _Learning(design.dropout, seed * design.epochs + epoch)
        rows, active = _batches(jobs, randoms, design.batch_size)
        epoch_rows = (X[each, rows], target[each, rows], learnt[each, rows] / design.batch_size)
        for x, y, share, is_active in zip(*epoch_rows, active, strict=True):
            losses = _losses(design, forward(stack.weights, x, learning), y)
            stack.descend((losses * share).sum(), is_active)
        with torch.no_grad():
            output = forward(stack.weights, X, _Reviewing(learnt > 0))
        losses, right = _losses(design, output, target), (output > 0) == (target > 0.5)
        means = [(v * w).sum(1) / w.sum(1) for v in (losses, right) for w in (learnt, watched)]
        curves.append(torch.stack(means, dim=1))
        # NaN, where nothing is watched, counts as better: the last epoch stands.
        better = ~(means[1] >= best_loss) | (not design.keep_best_epoch)
        best[better], best_loss[better] = stack.flat[better], means[1][better]
        if progress:
            progress((epoch + 1) / design.epochs)
    stack.flat.copy_(best)
    by_network = torch.stack(curves, dim=1).double().numpy()
    return [Trained(stack.network(index), curve) for index, curve in enumerate(by_network)]


def _losses(design: Design, output: Tensor, target: Tensor) -> Tensor:
    if design.regression:
        return (output - target).square()
    return binary_cross_entropy_with_logits(output, target, reduction="none")


def _batches(
    jobs: Sequence[Job], randoms: list[np.random.Generator], size: int
) -> tuple[Tensor, Tensor]:
    """An epoch's rows as step x network x row, and which networks take each step."""
    orders = [
        r.permutation(np.flatnonzero(~j.validation)) for j, r in zip(jobs, randoms, strict=True)
    ]
    steps = np.array([-(-len(order) // size) for order in orders])
    # A short last batch is filled from the start of the order.
    rows = np.stack([np.resize(order, (steps.max(), size)) for order in orders], axis=1)
    active = np.arange(steps.max())[:, np.newaxis] < steps
    return torch.from_numpy(rows), torch.from_numpy(active).float().unsqueeze(2)


def _mean_one(weights: Floats) -> Floats:
    return weights / float(weights[weights > 0].mean())


def _padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    stacked = np.zeros(
        (len(arrays), *np.max([array.shape for array in arrays], axis=0)), np.float32
    )
    for slot, array in zip(stacked, arrays, strict=True):
        slot[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)
