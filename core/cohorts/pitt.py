"""The Pitt corpus: `{Control,Dementia}/cookie/NNN-V.cha`, audio beside it or in a like tree."""

import re
from collections.abc import Sequence

from core.cohorts.cohort import Cohort, Entry, LeftOut
from core.cohorts.corpus_files import (
    AUDIO_SUFFIXES,
    CorpusFile,
    chat_facts,
    dementiabank_sources,
    first_of,
    with_facts,
)
from core.errors import InputError
from core.tasks import Task

_VISIT = re.compile(r"(?P<person>\d+)-\d+\w?")
_GROUP_FOLDERS = ("control", "dementia")


def read_pitt(files: Sequence[CorpusFile]) -> Cohort | None:
    """None if the files are not laid out as this corpus."""
    visits: dict[tuple[str, str], list[CorpusFile]] = {}
    other_tasks = set()
    for file in files:
        if _VISIT.fullmatch(file.stem) and file.suffix in (".cha", *AUDIO_SUFFIXES):
            if "cookie" in file.folders:
                group = next((name for name in file.folders[::-1] if name in _GROUP_FOLDERS), "")
                visits.setdefault((group, file.stem), []).append(file)
            else:
                other_tasks.add(file.folders[-1])
    if not visits:
        return None
    entries, left_out = [], []
    for (_, stem), found in sorted(visits.items()):
        person = stem.partition("-")[0]
        try:
            entries.append(_entry(person, found))
        except InputError as error:
            left_out.append(LeftOut(found[0].place, person, str(error)))
    cohort = Cohort("Pitt", tuple(entries), tuple(left_out))
    if other_tasks:
        skipped = ", ".join(sorted(other_tasks))
        return cohort.noting(f"Only the cookie folders are read, and not: {skipped}.")
    return cohort


def _entry(person: str, found: list[CorpusFile]) -> Entry:
    transcript, audio = first_of(found, ".cha"), first_of(found, *AUDIO_SUFFIXES)
    if transcript is None:
        # The Dementia folder holds MCI too, so a folder's name is no label.
        raise InputError("It has no .cha file, whose header gives the diagnosis.")
    entry = Entry(
        transcript.place, person, "", dementiabank_sources(audio, transcript), Task.PICTURE
    )
    return with_facts(entry, chat_facts(transcript.path))
