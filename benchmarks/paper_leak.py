"""Why the 97% of Tay et al. isn't claimed: their protocol scores as well on shuffled labels.

The paper fits a PCA to each class of the whole cohort, and projects every recording on the axes of
its own labelled class before splitting. An axis has no natural sign, so both signs are shown.

    python -m benchmarks.paper_leak [DATA]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler, scale

from core.learning.classifiers import NetworkClassifier
from core.learning.dataset import Dataset
from core.learning.evaluate import evaluate
from core.learning.methods import Method
from core.learning.people import shuffled_labels
from core.learning.transformers import PERTURBATION, SCENARIOS


def sakar(data: Path) -> Dataset:
    table = pd.read_csv(data / "parkinson-tables" / "sakar.csv")
    return Dataset(table.assign(label=(table["label"] != "control").astype(int)))


def papers_accuracy(table: pd.DataFrame, labels: np.ndarray, sign: int) -> float:
    xpc = np.zeros((len(table), 2))
    for label in (0, 1):
        own = labels == label
        xpc[own] = PCA(2).fit_transform(scale(table.loc[own, list(PERTURBATION)]))
    xpc[labels == 1, 1] *= sign
    X = np.hstack([table[list(SCENARIOS["S4"])], xpc])
    train, test, known, hidden = train_test_split(X, labels, test_size=0.2, random_state=0)
    scaler = StandardScaler().fit(train)
    network = NetworkClassifier().fit(scaler.transform(train), known)
    return network.score(scaler.transform(test), hidden)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    dataset = sakar(parser.parse_args().data)
    both = (dataset.labels, shuffled_labels(dataset.labels, dataset.people, seed=0))
    print(f"{'Accuracy of the network':<52}{'True labels':>12}{'Shuffled':>10}")
    for sign, axes in ((1, "as they come"), (-1, "one flipped")):
        true, shuffled = (papers_accuracy(dataset.table, labels, sign) for labels in both)
        name = f"Projected by label, before the split; axes {axes}"
        print(f"{name:<56}{true:>8.2f}{shuffled:>10.2f}")
    ours = evaluate(dataset, [Method.CPCA_MLP]).methods[Method.CPCA_MLP]
    name = "Projected by reconstruction error, inside each fold"
    print(f"{name:<56}{ours.accuracy:>8.2f}{ours.shuffled.accuracy:>10.2f}")


if __name__ == "__main__":
    main()
