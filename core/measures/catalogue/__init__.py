"""Every measure: its name, unit, plain meaning and the tasks it applies to."""

from core.measures.catalogue import speech, task_scores, voice
from core.measures.catalogue.measure import Group, Measure
from core.tasks import Task

__all__ = ["CATALOGUE", "Group", "Measure", "keys_of", "measures_for"]

CATALOGUE = {row.key: row for row in (*task_scores.ROWS, *speech.ROWS, *voice.ROWS)}


def measures_for(task: Task) -> list[Measure]:
    return [row for row in CATALOGUE.values() if task in row.tasks]


def keys_of(group: Group) -> list[str]:
    return [row.key for row in CATALOGUE.values() if row.group is group]
