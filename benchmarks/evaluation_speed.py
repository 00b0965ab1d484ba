"""CPU time of Tay's three classifiers in four scenarios over ten folds, against a plain loop.

The plain loop is scikit-learn's grid search and a PyTorch network, one fold after another, on the
same folds and grids. Cogvox's time also covers the shuffled control and every interval.

    python -m benchmarks.evaluation_speed [DATA]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.paper_leak import sakar
from core.learning.classifiers import TunedLogistic, TunedSVM
from core.learning.dataset import Dataset
from core.learning.evaluate import evaluate
from core.learning.folds import plan
from core.learning.methods import Method, Protocol
from core.learning.people import person_weights
from core.learning.transformers import VOICE, VoiceFeatures

METHODS = (Method.CPCA_LR, Method.CPCA_SVM, Method.CPCA_MLP)


def plain_network(X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    rows, labels = torch.tensor(X).float(), torch.tensor(y).float()
    units = 2 * X.shape[1] + 1
    network = torch.nn.Sequential(
        torch.nn.Linear(X.shape[1], units), torch.nn.ReLU(), torch.nn.Linear(units, 1)
    )
    adam, loss = torch.optim.Adam(network.parameters(), 0.001), torch.nn.BCEWithLogitsLoss()
    for _ in range(100):
        for batch in torch.randperm(len(rows)).split(16):
            adam.zero_grad()
            loss(network(rows[batch])[:, 0], labels[batch]).backward()
            adam.step()
    return (network(torch.tensor(test).float())[:, 0] > 0).numpy()


def plain_loop(dataset: Dataset) -> np.ndarray:
    """Each method's accuracy in scenario S1."""
    X, y, people = dataset.numbers(VOICE), dataset.labels, dataset.people
    # Cogvox weighs a person as one; this puts the unweighted fits on the same scale.
    share = person_weights(people).mean()
    right = np.zeros((4, len(METHODS)))
    for fold in plan(dataset, Protocol(), seed=0).cross_validation:
        for index, scenario in enumerate(("S1", "S2", "S3", "S4")):
            features = make_pipeline(VoiceFeatures(scenario), StandardScaler())
            train = features.fit_transform(X[fold.train], y[fold.train])
            test, svm = features.transform(X[fold.test]), TunedSVM()
            penalties = {"alpha": [penalty / share for penalty in TunedLogistic().penalties]}
            grid = {"C": share * np.array(svm.costs), "gamma": np.array(svm.widths) / test.shape[1]}
            searches = (
                GridSearchCV(LogisticRegression(), penalties, cv=StratifiedGroupKFold(5)),
                GridSearchCV(SVC(), grid, cv=StratifiedGroupKFold(3)),
            )
            found = [
                search.fit(train, y[fold.train], groups=people[fold.train]).predict(test)
                for search in searches
            ]
            found.append(plain_network(train, y[fold.train], test))
            right[index] += (np.array(found) == y[fold.test]).sum(axis=1)
    return right[0] / len(y)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    dataset = sakar(parser.parse_args().data)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    with threadpool_limits(1):
        start = time.process_time()
        ours = [result.accuracy for result in evaluate(dataset, METHODS).methods.values()]
        middle = time.process_time()
        plain = plain_loop(dataset)
        end = time.process_time()
    print(
        f"Cogvox      {middle - start:6.1f} CPU s   S1 accuracy (LR, SVM, MLP) {np.round(ours, 2)}"
    )
    print(f"Plain loop  {end - middle:6.1f} CPU s   S1 accuracy (LR, SVM, MLP) {plain.round(2)}")
    print(f"{(end - middle) / (middle - start):.1f} times as fast")


if __name__ == "__main__":
    main()
