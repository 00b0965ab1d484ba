"""The arguments that `extract`, `evaluate` and `train` share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from core.tasks import Task

CohortPath = Annotated[
    Path,
    Argument(
        metavar="COHORT",
        help="A Pitt, ADReSS or ADReSSo folder, or a CSV or xlsx table with participant, label, "
        "and either audio or measures.",
    ),
]
Positive = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL",
        help="A label to set against control; repeat it for several. By default, dementia.",
    ),
]
OnlyTask = Annotated[
    Task | None,
    Option(help="The task to use among several, or that of a table which names none."),
]
VoiceOnly = Annotated[bool, Option("--voice-only", help="Recognise no words.")]
CorpusTranscripts = Annotated[
    bool,
    Option(
        "--corpus-transcripts",
        help="Use the cohort's own transcripts. Such a model can't score a clinic's recordings.",
    ),
]
Compare = Annotated[
    bool,
    Option("--compare", help="Give the acoustic network ComParE 2013. Needs openSMILE."),
]
Examiner = Annotated[
    bool,
    Option("--examiner", help="A second person speaks in a table's recordings."),
]
WorkerCount = Annotated[
    int | None,
    Option(min=1, help="Recordings to measure at once. By default one a core, up to 4."),
]
Folds = Annotated[int, Option(min=2, help="Folds of cross-validation, by participant.")]
LeaveOneOut = Annotated[bool, Option("--leave-one-out", help="One fold for each participant.")]
IgnoreSplit = Annotated[
    bool,
    Option("--ignore-split", help="Cross-validate everybody, though the cohort has a test split."),
]
WithoutSound = Annotated[
    bool,
    Option(
        "--without-sound",
        help="Leave out the members that listen to sound, and so can hear the room.",
    ),
]
Scenario = Annotated[
    Literal["S1", "S2", "S3", "S4"],
    Option(help="The voice member's inputs: S2 lacks XPC1, S3 lacks XPC2, and S4 both."),
]
Seed = Annotated[
    int,
    Option(min=0, max=2**31, help="The same seed gives the same result."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
