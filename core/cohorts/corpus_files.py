"""The files of a downloaded corpus, and what they say about each participant."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.cohorts.cohort import LIMITS, Entry, Sources
from core.errors import InputError
from core.tables.cells import is_missing, parse_number, parse_sex

AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".m4a", ".mp4")
"""In order of preference, where a recording comes in several."""

_NOT_RECORDINGS = {"__macosx", "0wav", "0extra", "normalised_audio-chunks", "progression"}
_PARTICIPANT_HEADER = re.compile(r"^@ID:\s*(?:[^|\n]*\|){2}PAR\|(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    place: str
    folders: tuple[str, ...]
    """From the corpus's own folder down, in lower case."""

    @property
    def stem(self) -> str:
        return self.path.stem.lower()

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def corpus_files(root: Path) -> list[CorpusFile]:
    """Audio often lies on another disk, so links are followed, each target once."""
    files, seen = [], set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        here = Path(folder)
        if here.resolve() in seen:
            subfolders.clear()
            continue
        seen.add(here.resolve())
        subfolders[:] = sorted(name for name in subfolders if _is_wanted(name))
        within = here.relative_to(root)
        folders = tuple(name.lower() for name in (root.resolve().name, *within.parts))
        files += [
            CorpusFile(here / name, (within / name).as_posix(), folders)
            for name in sorted(filter(_is_wanted, names))
        ]
    return files


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _NOT_RECORDINGS


def first_of(files: Iterable[CorpusFile], *suffixes: str) -> CorpusFile | None:
    matching = (file for file in files if file.suffix in suffixes)
    return min(matching, key=lambda file: suffixes.index(file.suffix), default=None)


def dementiabank_sources(
    audio: CorpusFile | None, transcript: CorpusFile | None, segmentation: CorpusFile | None = None
) -> Sources:
    """All three corpora are interviews."""
    return Sources(
        audio.path if audio else None,
        transcript.path if transcript else None,
        segmentation.path if segmentation else None,
        examiner=True,
    )


def chat_facts(transcript: Path) -> dict[str, str]:
    """The participant's header fields. DementiaBank keeps the MMSE in the slot for education."""
    try:
        header = _PARTICIPANT_HEADER.search(transcript.read_text("utf-8-sig", errors="replace"))
    except OSError as error:
        raise InputError(f"The transcript can't be read: {error.strerror}.") from None
    if header is None:
        return {}
    age, sex, group, _, _, mmse, *_ = [*map(str.strip, header[1].split("|")), *[""] * 6]
    return {"age": age.partition(";")[0], "sex": sex, "label": group, "mmse": mmse}


def with_facts(entry: Entry, facts: Mapping[str, str]) -> Entry:
    """Fill in what `entry` lacks. Nobody can correct a corpus, so an odd value counts as absent."""
    if entry.sex is None:
        with suppress(ValueError):
            entry = replace(entry, sex=parse_sex(facts.get("sex", "")))
    label = facts.get("label", "")
    return replace(
        entry,
        label=entry.label or ("" if is_missing(label) else label),
        age=_number(facts, "age") if entry.age is None else entry.age,
        mmse=_number(facts, "mmse") if entry.mmse is None else entry.mmse,
    )


def _number(facts: Mapping[str, str], name: str) -> float | None:
    low, high = LIMITS[name]
    with suppress(ValueError):
        value = parse_number(facts.get(name, ""))
        return value if low <= value <= high else None
    return None
