"""Generated cohorts with a known answer. They prove the plumbing, and say nothing of accuracy."""

import numpy as np
import pandas as pd

from core.learning.dataset import Dataset
from core.measures import input_names
from core.measures.catalogue import Group, keys_of

INPUTS = ("voice", "timing", "language", "disfluency", "acoustic", "interventions", "silence")

# Each measure's typical value, as a multiple of jitter (1%) or shimmer (5%).
_JITTER = {"local_pct": 1, "absolute_us": 65, "rap_pct": 0.5, "ppq5_pct": 0.55, "ddp_pct": 1.5}
_SHIMMER = {
    "local_pct": 1,
    "db": 0.09,
    "apq3_pct": 0.5,
    "apq5_pct": 0.6,
    "apq11_pct": 0.8,
    "dda_pct": 1.5,
}


def cohort(people=60, visits=1, signal=None, seed=0, **options):
    """A `Dataset` of `cohort_table`, which takes the same arguments."""
    return Dataset(cohort_table(people, visits, signal, seed, **options), name="generated")


def cohort_table(
    people=60,
    visits=1,
    signal=None,
    seed=0,
    *,
    inputs=INPUTS,
    mmse=False,
    visit_sd=0.3,
    condition_share=0.5,
):
    """Each kind of input follows one hidden trait of the person, independent of the others.

    `signal` says by how many standard deviations the groups differ in a trait, such as
    {"voice": 2.0}. Two more keys plant a confound. With "age", the condition group is older, and
    age roughens the voice. With "room", it was recorded in more noise, which the silences, the
    voice measures and the acoustic functionals all pick up.
    """
    random, signal = np.random.default_rng(seed), signal or {}
    labels = random.permutation(np.arange(people) < round(people * condition_share)).astype(int)

    def trait(name):
        own = random.normal(size=people) + signal.get(name, 0) * (labels - 0.5)
        return own.repeat(visits) + random.normal(0, visit_sd, people * visits)

    traits = {name: trait(name) for name in (*INPUTS, "age", "room")}
    if "age" in signal:
        traits["voice"] += 1.5 * traits["age"]
    if "room" in signal:
        traits["silence"] = 0.3 * traits["silence"] + traits["room"]
        traits["voice"] += traits["room"]
        traits["acoustic"] += traits["room"]

    def follow(name, columns):
        """Columns that follow a trait, with a signature for each person that survives a visit."""
        own = random.normal(0, 0.6, (people, len(columns))).repeat(visits, axis=0)
        values = 20 + traits[name][:, None] + own + random.normal(0, visit_sd, own.shape)
        return dict(zip(columns, values.T, strict=True))

    def numbered(prefix, count):
        return [f"{prefix}kind_{index}" for index in range(count)]

    found = {
        "voice": _voices(traits["voice"], random, people, visit_sd),
        "timing": follow("timing", keys_of(Group.TIMING)),
        "language": follow("language", keys_of(Group.LANGUAGE)),
        "disfluency": follow("disfluency", numbered(input_names.DISFLUENCY_PREFIX, 11)),
        "acoustic": follow("acoustic", numbered(input_names.ACOUSTIC_PREFIX, 40)),
        "interventions": _turns(traits["interventions"], random),
        "silence": follow("silence", numbered(input_names.SILENCE_PREFIX, 6)),
    }
    columns = {
        "participant": np.repeat([f"person-{index:04d}" for index in range(people)], visits),
        "label": labels.repeat(visits),
        "age": (70 + 7 * traits["age"]).round(),
        "sex": random.choice(["female", "male"], people).repeat(visits),
    }
    if mmse:
        planted = [traits[name] for name in signal if name in INPUTS] or [0]
        score = 23 - 2 * np.mean(planted, axis=0) - 3 * (columns["label"] - 0.5)
        columns["mmse"] = (score + random.normal(0, 2, people * visits)).round().clip(0, 30)
    for name in inputs:
        columns |= found[name]
    return pd.DataFrame(columns)


def inputs_of(table):
    """Each row as a model is given it: numbers by name, without those that were withheld."""
    numbers = table.select_dtypes("number").drop(columns=["label", "age", "mmse"], errors="ignore")
    return [row.dropna().to_dict() for _, row in numbers.iterrows()]


def _voices(roughness, random, people, visit_sd):
    def own(sd):
        person = random.normal(size=people).repeat(len(roughness) // people)
        return sd * (person + random.normal(0, visit_sd, len(roughness)))

    jitter, shimmer = np.exp(0.2 * roughness + own(0.12)), 5 * np.exp(0.15 * roughness + own(0.12))
    return {
        "f0_mean_hz": 160 * np.exp(own(0.2)),
        "f0_sd_hz": 25 * np.exp(own(0.3)),
        "hnr_db": 15 - 1.5 * roughness + own(1),
        **{f"jitter_{k}": size * jitter * np.exp(own(0.05)) for k, size in _JITTER.items()},
        **{f"shimmer_{k}": size * shimmer * np.exp(own(0.05)) for k, size in _SHIMMER.items()},
    }


def _turns(need_of_prompts, random):
    shape = (len(need_of_prompts), len(input_names.TURN_NAMES))
    examiner = random.random(shape) < 1 / (1 + np.exp(1 - need_of_prompts[:, None]))
    turns = np.where(examiner, input_names.TURN_EXAMINER, input_names.TURN_PATIENT)
    turns[np.arange(shape[1]) >= random.integers(16, 36, (shape[0], 1))] = input_names.TURN_PADDING
    return dict(zip(input_names.TURN_NAMES, turns.T.astype(float), strict=True))
