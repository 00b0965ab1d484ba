"""What `analyze` prints for one file: a line of JSON, or tables for a person."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rich import box
from rich.table import Table

from cli.terminal import console, say
from core.analysis.result import Analysis
from core.errors import CogvoxError
from core.learning.score import Score, Unscored, mmse_sentence, sentence
from core.measures.catalogue import Group, measures_for
from core.norms.expected import Demographics, NoNorm, NormedScore
from core.norms.visit import visit_norms
from core.speech.transcript import Speaker

if TYPE_CHECKING:
    from core.learning.model import Model


@dataclass(frozen=True)
class Report:
    file: str
    analysis: Analysis
    who: Demographics
    model: Model | None

    @cached_property
    def outcome(self) -> Score | Unscored | None:
        analysis = self.analysis
        if self.model is None:
            return None
        if analysis.problem:
            return Unscored(analysis.problem)
        return self.model.score(analysis.inputs, analysis.task, analysis.transcript_source)

    @cached_property
    def norm(self) -> NormedScore | NoNorm | None:
        task, problem = self.analysis.task, self.analysis.problem
        values = {task: self.analysis.measured.values}
        norms = visit_norms(values, {task: problem} if problem else {}, self.who)
        return next(iter(norms.values()), None)


def print_failure(file: str, error: CogvoxError, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"file": file, "error": str(error)}), flush=True)
    else:
        say(f"{file}: {error}", stderr=True)


def print_json(report: Report) -> None:
    analysis, outcome, norm = report.analysis, report.outcome, report.norm
    line: dict[str, Any] = {
        "file": report.file,
        "task": analysis.task,
        "analysis_version": analysis.version,
        "transcript_source": analysis.transcript_source,
        "quality": asdict(analysis.voice.quality) if analysis.voice else None,
        "measures": analysis.measured.values,
        "withheld": dict(analysis.measured.withheld),
        "words": [
            {"text": w.text, "start_s": w.start_s, "end_s": w.end_s, "speaker": w.speaker}
            for w in analysis.words
        ],
        "pauses": [asdict(pause) for pause in analysis.pauses],
        "norms": {},
        "prediction": None,
    }
    if isinstance(norm, NormedScore):
        line["norms"]["fluency_correct"] = {"z": norm.z, "percentile": norm.percentile}
    elif norm:
        line["withheld"]["norms"] = norm.reason
    if isinstance(outcome, Score) and report.model:
        line["prediction"] = outcome.to_json() | {"synthetic": report.model.card.synthetic}
    elif isinstance(outcome, Unscored):
        line["withheld"]["prediction"] = outcome.reason
    print(json.dumps(line), flush=True)


def print_tables(report: Report) -> None:
    analysis, outcome = report.analysis, report.outcome
    say(f"{report.file}: {analysis.task.protocol.name}")
    if outcome and report.model:
        say(sentence(outcome, report.model.card.positive, report.model.card.synthetic))
    elif analysis.problem:
        say(analysis.problem)
    if isinstance(outcome, Score) and outcome.mmse is not None:
        say(mmse_sentence(outcome))
    if report.norm:
        say(report.norm.sentence)
    console().print(_measure_table(analysis))
    if analysis.hearing and analysis.hearing.transcript:
        for words in analysis.hearing.transcript.utterances():
            said = " ".join(word.text + word.punctuation for word in words)
            say(f"  {'Examiner: ' * (words[0].speaker is Speaker.EXAMINER)}{said}")
    say("")


def _measure_table(analysis: Analysis) -> Table:
    table, measured = Table("Measure", "Value", box=box.SIMPLE_HEAD), analysis.measured
    for group in Group:
        rows = [row for row in measures_for(analysis.task) if row.group is group]
        if not any(row.key in measured.values for row in rows):
            if rows:
                table.add_row(group, f"not measured: {measured.withheld[rows[0].key]}")
            continue
        table.add_row(group, style="bold")
        for row in rows:
            if row.key in measured.values:
                table.add_row(f"  {row.name}", row.format(measured.values[row.key]))
            else:
                table.add_row(f"  {row.name}", f"not measured: {measured.withheld[row.key]}")
    return table
