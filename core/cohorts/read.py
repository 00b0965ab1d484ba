"""Opens whatever the user calls a cohort."""

from dataclasses import replace
from pathlib import Path

from core.cohorts.adress import read_adress
from core.cohorts.cohort import Cohort
from core.cohorts.corpus_files import corpus_files
from core.cohorts.pitt import read_pitt
from core.cohorts.table import read_cohort_table
from core.errors import InputError


def read_cohort(path: Path, use_split: bool = True) -> Cohort:
    """Read a CSV or xlsx table, or a Pitt, ADReSS or ADReSSo folder. No audio is opened yet."""
    if not path.is_dir():
        return read_cohort_table(path, use_split)
    files = corpus_files(path)
    candidates = (read_pitt(files), read_adress(files, "ADReSS"), read_adress(files, "ADReSSo"))
    found = [cohort for cohort in candidates if cohort]
    if len(found) > 1:
        names = " and ".join(cohort.name for cohort in found)
        raise InputError(
            f"{path} holds {names}, which share people under different names. "
            "Give the folder of one of them."
        )
    if not found:
        tables = [file.path for file in files if file.suffix in (".csv", ".xlsx")]
        example = f", such as {tables[0]}" if tables else ""
        raise InputError(
            f"{path} is not laid out as Pitt, ADReSS or ADReSSo. For any other corpus, give a "
            f"table with the columns participant, label and audio{example}."
        )
    [cohort] = found
    if use_split:
        return cohort
    return cohort.with_entries(replace(entry, split=None) for entry in cohort.entries)
