"""The ADReSS and ADReSSo challenge sets.

Both keep one recording a person: training recordings in a folder named for their group, test
recordings in a flat folder, and the rest in small tables whose names vary between downloads.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.audio.sound import Span
from core.cohorts.cohort import CONTROL, DEMENTIA, Cohort, Entry, LeftOut
from core.cohorts.corpus_files import (
    AUDIO_SUFFIXES,
    CorpusFile,
    chat_facts,
    dementiabank_sources,
    first_of,
    with_facts,
)
from core.errors import InputError
from core.tables.cells import folded
from core.tables.read import read_table
from core.tasks import Task

_NAMES = {"ADReSS": re.compile(r"s\d{3}"), "ADReSSo": re.compile(r"adrs(?:o|dt)\d+")}
_GROUP_FOLDERS = {"cc": CONTROL, "cn": CONTROL, "cd": DEMENTIA, "ad": DEMENTIA}
_LABELS = _GROUP_FOLDERS | {"0": CONTROL, "control": CONTROL, "1": DEMENTIA, "probablead": DEMENTIA}
_FACTS_HEADER = re.compile(rb"[^\r\n]*\b(?:id|adressfname)\b[\"' \t]*[,;\t]", re.IGNORECASE)
_ALIASES = {"adressfname": "id", "dx": "label", "gender": "sex"}


def read_adress(files: Sequence[CorpusFile], name: str) -> Cohort | None:
    """None if the files are not laid out as the set of this `name`."""
    people: dict[str, list[CorpusFile]] = {}
    for file in files:
        if _NAMES[name].fullmatch(file.stem):
            people.setdefault(file.stem, []).append(file)
    if not any(file.folders[-1] in _GROUP_FOLDERS for found in people.values() for file in found):
        return None
    facts = _tabled_facts([file for file in files if file.stem not in people])
    entries, left_out = [], []
    for person, found in sorted(people.items()):
        try:
            entries.append(_entry(found, facts.get(person, [])))
        except InputError as error:
            left_out.append(LeftOut(found[0].place, found[0].path.stem, str(error)))
    cohort = Cohort(name, tuple(entries), tuple(left_out), age_matched=True)
    if any(not entry.label for entry in entries):
        return cohort.noting(
            "The test set's labels come as a separate file, with the columns ID and Label (or Dx). "
            "Put it anywhere in the corpus's folder to be scored on the official split."
        )
    return cohort


def examiner_turns(segmentation: Path) -> tuple[Span, ...]:
    """The INV rows of an ADReSSo segmentation, whose times are in milliseconds."""
    table = read_table(segmentation, ("speaker", "begin", "end"))
    turns = []
    for row in table.rows:
        begin_ms, end_ms = table.number(row, "begin", 0), table.number(row, "end", 0)
        if folded(table.text(row, "speaker")) != "par" and begin_ms is not None and end_ms:
            turns.append(Span(begin_ms / 1000, end_ms / 1000))
    return tuple(turn for turn in sorted(turns) if turn.duration_s > 0)


def _entry(found: list[CorpusFile], tabled: list[dict[str, str]]) -> Entry:
    groups = {_GROUP_FOLDERS.get(file.folders[-1], "") for file in found}
    if len(groups) > 1:
        raise InputError("Its files lie in the folders of different groups or splits.")
    [group] = groups
    audio, transcript = first_of(found, *AUDIO_SUFFIXES), first_of(found, ".cha")
    segmentation = first_of(found, ".csv")
    named = audio or found[0]
    sources = dementiabank_sources(audio, transcript, segmentation)
    entry = Entry(named.place, named.path.stem, group, sources, Task.PICTURE)
    for facts in tabled:
        entry = with_facts(entry, facts)
    if transcript:
        entry = with_facts(entry, chat_facts(transcript.path) | {"label": "", "mmse": ""})
    label = _LABELS.get(folded(entry.label), entry.label)
    return replace(entry, label=label, split="train" if group else "test")


def _tabled_facts(files: Sequence[CorpusFile]) -> dict[str, list[dict[str, str]]]:
    facts: dict[str, list[dict[str, str]]] = {}
    for file in files:
        if file.suffix in (".txt", ".csv") and _FACTS_HEADER.match(file.path.read_bytes()):
            table = read_table(file.path, ("id",), _ALIASES)
            for row in table.rows:
                given = {name: table.text(row, name) for name in ("label", "age", "sex", "mmse")}
                facts.setdefault(Path(table.text(row, "id")).stem.lower(), []).append(given)
    return facts
