"""`cogvox train`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from cli import cohort_options as options
from core.learning.methods import Method, Protocol


def train(
    cohort_path: options.CohortPath,
    out: Annotated[
        Path, Option(metavar="DIR", file_okay=False, help="The folder to save the model in.")
    ],
    method: Annotated[Method, Option(help="How to learn.")] = Method.COMBINED,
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
    """Train and evaluate a model, and say whether a clinic would activate it."""
    from cli import cohort_printing as printing
    from cli.terminal import progress_on_stderr
    from core.cohorts.extraction import Extraction
    from core.cohorts.prepare import load_dataset

    how = Extraction(voice_only, corpus_transcripts, compare, examiner, workers)
    protocol = Protocol(folds, leave_one_out, use_split=not ignore_split)
    with progress_on_stderr() as progress:
        cohort, dataset = load_dataset(
            cohort_path, how, positive or (), task, progress, use_split=protocol.use_split
        )
    printing.print_left_out(cohort, stderr=as_json)

    from core.learning.bundle import save_bundle
    from core.learning.train import train as run

    with progress_on_stderr() as progress:
        model = run(
            dataset,
            method,
            protocol,
            seed,
            progress,
            without_sound=without_sound,
            scenario=scenario,
        )
    save_bundle(model, out)
    card = model.card
    if as_json:
        saved = {"model": str(out), "id": card.id, "refusal": card.refusal, "caveats": card.caveats}
        print(json.dumps(saved | card.evaluation.to_json() | printing.left_out_json(cohort)))
    else:
        printing.print_evaluation(card.evaluation)
        printing.print_activation(card, out)
