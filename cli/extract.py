"""`cogvox extract`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from cli import cohort_options as options
from core.errors import InputError


def extract(
    cohort_path: options.CohortPath,
    out: Annotated[
        Path, Option(metavar="TABLE", dir_okay=False, help="The CSV or xlsx table to write.")
    ],
    positive: options.Positive = None,
    task: options.OnlyTask = None,
    voice_only: options.VoiceOnly = False,
    corpus_transcripts: options.CorpusTranscripts = False,
    compare: options.Compare = False,
    examiner: options.Examiner = False,
    workers: options.WorkerCount = None,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Measure on this Dask cluster. Needs the cluster extra."),
    ] = None,
    ignore_split: Annotated[
        bool, Option("--ignore-split", help="Leave the cohort's test split out of the table.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Measure a cohort's recordings into a table. Run it again to resume."""
    from cli import cohort_printing as printing
    from cli.terminal import progress_on_stderr, say
    from core.cohorts.extraction import Extraction
    from core.cohorts.prepare import measure_cohort
    from core.cohorts.table import write_cohort_table

    if out.resolve() == cohort_path.resolve():
        raise InputError(f"--out would overwrite the cohort's own table, {out}. Give another name.")
    how = Extraction(voice_only, corpus_transcripts, compare, examiner, workers, scheduler)
    with progress_on_stderr() as progress:
        cohort = measure_cohort(
            cohort_path, how, positive or (), task, progress, use_split=not ignore_split
        )
    printing.print_left_out(cohort, stderr=as_json)
    write_cohort_table(cohort, out)
    recordings, people = len(cohort.entries), cohort.participants
    if as_json:
        counts = {"table": str(out), "participants": people, "recordings": recordings}
        print(json.dumps(counts | printing.left_out_json(cohort)))
    else:
        say(f"Wrote {out}. Recordings: {recordings}. Participants: {people}.")
