from dataclasses import replace

import numpy as np
import pytest
import torch

from core.learning import designs
from core.learning.steps import Network, TurnSequence
from core.learning.training_loop import Job, train_networks


def job(rows, inputs, seed=0, watched=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, inputs))
    target = (X[:, 0] + 2 * random.normal(size=rows) > 0).astype(float)
    return Job(X, target, np.ones(rows), np.arange(rows) < watched)


def test_tays_network_has_2p_plus_1_units():
    weights = designs.initial_weights(designs.TAY, 8, np.random.default_rng(0))
    assert weights["dense0"].shape == (8, 17)
    assert np.abs(weights["dense0"]).max() == pytest.approx(np.sqrt(6 / 25), rel=0.05)


def test_the_loop_equals_pytorchs_own_adam():
    design, one_batch = replace(designs.TAY, epochs=40, learning_rate=0.01), job(16, 3)
    start = designs.initial_weights(design, 3, np.random.default_rng([0, 3]))
    w = {name: torch.tensor(value, requires_grad=True) for name, value in start.items()}
    adam, X = torch.optim.Adam(w.values(), 0.01), torch.tensor(one_batch.X)
    for _ in range(40):
        adam.zero_grad()
        output = (X @ w["dense0"] + w["bias0"]).relu() @ w["output"] + w["output_bias"]
        torch.nn.BCEWithLogitsLoss()(output[:, 0], torch.tensor(one_batch.target)).backward()
        adam.step()
    ours = train_networks(design, [one_batch], 0)[0].network.weights
    for name, theirs in w.items():
        assert ours[name] == pytest.approx(theirs.detach().numpy(), abs=1e-3)


def test_the_lstm_equals_pytorchs():
    random = np.random.default_rng(0)
    start = designs.initial_weights(designs.INTERVENTIONS, 96, random)
    ours = {name: start[name] for name in ("lstm_input", "lstm_state")}
    theirs = torch.nn.LSTM(3, 16, bias=False, batch_first=True).double()
    gates = np.arange(64).reshape(4, 16)[[0, 1, 3, 2]].ravel()
    theirs.weight_ih_l0.data = torch.tensor(ours["lstm_input"][:, gates].T)
    theirs.weight_hh_l0.data = torch.tensor(ours["lstm_state"][:, gates].T)
    X = TurnSequence()(random.integers(0, 3, (5, 32)).astype(float))
    expected = theirs(torch.tensor(X.reshape(5, 32, 3)))[0][:, -1].detach().numpy()
    assert Network(ours)(X) == pytest.approx(expected)


@pytest.mark.parametrize("design", [designs.TAY, designs.ACOUSTIC])
def test_a_network_learns_the_same_alone_as_beside_larger_ones(design):
    design, small = replace(design, epochs=10), job(40, 3, watched=8)
    alone = train_networks(design, [small], 0)[0]
    together = train_networks(design, [job(150, 9, 1), small, job(20, 2, 2)], 0)[1]
    assert together.network(small.X) == pytest.approx(alone.network(small.X), abs=1e-3)


def test_the_best_epoch_is_kept_and_scores_in_numpy_as_it_did_in_torch():
    noisy = job(80, 11, watched=30)
    trained = train_networks(designs.DISFLUENCY, [noisy], 0)[0]
    losses = trained.curves[:, 1]
    logits = trained.network(noisy.X[:30]) * (2 * noisy.target[:30] - 1)
    assert losses.min() < 0.9 * losses[-1]
    assert np.logaddexp(0, -logits).mean() == pytest.approx(losses.min(), abs=1e-4)
