"""A cohort as a table, with one row a recording: read from anyone, and written by `extract`."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from core.cohorts.cohort import LIMITS, Cohort, Entry, Measurement, Sources, Split
from core.errors import InputError
from core.measures.catalogue import CATALOGUE, Group
from core.measures.input_names import (
    ACOUSTIC_PREFIX,
    COMPARE_PREFIX,
    DISFLUENCY_PREFIX,
    SILENCE_PREFIX,
    TURN_NAMES,
)
from core.speech.transcript import TranscriptSource
from core.tables.cells import column_key, folded, heading_key, is_missing
from core.tables.grids import UNDECODED, undecoded_error
from core.tables.read import read_table
from core.tables.table import Row, Table
from core.tables.write import Value, write_table
from core.tasks import Task

_DESCRIPTIVE = (
    *("participant", "label", "task", "age", "sex", "education", "mmse", "split"),
    *("audio", "transcript", "transcript_source", "analysis_version"),
)
_ALIASES = {
    **dict.fromkeys(("participant id", "subject", "subject id", "patient id"), "participant"),
    **dict.fromkeys(("audio file", "audio path"), "audio"),
    **dict.fromkeys(("transcript file", "transcript path"), "transcript"),
    **dict.fromkeys(("education years", "years of education"), "education"),
    **dict.fromkeys(("mmse score", "mmse total"), "mmse"),
    "age years": "age",
    "gender": "sex",
    **{measure.label: measure.key for measure in CATALOGUE.values()},
}
_INPUT_PREFIXES = (DISFLUENCY_PREFIX, ACOUSTIC_PREFIX, COMPARE_PREFIX, SILENCE_PREFIX)
_NEVER_NEGATIVE = {row.key for row in CATALOGUE.values() if row.group is Group.VOICE} - {"hnr_db"}
_SPLITS: dict[str, Split] = {"train": "train", "test": "test"}
_LISTED_COLUMNS = 12
_PADDING = re.compile(r"(?<!\d)0+(?=\d)")


def read_cohort_table(path: Path, use_split: bool = True) -> Cohort:
    table = read_table(path, ("participant", "label"), _ALIASES)
    _refuse_undecoded_units(table)
    if not use_split:
        table = replace(table, columns=tuple("" if c == "split" else c for c in table.columns))
    inputs = [column for column in table.columns if _is_input(column)]
    if not (inputs or {"audio", "transcript"} & set(table.columns)):
        raise InputError(
            f'{table.name} has no "audio" column, no "transcript" column and no column named as a '
            'measure, such as "f0_mean_hz". Add the one that holds the recordings.'
        )
    entries = [_entry(table, row, path.parent, inputs) for row in table.rows]
    cohort = Cohort(path.stem, tuple(_spelt_alike(entries)))
    known = {*_DESCRIPTIVE, *inputs, ""}
    if unread := [table.heading(column) for column in table.columns if column not in known]:
        more = ", \u2026" if len(unread) > _LISTED_COLUMNS else "."
        cohort = cohort.noting(f"Columns not used: {', '.join(unread[:_LISTED_COLUMNS])}{more}")
    if inputs and "audio" in table.columns and "analysis_version" not in table.columns:
        cohort = cohort.noting(
            "The table's own measures are used. To measure its audio, remove their columns."
        )
    return cohort


def write_cohort_table(cohort: Cohort, path: Path) -> None:
    write_table(path, _rows(cohort, path.parent))


def _is_input(column: str) -> bool:
    return column in CATALOGUE or column in TURN_NAMES or column.startswith(_INPUT_PREFIXES)


def _refuse_undecoded_units(table: Table) -> None:
    """A measure whose heading has lost its micro sign would pass for a column of no interest."""
    measures = {heading_key(name) for m in CATALOGUE.values() for name in (m.key, m.label)}
    for position, heading in enumerate(table.headings, 1):
        if UNDECODED.search(heading) and heading_key(UNDECODED.sub("u", heading)) in measures:
            raise undecoded_error(f"{table.name}, the heading of column {position}")


def _spelt_alike(entries: list[Entry]) -> Iterator[Entry]:
    """One person must not end up on both sides of a split as P01 and p01, or as 007 and 7."""
    people: dict[str, dict[object, Entry]] = {}
    for entry in entries:
        key = _PADDING.sub("", re.sub(r"^(\d+)\.0$", r"\1", folded(entry.participant)))
        earlier = people.setdefault(key, {})
        earlier.setdefault((entry.participant, entry.label, entry.sex), entry)
        for other in earlier.values():
            if other.participant != entry.participant:
                _require_same_person(other, entry)
        yield replace(entry, participant=next(iter(earlier.values())).participant)


def _require_same_person(first: Entry, second: Entry) -> None:
    facts = {"label": (first.label, second.label), "sex": (first.sex, second.sex)}
    for fact, (one, other) in facts.items():
        if one and other and folded(one) != folded(other):
            raise InputError(
                f'Participants "{first.participant}" ({first.place}) and "{second.participant}" '
                f"({second.place}) look like one person, but differ in {fact}. Write them alike "
                "if they are one person, or rename one of them."
            )


def _entry(table: Table, row: Row, folder: Path, inputs: list[str]) -> Entry:
    participant, label = (" ".join(table.text(row, c).split()) for c in ("participant", "label"))
    if is_missing(participant):
        raise table.error(
            row,
            "participant",
            "names nobody. Say whose recording this is, or delete the row if it is not data",
        )
    return Entry(
        place=table.place(row),
        participant=participant,
        # "None" may be somebody's word for a control, so it is not taken for a missing label.
        label="" if is_missing(label) and folded(label) != "none" else label,
        sources=Sources(
            _file(table.text(row, "audio"), folder), _file(table.text(row, "transcript"), folder)
        ),
        task=_choice(table, row, "task", {task.value: task for task in Task}),
        age=table.number(row, "age", *LIMITS["age"]),
        sex=table.sex(row, "sex"),
        education=table.number(row, "education", *LIMITS["education"]),
        mmse=table.number(row, "mmse", *LIMITS["mmse"]),
        split=_choice(table, row, "split", _SPLITS),
        measurement=_measurement(table, row, inputs) if inputs else None,
    )


def _measurement(table: Table, row: Row, columns: list[str]) -> Measurement:
    values = {c: table.number(row, c, 0 if c in _NEVER_NEGATIVE else -math.inf) for c in columns}
    return Measurement(
        {column: value for column, value in values.items() if value is not None},
        _choice(table, row, "transcript_source", {kind.value: kind for kind in TranscriptSource}),
        table.text(row, "analysis_version") or None,
    )


def _choice[Choice](
    table: Table, row: Row, column: str, choices: Mapping[str, Choice]
) -> Choice | None:
    text = table.text(row, column)
    if is_missing(text):
        return None
    for name, choice in choices.items():
        if column_key(name) == column_key(text):
            return choice
    raise table.error(row, column, f"is not one of: {', '.join(choices)}")


def _file(text: str, folder: Path) -> Path | None:
    """The table may come from Windows, and the files from a Mac."""
    if is_missing(text):
        return None
    written = text.replace("\\", "/")
    decomposed = folder / unicodedata.normalize("NFD", written)
    return decomposed if os.path.lexists(decomposed) else folder / written


def _rows(cohort: Cohort, folder: Path) -> Iterator[list[Value]]:
    measurements = [entry.measurement or Measurement({}) for entry in cohort.entries]
    present = {key for measurement in measurements for key in measurement.inputs}
    inputs = [*(key for key in CATALOGUE if key in present), *sorted(present - set(CATALOGUE))]
    yield [*_DESCRIPTIVE, *inputs]
    for entry, measurement in zip(cohort.entries, measurements, strict=True):
        yield [
            *(entry.participant, entry.label, entry.task, entry.age, entry.sex),
            *(entry.education, entry.mmse, entry.split),
            _relative(entry.sources.audio, folder),
            _relative(entry.sources.transcript, folder),
            *(measurement.transcript_source, measurement.analysis_version),
            *map(measurement.inputs.get, inputs),
        ]


def _relative(file: Path | None, folder: Path) -> str | None:
    if file is None:
        return None
    if file.absolute().anchor != folder.absolute().anchor:
        return file.absolute().as_posix()
    return Path(os.path.relpath(file, folder)).as_posix()
