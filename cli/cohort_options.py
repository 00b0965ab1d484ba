"""The arguments that `extract`, `evaluate` and `train` share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from core.tasks import Task

_WHO, _MEASURING, _TESTING = "Who is compared", "How recordings are measured", "How it is tested"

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
        rich_help_panel=_WHO,
    ),
]
OnlyTask = Annotated[
    Task | None,
    Option(
        help="The task to use among several, or that of a table which names none.",
        rich_help_panel=_WHO,
    ),
]
VoiceOnly = Annotated[
    bool, Option("--voice-only", help="Recognise no words.", rich_help_panel=_MEASURING)
]
CorpusTranscripts = Annotated[
    bool,
    Option(
        "--corpus-transcripts",
        help="Use the cohort's own transcripts. Such a model can't score a clinic's recordings.",
        rich_help_panel=_MEASURING,
    ),
]
Compare = Annotated[
    bool,
    Option(
        "--compare",
        help="Give the acoustic network ComParE 2013. Needs openSMILE.",
        rich_help_panel=_MEASURING,
    ),
]
Examiner = Annotated[
    bool,
    Option(
        "--examiner",
        help="A second person speaks in a table's recordings.",
        rich_help_panel=_MEASURING,
    ),
]
WorkerCount = Annotated[
    int | None,
    Option(
        min=1,
        help="Recordings to measure at once. By default one a core, up to 4.",
        rich_help_panel=_MEASURING,
    ),
]
Folds = Annotated[
    int, Option(min=2, help="Folds of cross-validation, by participant.", rich_help_panel=_TESTING)
]
LeaveOneOut = Annotated[
    bool, Option("--leave-one-out", help="One fold for each participant.", rich_help_panel=_TESTING)
]
IgnoreSplit = Annotated[
    bool,
    Option(
        "--ignore-split",
        help="Cross-validate everybody, though the cohort has a test split.",
        rich_help_panel=_TESTING,
    ),
]
WithoutSound = Annotated[
    bool,
    Option(
        "--without-sound",
        help="Leave out the members that listen to sound, and so can hear the room.",
        rich_help_panel=_TESTING,
    ),
]
Seed = Annotated[
    int,
    Option(min=0, max=2**31, help="The same seed gives the same result.", rich_help_panel=_TESTING),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
