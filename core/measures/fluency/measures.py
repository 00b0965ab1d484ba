"""The numbers on a score sheet."""

from core.measures.fluency.score import vocabulary_of
from core.measures.fluency.sheet import MINUTE_S, FluencySheet, Verdict
from core.measures.measured import Measured

QUARTER_S = 15
QUARTER_KEYS = ("fluency_0_15s", "fluency_15_30s", "fluency_30_45s", "fluency_45_60s")
_CLUSTER_KEYS = ("fluency_clusters", "fluency_cluster_size", "fluency_switches")
_COUNTED = {
    "fluency_correct": Verdict.CORRECT,
    "fluency_repetitions": Verdict.REPETITION,
    "fluency_intrusions": Verdict.INTRUSION,
    "fluency_undecided": Verdict.UNKNOWN,
}
_QUARTER_NEEDS_S = 10


def fluency_measures(sheet: FluencySheet) -> Measured:
    counts = {key: float(len(sheet.having(verdict))) for key, verdict in _COUNTED.items()}
    return Measured(counts) | _timing(sheet) | _clustering(sheet)


def clusters_of(sheet: FluencySheet) -> list[list[str]]:
    """Runs of successive answers that all share a subcategory, after Troyer et al. (1997).
    Repetitions take part, since they show how the search went."""
    vocabulary = vocabulary_of(sheet.task)
    runs: list[list[str]] = []
    shared: frozenset[str] = frozenset()
    for entry in sheet.having(Verdict.CORRECT, Verdict.REPETITION):
        groups = vocabulary.groups(entry.item)
        if shared := shared & groups:
            runs[-1].append(entry.item)
        else:
            runs.append([entry.item])
            shared = groups
    return runs


def _timing(sheet: FluencySheet) -> Measured:
    if sheet.start_s is None:
        return Measured.withholding((*QUARTER_KEYS, "fluency_time_s"), "the words have no times")
    if sheet.duration_s is None:
        recorded_s = MINUTE_S
        measured = Measured.withholding(["fluency_time_s"], "the recording's length is unknown")
    else:
        recorded_s = min(MINUTE_S, sheet.duration_s - sheet.start_s)
        measured = Measured({"fluency_time_s": recorded_s})
    times_s = [(entry.start_s or 0.0) - sheet.start_s for entry in sheet.having(Verdict.CORRECT)]
    # A word accepted from just outside the minute goes to the nearest quarter.
    quarters = [min(max(int(time_s // QUARTER_S), 0), 3) for time_s in times_s]
    for quarter, key in enumerate(QUARTER_KEYS):
        if recorded_s >= quarter * QUARTER_S + _QUARTER_NEEDS_S:
            measured |= Measured({key: float(quarters.count(quarter))})
        else:
            measured |= Measured.withholding([key], f"only {recorded_s:.0f} s were recorded")
    return measured


def _clustering(sheet: FluencySheet) -> Measured:
    runs = clusters_of(sheet)
    answers = sum(map(len, runs))
    if answers < 2:
        return Measured.withholding(_CLUSTER_KEYS, "needs two answers")
    values = (sum(len(run) > 1 for run in runs), answers / len(runs) - 1, len(runs) - 1)
    return Measured(dict(zip(_CLUSTER_KEYS, map(float, values), strict=True)))
