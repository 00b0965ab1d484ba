"""The scores of the fluency tasks and the picture."""

from typing import Literal

from core.measures.catalogue.measure import Group, Measure
from core.tasks import FLUENCY_TASKS, Task


def _fluency(
    key: str,
    name: str,
    meaning: str,
    in_dementia: Literal["higher", "lower"] | None = None,
    *,
    unit: str = "",
    decimals: int = 0,
    headline: bool = False,
) -> Measure:
    return Measure(
        key, name, unit, meaning, Group.TASK_SCORE, FLUENCY_TASKS, decimals, headline, in_dementia
    )


def _content(
    key: str, name: str, unit: str, meaning: str, decimals: int = 0, headline: bool = False
) -> Measure:
    tasks = frozenset({Task.PICTURE})
    return Measure(key, name, unit, meaning, Group.TASK_SCORE, tasks, decimals, headline, "lower")


ROWS = (
    _fluency(
        "fluency_correct",
        "Correct words",
        "Different words that meet the task's rules, begun within the minute.",
        "lower",
        headline=True,
    ),
    _fluency(
        "fluency_repetitions",
        "Repeated answers",
        "Answers given before, in that form or another, unless the patient says so.",
        "higher",
        headline=True,
    ),
    _fluency(
        "fluency_intrusions",
        "Intrusions",
        "Answers that break the task's rules, unless the patient says so.",
        "higher",
        headline=True,
    ),
    _fluency(
        "fluency_undecided",
        "Words to decide",
        "Words that the scorer could not judge. They count once the clinician accepts them.",
    ),
    *(
        _fluency(
            f"fluency_{start}_{start + 15}s",
            f"Correct words, {start} to {start + 15} s",
            f"Correct words begun between {start} and {start + 15} seconds into the minute.",
            "lower",
        )
        for start in (0, 15, 30, 45)
    ),
    _fluency(
        "fluency_clusters",
        "Clusters",
        "Runs of two or more answers of one kind: farm animals, say, or words that begin with "
        "the same two letters.",
        "lower",
    ),
    _fluency(
        "fluency_cluster_size",
        "Cluster size",
        "The mean number of answers in a run after its first. A word on its own counts as 0.",
        decimals=1,
    ),
    _fluency(
        "fluency_switches",
        "Switches",
        "Moves from one run of answers to the next, words on their own included.",
        "lower",
    ),
    _fluency("fluency_time_s", "Time recorded", "How much of the minute was recorded.", unit="s"),
    _content(
        "content_units",
        "Content units",
        "",
        "The people, things and events on the picture's list that were mentioned, each once.",
        headline=True,
    ),
    _content(
        "content_share_pct",
        "Share of the picture described",
        "%",
        "Content units mentioned, over all those on the picture's list.",
    ),
    _content(
        "content_units_per_100_words",
        "Content units per 100 words",
        "",
        "How much the words convey. Talk that is fluent but empty scores low.",
        1,
    ),
)
