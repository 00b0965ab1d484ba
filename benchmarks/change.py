"""False alarms and sensitivity of the reliable-change test, on real and simulated retests."""

import argparse
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from core.norms.change import Change, Observation, follow
from core.norms.expected import NormedTest
from core.norms.noise import own_band
from core.norms.primary import ANIMALS_RELIABILITY, LETTERS_RELIABILITY, Primary

LONGEST_GAP_DAYS = 8
PLANTED_SD = 3
PEOPLE = 20_000


def runs_of_visits(person, length, rng):
    """One recording from each of `length` successive sessions, which are about a week apart."""
    visits = person.groupby("session").sample(random_state=rng)
    for start in range(len(visits) - length + 1):
        run = visits.iloc[start : start + length]
        if run.test_time.diff().max() <= LONGEST_GAP_DAYS:
            yield run


def runs_within_a_session(person, length, rng):
    for _, session in person.groupby("session"):
        if len(session) >= length:
            yield session.sample(length, random_state=rng)


def own_baseline(table, runs_of, earlier, rng):
    """The shares flagged with no change, and after a drop of three of the person's own standard
    deviations: of the values, and of their logarithms."""
    columns = table.loc[:, "Jitter(%)":].columns
    flags, found, found_log = [], [], []
    for _, person in table.groupby("subject#"):
        runs = np.array([run[columns].to_numpy() for run in runs_of(person, earlier + 1, rng)])
        if not len(runs):
            continue
        sd, log_sd = (np.sqrt(v.var(axis=1, ddof=1).mean(axis=0)) for v in (runs, np.log(runs)))
        for run in runs:
            bands = [own_band(values[:-1].tolist()) for values in run.T]
            low, high = np.array([(band.low, band.high) for band in bands]).T
            flags.append((run[-1] < low) | (run[-1] > high))
            found.append(run[-1] - PLANTED_SD * sd < low)
            found_log.append(run[-1] / np.exp(PLANTED_SD * log_sd) < low)
    by_measure = pd.Series(np.mean(flags, axis=0), columns)
    print(
        f"{runs_of.__name__}, {earlier} earlier, {np.size(flags)} tests: false alarms "
        f"{np.mean(flags):.1%} ({by_measure.min():.1%} {by_measure.idxmin()} to "
        f"{by_measure.max():.1%} {by_measure.idxmax()}); drop found {np.mean(found):.0%}, "
        f"on the log scale {np.mean(found_log):.0%}"
    )


def simulated_fluency(primary, mean, sd, reliability, rng):
    """Whole-word counts of people who do not change, over six visits."""
    ability = rng.normal(mean, sd * np.sqrt(reliability), (PEOPLE, 1))
    counts = (ability + rng.normal(0, sd * np.sqrt(1 - reliability), (PEOPLE, 6))).round().clip(0)
    flags = []
    for person in counts.tolist():
        visits = [Observation(date(2020 + year, 1, 1), count) for year, count in enumerate(person)]
        points = follow(primary, visits).points[1:]
        flags.append([point.verdict is not Change.NONE_DETECTED for point in points])
    shares = ", ".join(f"{share:.1%}" for share in np.mean(flags, axis=0))
    print(f"{primary.label}: false alarms at visits 2 to 6: {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    table = pd.read_csv(parser.parse_args().data / "parkinson-tables" / "telemonitoring.csv")
    table = table.sort_values(["subject#", "test_time"])
    table.insert(0, "session", (table.test_time.diff().abs() > 0.5).cumsum())
    rng = np.random.default_rng(0)
    for earlier in (3, 4, 5, 6):
        own_baseline(table, runs_of_visits, earlier, rng)
    for earlier in (3, 5):
        own_baseline(table, runs_within_a_session, earlier, rng)
    simulated_fluency(Primary.ANIMALS, 20, NormedTest.ANIMALS.sd, ANIMALS_RELIABILITY, rng)
    simulated_fluency(Primary.LETTERS, 28, NormedTest.LETTERS.sd, LETTERS_RELIABILITY, rng)
