"""The members that a cohort can feed, and which of them make up each method."""

from dataclasses import dataclass

from core.errors import InputError
from core.learning import designs
from core.learning.classifiers import Classifier, NetworkClassifier, TunedLogistic, TunedSVM
from core.learning.dataset import Dataset
from core.learning.methods import ENSEMBLES, Method
from core.learning.predictor import ACOUSTIC, INTERVENTIONS, VOICE_MEMBER
from core.learning.transformers import (
    VOICE,
    ClassicalPCA,
    CommonScaler,
    MidpointScaler,
    Transformer,
    TurnEncoder,
    VoiceFeatures,
)
from core.measures import input_names
from core.measures.catalogue import Group, keys_of
from core.tasks import Task

ACOUSTIC_COMPONENTS = 21

_READING_WORDS = ("Timing", "Language", "Disfluency", INTERVENTIONS)
_NO_WORDS = "A sustained vowel has no words."


@dataclass(frozen=True, eq=False)
class Recipe:
    """A member before it is fitted."""

    name: str
    columns: tuple[str, ...]
    transformers: tuple[Transformer, ...]
    classifier: Classifier


class Recipes:
    """One recipe for each member, so that methods which share a member share its fits."""

    def __init__(self, dataset: Dataset, seed: int, without_sound: bool, scenario: str) -> None:
        self._dataset, self._seed, self._scenario = dataset, seed, scenario
        self._unfed: dict[str, str] = {}
        self._without_sound = without_sound
        self._tay_network = NetworkClassifier(designs.TAY, seed)
        self._tay: dict[tuple[Method, str], Recipe] = {}
        absent = sorted(set(VOICE) - set(dataset.filled(VOICE)), key=VOICE.index)
        self.has_voice = self._fed(VOICE_MEMBER, [] if absent else list(VOICE), absent, sound=True)
        language = [*keys_of(Group.LANGUAGE), *keys_of(Group.TASK_SCORE)]
        self._word_members = {
            name: self._logistic(name, keys, f"any {name.lower()} measure", flags=True)
            for name, keys in (("Timing", keys_of(Group.TIMING)), ("Language", language))
        }
        self._networks = {
            "Disfluency": self._disfluency(),
            ACOUSTIC: self._acoustic(),
            INTERVENTIONS: self._interventions(),
        }
        silence = dataset.named(input_names.SILENCE_PREFIX)
        controls = {
            "age_sex": self._logistic("age_sex", ["age", "sex"], "age or sex"),
            "silence": self._logistic("silence", silence, "the silent stretches of its audio"),
        }
        self.controls = {name: recipe for name, recipe in controls.items() if recipe}

    def members(self, method: Method) -> list[Recipe]:
        candidates = self._candidates(method)
        members = [recipe for recipe in candidates.values() if recipe]
        if len(members) < (2 if method in ENSEMBLES else 1):
            reasons = dict.fromkeys(self._unfed[name] for name in candidates if name in self._unfed)
            advice = "Give the cohort's audio, or add the columns, or choose another method."
            if _NO_WORDS in reasons and self.has_voice:
                advice = "Choose another method."
            raise InputError(
                f"{method} can't be trained on this cohort. {' '.join(reasons)} {advice}"
            )
        return members

    def left_out(self, methods: list[Method]) -> dict[str, str]:
        """The reason for each control, and each member of these methods, that has no recipe."""
        names = {"age_sex", "silence"}.union(*map(self._candidates, methods))
        return {name: reason for name, reason in self._unfed.items() if name in names}

    def _candidates(self, method: Method) -> dict[str, Recipe | None]:
        if method in ENSEMBLES:
            return self._networks
        combined = method is Method.COMBINED
        voice = self.tay(Method.CPCA_LR if combined else method, self._scenario)
        return {VOICE_MEMBER: voice if self.has_voice else None} | (
            self._word_members if combined else {}
        )

    def tay(self, method: Method, scenario: str) -> Recipe:
        if (method, scenario) not in self._tay:
            classifier = {
                Method.CPCA_LR: TunedLogistic(random_state=self._seed),
                Method.CPCA_SVM: TunedSVM(random_state=self._seed),
            }.get(method, self._tay_network)
            features = VoiceFeatures(scenario, class_dependent=method is not Method.PCA_MLP)
            recipe = Recipe(VOICE_MEMBER, VOICE, (features, MidpointScaler()), classifier)
            self._tay[method, scenario] = recipe
        return self._tay[method, scenario]

    def _fed(self, name: str, columns: list[str], wanted: list[str], sound: bool = False) -> bool:
        if sound and self._without_sound:
            self._unfed[name] = f"The {name.lower()} member listens to sound, and was left out."
        elif not columns and self._dataset.task is Task.VOWEL and name in _READING_WORDS:
            self._unfed[name] = _NO_WORDS
        elif not columns:
            self._unfed[name] = f"The cohort has no values for {', '.join(wanted)}."
        return name not in self._unfed

    def _logistic(
        self, name: str, candidates: list[str], wanted: str, flags: bool = False
    ) -> Recipe | None:
        columns = self._dataset.filled(candidates)
        if not self._fed(name, columns, [wanted]):
            return None
        # That a measure was withheld may count towards the condition, and never against it.
        classifier = TunedLogistic(rising=len(columns) * flags, random_state=self._seed)
        return Recipe(name, tuple(columns), (MidpointScaler(flag_withheld=flags),), classifier)

    def _disfluency(self) -> Recipe | None:
        columns = self._dataset.filled(self._dataset.named(input_names.DISFLUENCY_PREFIX))
        if not self._fed("Disfluency", columns, ["disfluency counts"]):
            return None
        classifier = NetworkClassifier(designs.DISFLUENCY, self._seed)
        return Recipe("Disfluency", tuple(columns), (MidpointScaler(),), classifier)

    def _acoustic(self) -> Recipe | None:
        compare, ours = (
            self._dataset.filled(self._dataset.named(prefix))
            for prefix in (input_names.COMPARE_PREFIX, input_names.ACOUSTIC_PREFIX)
        )
        if not self._fed(ACOUSTIC, compare or ours, ["acoustic functionals"], sound=True):
            return None
        transformers = (MidpointScaler(), ClassicalPCA(ACOUSTIC_COMPONENTS), CommonScaler())
        classifier = NetworkClassifier(designs.ACOUSTIC, self._seed)
        return Recipe(ACOUSTIC, tuple(compare or ours), transformers, classifier)

    def _interventions(self) -> Recipe | None:
        turns = input_names.TURN_NAMES
        columns = list(turns) if len(self._dataset.filled(turns)) == len(turns) else []
        if not self._fed(INTERVENTIONS, columns, ["the order of speakers"]):
            return None
        classifier = NetworkClassifier(designs.INTERVENTIONS, self._seed)
        return Recipe(INTERVENTIONS, turns, (TurnEncoder(),), classifier)
