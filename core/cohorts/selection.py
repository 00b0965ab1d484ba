"""Chooses the groups and the task that a model is about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.cohorts.cohort import CONTROL, DEMENTIA, Cohort, Entry
from core.errors import InputError
from core.tables.cells import column_key
from core.tasks import Task

_CONTROLS = {CONTROL, "controls", "healthy", "healthy_control", "hc", "cn"}
_DEMENTIAS = {DEMENTIA, "probablead", "possiblead", "probable_ad", "possible_ad"}
_LISTED_LABELS = 10


def select_groups(cohort: Cohort, positive: Sequence[str] = ()) -> Cohort:
    """Keep the controls and the `positive` labels, which become one group with one name.

    By default those are the labels that mean dementia. A cohort with none keeps all its labels.
    """
    cohort = cohort.leaving_out(lambda entry: None if entry.label else "It has no label.")
    conditions = _conditions(cohort)
    chosen = _chosen(conditions, positive)
    names = dict.fromkeys(_CONTROLS, CONTROL) | conditions
    if chosen:
        name = DEMENTIA if chosen <= _DEMENTIAS else " or ".join(names[k] for k in sorted(chosen))
        names = dict.fromkeys(_CONTROLS, CONTROL) | dict.fromkeys(chosen, name)

    def unchosen(entry: Entry) -> str | None:
        key = _key(entry.label)
        return None if key in names else f"It is labelled {conditions[key]}; see --positive."

    cohort = cohort.leaving_out(unchosen)
    return cohort.with_entries(replace(e, label=names[_key(e.label)]) for e in cohort.entries)


def select_task(cohort: Cohort, task: Task | None = None, *, only_one: bool = False) -> Cohort:
    """Keep `task`, which is also that of a cohort that names none.

    A model scores `only_one` task: by default the cohort's only one, or else picture description.
    """
    named = {entry.task for entry in cohort.entries if entry.task}
    if not named:
        return cohort.with_entries(replace(e, task=task or Task.PICTURE) for e in cohort.entries)
    cohort = cohort.leaving_out(lambda entry: None if entry.task else "It has no task.")
    if task is None and only_one and len(named) > 1:
        task = Task.PICTURE
    if task is None:
        return cohort
    if task not in named:
        raise InputError(
            f"The cohort has no {task} recordings, and a model is for one task. "
            f"Choose with --task among: {', '.join(sorted(named))}."
        )
    return cohort.leaving_out(
        lambda entry: None if entry.task is task else f"Its task is {entry.task}; see --task."
    )


def the_condition(cohort: Cohort) -> str:
    """The name of the group that is set against the controls."""
    conditions = _conditions(cohort)
    places = {entry.label: entry.place for entry in reversed(cohort.entries)}
    listed = _listed([f"{label} (first in {places[label]})" for label in conditions.values()])
    if not any(entry.label == CONTROL for entry in cohort.entries):
        raise InputError(
            f"The cohort has no control group: its labels are {listed}. "
            f'Label the people without the condition "{CONTROL}".'
        )
    if not conditions:
        raise InputError(
            "The cohort has one class only: everybody is a control. "
            "Add people labelled with the condition's name."
        )
    if len(conditions) > 1:
        raise InputError(
            f"The cohort has several conditions: {listed}. "
            "Choose those to set against the controls with --positive."
        )
    return next(iter(conditions.values()))


def _key(label: str) -> str:
    """Case and a full stop make no other label, but "MCI+" is not "MCI-"."""
    signs = label[len(label.rstrip("+-")) :]
    return column_key(label) + signs


def _conditions(cohort: Cohort) -> dict[str, str]:
    """Each condition's commonest spelling, by its key."""
    spellings = Counter(entry.label for entry in cohort.entries).most_common()
    found = {_key(label): label for label, _ in reversed(spellings)}
    return {key: found[key] for key in sorted(found.keys() - _CONTROLS)}


def _chosen(conditions: dict[str, str], positive: Sequence[str]) -> set[str]:
    dementias = conditions.keys() & _DEMENTIAS
    chosen: set[str] = set()
    for label in positive:
        meant = dementias if _key(label) == DEMENTIA else conditions.keys() & {_key(label)}
        if not meant:
            raise InputError(
                f'--positive "{label}" is not a condition in this cohort. '
                f"Its conditions are: {_listed(list(conditions.values()))}."
            )
        chosen |= meant
    return chosen or dementias


def _listed(labels: list[str]) -> str:
    more = ", \u2026" if len(labels) > _LISTED_LABELS else ""
    return ", ".join(labels[:_LISTED_LABELS]) + more or "none"
