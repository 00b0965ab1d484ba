"""`cogvox evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from cli import cohort_options as options
from core.learning.methods import Method, Protocol

REPORT_NAME = "index.html"


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise BadParameter("give a share between 0 and 1, such as 0.1 for 10%.")
    return value


def evaluate(
    cohort_path: options.CohortPath,
    method: Annotated[
        list[Method] | None,
        Option(help="Repeat it for several. By default, all that the cohort can feed."),
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Write an HTML report there.")
    ] = None,
    prevalence: Annotated[
        float | None,
        Option(callback=_share, help="Give predictive values at this prevalence, such as 0.1."),
    ] = None,
    paper_tables: Annotated[
        bool, Option("--paper-tables", help="Print both papers' tables, with scenarios S1 to S4.")
    ] = False,
    positive: options.Positive = None,
    task: options.OnlyTask = None,
    voice_only: options.VoiceOnly = False,
    corpus_transcripts: options.CorpusTranscripts = False,
    compare: options.Compare = False,
    examiner: options.Examiner = False,
    workers: options.WorkerCount = None,
    folds: options.Folds = Protocol.folds,
    leave_one_out: options.LeaveOneOut = False,
    ignore_split: options.IgnoreSplit = False,
    without_sound: options.WithoutSound = False,
    scenario: options.Scenario = "S1",
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Test methods on people that they never saw, beside controls for age, sex and noise."""
    from cli import cohort_printing as printing
    from cli.terminal import progress_on_stderr, say
    from core.cohorts.extraction import Extraction
    from core.cohorts.prepare import load_dataset
    from core.reports.evaluation import tables

    how = Extraction(voice_only, corpus_transcripts, compare, examiner, workers)
    protocol = Protocol(folds, leave_one_out, use_split=not ignore_split)
    with progress_on_stderr() as progress:
        cohort, dataset = load_dataset(
            cohort_path, how, positive or (), task, progress, use_split=protocol.use_split
        )
    printing.print_left_out(cohort, stderr=as_json)

    from core.learning.evaluate import evaluate as run

    with progress_on_stderr() as progress:
        evaluation = run(
            dataset,
            method,
            protocol,
            seed,
            progress,
            without_sound=without_sound,
            scenario=scenario,
        )
    if as_json:
        document = evaluation.to_json() | printing.left_out_json(cohort)
        if prevalence:
            for name, result in evaluation.methods.items():
                values = {"prevalence": prevalence} | asdict(result.predictive_values(prevalence))
                document["methods"][name]["predictive_values"] = values
        print(json.dumps(document))
    else:
        more = [tables.predictive_table(evaluation, [prevalence])] if prevalence else []
        printing.print_evaluation(evaluation, more + tables.paper_tables(evaluation) * paper_tables)
    if report:
        from core.reports.evaluation.page import evaluation_html
        from core.tables.write import write_private

        html = evaluation_html(evaluation, dataset, cohort, prevalence)
        write_private(report / REPORT_NAME, html.encode(errors="replace"))
        say(f"Wrote {report / REPORT_NAME}", stderr=as_json)
