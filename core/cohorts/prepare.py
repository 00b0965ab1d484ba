"""From a path to what `extract` writes, and to what models learn from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from core.cohorts.cohort import CONTROL, Cohort, Entry, Measurement
from core.cohorts.extraction import Extraction, extract
from core.cohorts.read import read_cohort
from core.cohorts.selection import select_groups, select_task, the_condition
from core.errors import InputError
from core.learning.methods import Progress
from core.tasks import Task

if TYPE_CHECKING:
    from core.learning.dataset import Dataset

_LISTED_REASONS = 5


def _quietly(_done: float, _step: str) -> None:
    pass


def measure_cohort(
    path: Path,
    how: Extraction | None = None,
    positive: Sequence[str] = (),
    task: Task | None = None,
    progress: Progress = _quietly,
    *,
    use_split: bool = True,
) -> Cohort:
    """Measure a cohort, whether or not it is enough to learn from."""
    cohort = select_groups(select_task(read_cohort(path, use_split), task), positive)
    cohort = extract(cohort, how or Extraction(), progress)
    _require_entries(cohort)
    return cohort


def load_dataset(
    path: Path,
    how: Extraction | None = None,
    positive: Sequence[str] = (),
    task: Task | None = None,
    progress: Progress = _quietly,
    *,
    use_split: bool = True,
) -> tuple[Cohort, Dataset]:
    """Measure a cohort for `evaluate` or `train`."""
    cohort = select_groups(select_task(read_cohort(path, use_split), task, only_one=True), positive)
    # A cohort that can't be learnt from is refused before hours go into measuring it.
    to_dataset(cohort)
    cohort = _without_copies(extract(cohort, how or Extraction(), progress))
    return cohort, to_dataset(cohort)


def to_dataset(cohort: Cohort) -> Dataset:
    """`cohort` has had its groups and one task selected."""
    import pandas as pd

    from core.learning.dataset import Dataset

    _require_entries(cohort)
    _require_people_on_one_side(cohort)
    entries = cohort.entries
    people = pd.DataFrame(
        {
            "participant": [entry.participant for entry in entries],
            "label": [int(entry.label != CONTROL) for entry in entries],
            "age": pd.Series([entry.age for entry in entries], dtype=float),
            "sex": [entry.sex for entry in entries],
            "mmse": pd.Series([entry.mmse for entry in entries], dtype=float),
            "split": [entry.split for entry in entries],
        }
    )
    inputs = pd.DataFrame([_measured(entry).inputs for entry in entries], dtype=float)
    source = _shared(cohort, "transcript source", lambda e: _measured(e).transcript_source)
    version = _shared(cohort, "analysis version", lambda e: _measured(e).analysis_version)
    with _saying_who_is_left_out(cohort):
        return Dataset(
            pd.concat([people, inputs.sort_index(axis=1)], axis=1),
            task=entries[0].task or Task.PICTURE,
            positive=the_condition(cohort),
            transcript_source=source,
            name=cohort.name,
            analysis_version=version,
            age_matched=cohort.age_matched,
        )


def _measured(entry: Entry) -> Measurement:
    return entry.measurement or Measurement({})


def _shared[Value](
    cohort: Cohort, what: str, value_of: Callable[[Entry], Value | None]
) -> Value | None:
    """Rows measured in different ways would teach a model the difference between the ways."""
    places = {value: e.place for e in reversed(cohort.entries) if (value := value_of(e))}
    if len(places) > 1:
        found = " but ".join(f"{value} in {place}" for value, place in places.items())
        raise InputError(f"The {what} is {found}. Extract the whole cohort in one way.")
    return next(iter(places), None)


def _without_copies(cohort: Cohort) -> Cohort:
    """One recording filed under two people would be learnt from and then tested on."""
    originals: dict[int, Entry] = {}

    def copied(entry: Entry) -> str | None:
        inputs = _measured(entry).inputs
        # Fewer or rounder numbers than those of a voice can agree by chance.
        if not {"f0_mean_hz", "jitter_local_pct", "shimmer_local_pct"} <= inputs.keys():
            return None
        original = originals.setdefault(hash(frozenset(inputs.items())), entry)
        if original.participant == entry.participant:
            return None
        return f"It is the same recording as {original.place}, which is somebody else's."

    return cohort.leaving_out(copied)


def _require_people_on_one_side(cohort: Cohort) -> None:
    tested = {entry.participant: entry for entry in cohort.entries if entry.split == "test"}
    for entry in cohort.entries:
        if entry.split != "test" and entry.participant in tested:
            raise InputError(
                f"Participant {entry.participant} is in the training split ({entry.place}) and in "
                f"the test split ({tested[entry.participant].place}). Put each person on one side."
            )


def _require_entries(cohort: Cohort) -> None:
    if not cohort.entries:
        with _saying_who_is_left_out(cohort):
            raise InputError("No recording of the cohort can be used.")


@contextmanager
def _saying_who_is_left_out(cohort: Cohort) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        lines = [str(error)]
        if cohort.left_out:
            lines.append(f"Recordings left out: {len(cohort.left_out)}, among them")
        for reason, items in list(cohort.left_out_by_reason().items())[:_LISTED_REASONS]:
            others = f" and {len(items) - 1} more" if len(items) > 1 else ""
            lines.append(f"  {items[0].place}{others}: {reason}")
        raise InputError("\n".join(lines)) from None
