"""What a model is, what it learnt from and how well it did; and whether a clinic may use it."""

from dataclasses import dataclass

from core.learning.evaluation import Evaluation, MethodResult, Verdict
from core.learning.methods import Method
from core.speech.transcript import TranscriptSource
from core.tasks import Task


@dataclass(frozen=True)
class Quantiles:
    p05: float
    p25: float
    p50: float
    p75: float
    p95: float
    recordings: int


@dataclass(frozen=True)
class Retest:
    """The spread between one person's recordings, pooled over the people who have several."""

    sd: float
    degrees_of_freedom: int
    """How many repeat recordings `sd` rests on."""


@dataclass(frozen=True)
class MeasureReference:
    control: Quantiles | None
    condition: Quantiles | None
    retest: Retest | None


@dataclass(frozen=True)
class Card:
    id: str
    """A digest of the whole bundle: the same content has the same id."""
    method: Method
    cohort: str
    positive: str
    task: Task
    transcript_source: TranscriptSource | None
    """None for a model that reads no words."""
    members: tuple[str, ...]
    measures: tuple[str, ...]
    """The catalogue measures that the model reads."""
    acoustic_set: str | None
    """`cogvox` or `compare` (which needs openSMILE), where the model has an acoustic member."""
    listens_to_sound: bool
    predicts_mmse: bool
    synthetic: bool
    seed: int
    analysis_version: str | None
    evaluation: Evaluation
    voice_verdict: Verdict | None
    """Of the member that scores a recording which has no transcript yet."""
    references: dict[str, MeasureReference]
    score_retest: Retest | None

    @property
    def result(self) -> MethodResult:
        return self.evaluation.methods[self.method]

    @property
    def verdict(self) -> str:
        return self.result.verdict.sentence

    @property
    def gives_mmse(self) -> bool:
        """An estimate is withheld unless it beat the cohort's mean on people held out."""
        return self.result.mmse is not None and self.result.mmse.beats_mean

    @property
    def may_hear_the_room(self) -> bool:
        return self.listens_to_sound and "silence" not in self.evaluation.controls

    @property
    def caveats(self) -> list[str]:
        """What whoever activates the model should know."""
        found = []
        if self.may_hear_the_room:
            found.append(
                "It listens to sound, and background noise could not be checked, so it may have "
                "learnt the recording room. Use it only if both groups were recorded in the same "
                "way, or train it again on untrimmed audio."
            )
        if self.predicts_mmse and not self.gives_mmse:
            found.append(
                "Its predicted MMSE was no closer than giving everybody the cohort's mean, so "
                "none is shown for a patient."
            )
        return found

    @property
    def refusal(self) -> str | None:
        """Why a real clinic may not activate this model, and what to try; None if it may."""
        if self.synthetic:
            return (
                "This model learnt from synthetic voices, so it can't score patients. "
                "Train or import a model of real recordings."
            )
        if self.transcript_source is TranscriptSource.HAND_CODED:
            return (
                "This model learnt from hand-coded transcripts, so it can't score a clinic's "
                "automatic ones. Train it again on automatic transcripts of the cohort's audio."
            )
        verdict = self.result.verdict
        if verdict.passes:
            return None
        if not verdict.beats_chance:
            advice = "Train on more people, or on a task that separates the groups better."
        elif verdict.adds_to_controls is None:
            advice = "It may have learnt age alone. Give everybody's age, and train again."
        else:
            advice = "Train on a corpus whose groups are matched for age, sex and recording room"
            advice += (
                ", or leave out the members that listen to sound." if self.listens_to_sound else "."
            )
        return f"This model can't be activated. {verdict.sentence} {advice}"
