"""Does the evaluation give the right answer on generated cohorts where that is known?

This checks the machinery. It says nothing about accuracy on any disease.

    python -m benchmarks.known_answers [STUDY...]
"""

import argparse

import numpy as np

from core.learning.dataset import Dataset
from core.learning.evaluate import evaluate
from core.learning.methods import ENSEMBLES, Method, Protocol
from core.learning.train import train
from tests.support.cohorts import cohort, cohort_table, inputs_of

FOLDS = Protocol(folds=4)
MEMBER_INPUTS = ("voice", "timing", "language", "disfluency", "acoustic", "interventions")
BOTH = (Method.COMBINED, Method.ENSEMBLE_SOFT)


def member_aucs(evaluation) -> dict[str, float]:
    return {n: m.auc for result in evaluation.methods.values() for n, m in result.members.items()}


def show(name: str, figures: dict[str, float]) -> None:
    print(f"  {name:<16}" + "  ".join(f"{key} {value:.2f}" for key, value in figures.items()))


def members() -> None:
    """Each member's AUC with a signal of 2 SD in one input; 200 people."""
    for seed, name in enumerate(MEMBER_INPUTS):
        show(name, member_aucs(evaluate(cohort(200, 1, {name: 2}, seed), BOTH, FOLDS)))


def ensembles() -> None:
    """Mean AUC with independent signals of 1.2 SD in every input; 3 cohorts of 200 people."""
    signal, methods = dict.fromkeys(MEMBER_INPUTS, 1.2), (Method.COMBINED, *ENSEMBLES)
    found = [evaluate(cohort(200, 1, signal, seed), methods, FOLDS) for seed in range(3)]
    for method in methods:
        results = [evaluation.methods[method] for evaluation in found]
        best = [max(member.auc for member in result.members.values()) for result in results]
        show(method, {"joined": np.mean([r.auc for r in results]), "best member": np.mean(best)})


def chance() -> None:
    """No signal; 10 cohorts of 40 people with two like visits each."""
    found = [evaluate(cohort(40, 2, seed=seed), protocol=FOLDS) for seed in range(10)]
    for method in Method:
        results = [evaluation.methods[method] for evaluation in found]
        aucs, passed = [r.auc for r in results], [r.verdict.passes for r in results]
        show(method, {"mean AUC": np.mean(aucs), "SD": np.std(aucs), "passed": np.mean(passed)})


def activation() -> None:
    """The share of 40 cohorts of 100 people in which `combined` beats chance, and passes."""
    cases = {
        "no signal": {},
        "age only": {"age": 2},
        "room only": {"room": 2},
        "real": {"timing": 1.2, "language": 1.2},
        "real and age": {"timing": 1.2, "language": 1.2, "age": 0.75},
    }
    for name, signal in cases.items():
        results = [
            evaluate(cohort(100, 1, signal, seed), [Method.COMBINED], FOLDS).methods["combined"]
            for seed in range(40)
        ]
        beats, passes = np.mean([(r.verdict.beats_chance, r.verdict.passes) for r in results], 0)
        auc = np.mean([result.auc for result in results])
        show(name, {"mean AUC": auc, "beats chance": beats, "passed": passes})


def new_people() -> None:
    """Models of 150 people, each scoring 1,000 new people; mean of 3."""
    for method in BOTH:
        figures = []
        for seed in range(3):
            table = cohort_table(1150, 1, dict.fromkeys(MEMBER_INPUTS, 1.0), seed, mmse=True)
            model, new = train(Dataset(table[:150]), method, FOLDS), table[150:]
            card = model.card
            scores = model.score_many(
                (x, card.task, card.transcript_source) for x in inputs_of(new)
            )
            figures.append((card.result.mmse.coverage, *_on_new_people(scores, new)))
        names = ("coverage on the card", "coverage", "RMSE", "calibration error")
        show(method, dict(zip(names, np.mean(figures, axis=0), strict=True)))


def _on_new_people(scores, table) -> tuple[float, float, float]:
    score, mmse, low, high = np.array([(s.score, s.mmse, *s.mmse_interval) for s in scores]).T
    actual, fifth = table["mmse"].to_numpy(), np.digitize(score, [0.2, 0.4, 0.6, 0.8])
    gaps = np.bincount(fifth, score - table["label"].to_numpy())
    coverage = np.mean((low <= actual) & (actual <= high))
    return coverage, np.sqrt(np.mean((mmse - actual) ** 2)), np.abs(gaps).sum() / len(score)


STUDIES = {study.__name__: study for study in (members, ensembles, chance, activation, new_people)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; all by default")
    for name in parser.parse_args().studies or STUDIES:
        print(f"{name}: {STUDIES[name].__doc__}")
        STUDIES[name]()


if __name__ == "__main__":
    main()
