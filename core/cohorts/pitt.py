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
_GROUPS = ("control", "dementia")
_TASKS = ("cookie", "fluency", "recall", "sentence")


def read_pitt(files: Sequence[CorpusFile]) -> Cohort | None:
    """None if the files are not laid out as this corpus."""
    namesakes: dict[str, list[CorpusFile]] = {}
    for file in files:
        if _VISIT.fullmatch(file.stem) and file.suffix in (".cha", *AUDIO_SUFFIXES):
            namesakes.setdefault(file.stem, []).append(file)
    visits: dict[tuple[str, str], list[CorpusFile]] = {}
    other_tasks = set()
    for stem, found in namesakes.items():
        cookie = _of_the_picture(found)
        other_tasks |= {file.folders[-1] for file in found if file not in cookie}
        # The groups' folders matter only where the name alone leaves a choice.
        is_unique = len({file.suffix for file in cookie}) == len(cookie)
        for file in cookie:
            group = _named_by(cookie[0] if is_unique else file, _GROUPS)
            visits.setdefault((group, stem), []).append(file)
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


def _of_the_picture(namesakes: list[CorpusFile]) -> list[CorpusFile]:
    """Audio in no task's folder is the picture's too, if nothing else could be."""
    cookie = [file for file in namesakes if _named_by(file, _TASKS) == "cookie"]
    loose = [file for file in namesakes if file.suffix != ".cha" and not _named_by(file, _TASKS)]
    is_unique = len({file.folders for file in loose}) == 1 and len(namesakes) == len(loose) + 1
    return cookie + loose if is_unique and first_of(cookie, ".cha") else cookie


def _named_by(file: CorpusFile, names: Sequence[str]) -> str:
    """Which of `names` is a word of the nearest folder that has one, as in "Control-audio"."""
    words = (word for folder in file.folders[::-1] for word in re.findall("[a-z]+", folder))
    return next((word for word in words if word in names), "")


def _entry(person: str, found: list[CorpusFile]) -> Entry:
    transcript, audio = first_of(found, ".cha"), first_of(found, *AUDIO_SUFFIXES)
    if transcript is None:
        # The Dementia folder holds MCI too, so a folder's name is no label.
        raise InputError("It has no .cha file, whose header gives the diagnosis.")
    entry = Entry(
        transcript.place, person, "", dementiabank_sources(audio, transcript), Task.PICTURE
    )
    return with_facts(entry, chat_facts(transcript.path))
