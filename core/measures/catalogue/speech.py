"""Timing, language and examiner measures. All but the last are of the patient's speech only."""

from functools import partial

from core.measures.catalogue.measure import Group, Measure
from core.tasks import SPOKEN_TASKS, Task

_PICTURE = frozenset({Task.PICTURE})
_timing = partial(Measure, group=Group.TIMING, tasks=SPOKEN_TASKS)
_language = partial(Measure, group=Group.LANGUAGE, tasks=_PICTURE)
_examiner = partial(Measure, group=Group.EXAMINER, tasks=SPOKEN_TASKS)

ROWS: tuple[Measure, ...] = (
    _timing(
        "words_per_min",
        "Speech rate",
        "words/min",
        "Words over the patient's time, pauses included.",
        tasks=_PICTURE,
        decimals=0,
        headline=True,
        in_dementia="lower",
    ),
    _timing(
        "pause_share_pct",
        "Time in pauses",
        "%",
        "The share of the patient's time spent in silent pauses of 250 ms or more.",
        decimals=0,
        headline=True,
        in_dementia="higher",
    ),
    _timing(
        "articulation_syllables_per_s",
        "Articulation rate",
        "syllables/s",
        "Syllables, estimated from spelling and with fillers, over the patient's time less pauses.",
        tasks=_PICTURE,
    ),
    _timing(
        "pauses_per_min",
        "Pause rate",
        "per min",
        "Silent pauses of 250 ms or more, over the patient's time.",
        in_dementia="higher",
    ),
    _timing(
        "pause_mean_s",
        "Mean pause",
        "s",
        "The mean length of the silent pauses of 250 ms or more.",
        decimals=2,
        in_dementia="higher",
    ),
    _timing(
        "long_pauses_per_min",
        "Long pauses",
        "per min",
        "Silent pauses of 2 s or more, over the patient's time.",
        in_dementia="higher",
    ),
    _timing(
        "patient_time_s",
        "Patient's time",
        "s",
        "The patient's speech and the pauses within it. Silence before the first word, after the "
        "last and around an examiner's turn is left out.",
        decimals=0,
    ),
    _language(
        "word_count",
        "Words",
        "",
        "Whole words spoken, repeated ones included. Fillers and broken-off words don't count.",
        tasks=SPOKEN_TASKS,
        decimals=0,
        headline=True,
    ),
    _language(
        "filler_count",
        "Fillers",
        "",
        "Filled pauses, such as \u201cum\u201d, \u201cuh\u201d and \u201chm\u201d.",
        tasks=SPOKEN_TASKS,
        decimals=0,
    ),
    _language(
        "fillers_per_100_words",
        "Filler rate",
        "per 100 words",
        "Filled pauses over words.",
        headline=True,
    ),
    _language(
        "repetitions_per_100_words",
        "Repetition rate",
        "per 100 words",
        "Times that a word, or a phrase of up to four, is said again at once, over words.",
    ),
    _language(
        "pronoun_share_pct",
        "Pronouns",
        "%",
        "The share of words that are personal, possessive or reflexive pronouns.",
        headline=True,
        in_dementia="higher",
    ),
    _language(
        "vague_share_pct",
        "Vague words",
        "%",
        "The share of words that stand in for a name, such as \u201cthing\u201d, "
        "\u201cstuff\u201d and \u201csomething\u201d.",
    ),
    _language(
        "word_frequency_zipf",
        "Word frequency",
        "Zipf",
        "How common the content words are in English, on average. 3 is one word in a million, "
        "and 6 is one in a thousand.",
        decimals=2,
        in_dementia="higher",
    ),
    _language(
        "mattr",
        "Variety of words",
        "",
        "The share of different words in each run of 50, averaged (MATTR).",
        decimals=2,
    ),
    _examiner(
        "examiner_turns",
        "Examiner's turns",
        "",
        "Times that the examiner speaks between the patient's first word and last.",
        decimals=0,
        in_dementia="higher",
    ),
    _examiner(
        "examiner_share_pct",
        "Examiner's share",
        "%",
        "The examiner's share of all speech between the patient's first word and last.",
        decimals=0,
        in_dementia="higher",
    ),
)
