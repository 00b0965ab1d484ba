"""Finished analyses, by the content of their files. It holds numbers: no audio, words or names."""

import hashlib
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from core.analysis.result import ANALYSIS_VERSION
from core.cohorts.job import Job, Outcome
from core.errors import InputError
from core.settings import Settings
from core.tables.write import write_private

_FORMAT = 1
_OUTCOME = TypeAdapter(Outcome)


class Cache:
    def __init__(self) -> None:
        settings = Settings()
        self._folder = settings.cache_dir / "cohorts"
        self._recogniser = settings.whisper

    def key(self, job: Job) -> str:
        """Changes with anything that could change the outcome, and not when a file is moved."""
        files = job.sources
        contents = [_content(file) for file in (files.audio, files.transcript, files.segmentation)]
        unplaced = replace(
            job, sources=replace(files, audio=None, transcript=None, segmentation=None)
        )
        recogniser = self._recogniser if job.recognises else None
        description = repr((_FORMAT, ANALYSIS_VERSION, recogniser, unplaced, contents))
        return hashlib.sha256(description.encode()).hexdigest()

    def get(self, key: str) -> Outcome | None:
        try:
            return _OUTCOME.validate_json((self._folder / f"{key}.json").read_bytes())
        except OSError, ValidationError:
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Measures can't be kept in {self._folder}: {error.strerror}. "
                "Set COGVOX_CACHE_DIR to another folder."
            ) from None
        write_private(self._folder / f"{key}.json", _OUTCOME.dump_json(outcome))


def _content(path: Path | None) -> tuple[str, str] | None:
    if path is None:
        return None
    try:
        if not path.is_file():
            raise InputError(f"The file {path} is missing.")
        with path.open("rb") as file:
            return path.suffix.lower(), hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"The file {path} can't be read: {error.strerror}.") from None
