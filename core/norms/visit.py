"""All the normed scores that one visit's measures allow."""

from collections.abc import Mapping

from core.norms.expected import (
    TEST_OF_TASK,
    Demographics,
    NoNorm,
    NormedScore,
    NormedTest,
    against_norms,
)
from core.norms.primary import Primary, Values
from core.tasks import Task

_TASKS: dict[NormedTest, tuple[Task, ...]] = {test: (task,) for task, test in TEST_OF_TASK.items()}
_TASKS[NormedTest.LETTERS] = Primary.LETTERS.traits.tasks


def visit_norms(
    values: Values, problems: Mapping[Task, str], who: Demographics, moca: int | None = None
) -> dict[NormedTest, NormedScore | NoNorm]:
    """`problems` names the recordings that are not good enough to judge a patient by."""
    norms: dict[NormedTest, NormedScore | NoNorm] = {}
    for test, tasks in _TASKS.items():
        if not all("fluency_correct" in values.get(task, {}) for task in tasks):
            continue
        count = sum(values[task]["fluency_correct"] for task in tasks)
        times_s = [values[t]["fluency_time_s"] for t in tasks if "fluency_time_s" in values[t]]
        if any(task in problems for task in tasks):
            norms[test] = NoNorm(test, count, "the recording is not good enough")
        else:
            norms[test] = against_norms(test, count, who, min(times_s, default=None))
    if moca is not None:
        norms[NormedTest.MOCA] = against_norms(NormedTest.MOCA, moca, who)
    return norms
