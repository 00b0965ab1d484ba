"""A trained model: scores recordings like those it learnt from, and says why it won't others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from core.learning.arrays import Floats
from core.learning.card import Card
from core.learning.contributions import share_out
from core.learning.explanation import Explanation, OutOfRange
from core.learning.predictor import ACOUSTIC, Predictor
from core.learning.score import Band, Score, Unscored
from core.learning.voice_space import VoiceSpace
from core.measures.catalogue import CATALOGUE
from core.speech.transcript import TranscriptSource
from core.tasks import Task

Inputs = Mapping[str, float]
"""Measures and model inputs by name. One that was withheld is absent, or NaN."""

_BATCH = 1000


@dataclass(frozen=True, eq=False)
class Parts:
    predictor: Predictor
    voice_predictor: Predictor | None
    """For a recording with no transcript, where `predictor` reads words."""
    voice_space: VoiceSpace | None


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    parts: Parts

    def score(
        self, inputs: Inputs, task: Task, transcript_source: TranscriptSource | None
    ) -> Score | Unscored:
        """`transcript_source` is None for a recording that has no transcript, or none yet."""
        return self.score_many([(inputs, task, transcript_source)])[0]

    def score_many(
        self, recordings: Iterable[tuple[Inputs, Task, TranscriptSource | None]]
    ) -> list[Score | Unscored]:
        outcomes: list[Score | Unscored] = []
        for batch in batched(recordings, _BATCH, strict=False):
            alike = defaultdict(list)
            for index, (_, task, source) in enumerate(batch):
                alike[task, source].append(index)
            found: dict[int, Score | Unscored] = {}
            for (task, source), indices in alike.items():
                scored = self._score(self._predictor(task, source), [batch[i][0] for i in indices])
                found.update(zip(indices, scored, strict=True))
            outcomes += [found[index] for index in range(len(batch))]
        return outcomes

    def explain(
        self, inputs: Inputs, task: Task, transcript_source: TranscriptSource | None
    ) -> Explanation:
        predictor, space = self._predictor(task, transcript_source), self.parts.voice_space
        outcome = self._score(predictor, [inputs])[0]
        voice = None
        if space and task == self.card.task:
            voice = space.plot(_matrix([inputs], space.columns)[0])
        if isinstance(predictor, Unscored) or isinstance(outcome, Unscored):
            return Explanation(outcome, None, (), (), voice)
        shares = share_out(predictor, [_matrix([inputs], m.columns)[0] for m in predictor.members])
        return Explanation(outcome, shares.baseline, shares.contributions, shares.votes, voice)

    def _predictor(self, task: Task, source: TranscriptSource | None) -> Predictor | Unscored:
        card = self.card
        if task != card.task:
            own, other = (Task(each).protocol.name.lower() for each in (card.task, task))
            return Unscored(
                f"The model learnt from the task \u201c{own}\u201d, not \u201c{other}\u201d."
            )
        if card.transcript_source in (None, source):
            return self.parts.predictor
        if source is not None:
            return Unscored(
                f"The model learnt from {card.transcript_source} transcripts, and this one is "
                f"{source}. Use a model of {source} transcripts."
            )
        if self.parts.voice_predictor is None or card.voice_verdict is None:
            return Unscored("The model reads words, and this recording has no transcript.")
        if not (card.synthetic or card.voice_verdict.passes):
            rival = "age, sex and background noise" if card.voice_verdict.beats_chance else "chance"
            return Unscored(
                "This recording has no transcript, and on the voice alone the model did no better "
                f"than {rival}."
            )
        return self.parts.voice_predictor

    def _score(
        self, predictor: Predictor | Unscored, recordings: Sequence[Inputs]
    ) -> list[Score | Unscored]:
        if isinstance(predictor, Unscored):
            return [predictor] * len(recordings)
        inputs = [_matrix(recordings, member.columns) for member in predictor.members]
        refusals = self._refusals(predictor, recordings, inputs)
        mmse = predictor.mmse(inputs) if self.card.gives_mmse else None
        estimates = [None] * len(recordings) if mmse is None else mmse.round(1).tolist()
        voice_only = predictor is not self.parts.predictor
        scores = predictor.scores(predictor.votes(inputs)).tolist()
        return [
            refusals.get(index) or _score(score, estimate, voice_only)
            for index, (score, estimate) in enumerate(zip(scores, estimates, strict=True))
        ]

    def _refusals(
        self, predictor: Predictor, recordings: Sequence[Inputs], inputs: list[Floats]
    ) -> dict[int, Unscored]:
        blank = {
            m.name: np.isnan(X).all(axis=1) for m, X in zip(predictor.members, inputs, strict=True)
        }
        nothing = Unscored("None of the measures that the model reads could be taken.")
        refusals = dict.fromkeys(np.flatnonzero(np.all(list(blank.values()), 0)).tolist(), nothing)
        if space := self.parts.voice_space:
            voices = _matrix(recordings, space.columns)
            if self.card.acoustic_set == "compare":
                # There was a voice to measure, so the features were not asked for.
                lacking = blank[ACOUSTIC] & np.isfinite(voices).any(axis=1)
                advice = "The model reads ComParE features. Analyse the recording with openSMILE."
                refusals |= dict.fromkeys(np.flatnonzero(lacking).tolist(), Unscored(advice))
            for index in np.flatnonzero(space.refuses(voices)).tolist():
                refusals[index] = _unlike_any_voice(space.out_of_range(voices[index]))
        return refusals


def _score(score: float, mmse: list[float] | None, voice_only: bool) -> Score:
    if mmse is None:
        return Score(score, Band.of(score), voice_only=voice_only)
    return Score(score, Band.of(score), mmse[0], (mmse[1], mmse[2]), voice_only)


def _unlike_any_voice(measures: tuple[OutOfRange, ...]) -> Unscored:
    named = "; ".join(
        f"{CATALOGUE[m.key].name.lower()} {CATALOGUE[m.key].format(m.value)}" for m in measures[:3]
    )
    return Unscored(
        f"The voice lies far outside the range of both training groups ({named}). "
        "Listen to the recording, check the microphone, and record again."
    )


def _matrix(recordings: Sequence[Inputs], columns: tuple[str, ...]) -> Floats:
    # numpy reads the None of an absent name as NaN.
    X = np.array([list(map(inputs.get, columns)) for inputs in recordings], np.float64)
    return np.where(np.isfinite(X), X, np.nan)
