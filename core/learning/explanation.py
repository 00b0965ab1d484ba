"""Why a recording got its score, in terms that a page can draw."""

from dataclasses import dataclass

from core.learning.score import Score, Unscored


@dataclass(frozen=True)
class Contribution:
    key: str
    """A catalogue key, or the name of an input that only models read."""
    label: str
    member: str
    value: float | None
    """None where withheld, and where the contribution is that of many inputs together."""
    withheld: bool
    amount: float
    """In points of score. Positive is towards the condition group."""


@dataclass(frozen=True)
class Vote:
    member: str
    score: float
    """The member's own score, from 0 to 1."""
    amount: float
    """The sum of its contributions."""


@dataclass(frozen=True)
class Placement:
    """A recording under class-dependent PCA."""

    xpc1: float
    xpc2: float
    control_error: float
    condition_error: float

    @property
    def nearer_condition(self) -> bool:
        """Whether it was projected on the condition group's axes."""
        return self.condition_error < self.control_error


@dataclass(frozen=True)
class GroupAxes:
    """What class-dependent PCA learnt of one group, with anonymous points of its recordings."""

    loadings: dict[str, tuple[float, float]]
    """Each jitter and shimmer measure's weight on the first and the second axis."""
    explained_variance: tuple[float, ...]
    """The share of every component, largest first. The first two are kept."""
    points: tuple[Placement, ...]


@dataclass(frozen=True)
class OutOfRange:
    """A voice measure, and the span in which the model would have accepted it."""

    key: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class VoicePlot:
    placement: Placement | None
    """None where jitter and shimmer were withheld."""
    control: GroupAxes
    condition: GroupAxes
    out_of_range: tuple[OutOfRange, ...]


@dataclass(frozen=True)
class Explanation:
    outcome: Score | Unscored
    baseline: float | None
    """The score of a recording midway between the groups, or of an ensemble before any member has
    voted. With the contributions, it adds up to this recording's score. None, with no
    contributions or votes, where there is no score."""
    contributions: tuple[Contribution, ...]
    """Largest first."""
    votes: tuple[Vote, ...]
    voice: VoicePlot | None
    """None for a model that doesn't listen to the voice, or a recording of another task."""
