"""Trains a model, with the evaluation that its card reports and its calibration comes from."""

from dataclasses import replace
from functools import partial

from core.learning import metrics, references
from core.learning.arrays import Floats, sigmoid
from core.learning.bundle import with_id
from core.learning.card import Card
from core.learning.dataset import Dataset
from core.learning.evaluate import DEFAULT_PROTOCOL, on_shuffled, summarise
from core.learning.evaluation import Verdict
from core.learning.experiment import ALONE, Experiment, Request, spread
from core.learning.methods import Method, Progress, Protocol
from core.learning.model import Model, Parts
from core.learning.predictor import ACOUSTIC, SOUND_MEMBERS, Member, Predictor
from core.learning.recipes import Recipe
from core.learning.steps import Linear
from core.learning.verdict import Judge
from core.measures.catalogue import CATALOGUE
from core.measures.input_names import COMPARE_PREFIX


def train(
    dataset: Dataset,
    method: Method = Method.COMBINED,
    protocol: Protocol = DEFAULT_PROTOCOL,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    without_sound: bool = False,
    scenario: str = "S1",
) -> Model:
    """Learns from everybody outside the test split, so a test split's figures are this model's."""
    method = Method(method)
    request = Request([method], protocol, seed, without_sound, for_bundle=True, scenario=scenario)
    experiment = Experiment(dataset, request, progress)
    judge, whole = Judge(experiment), experiment.plan.whole
    recipes = experiment.recipes.members(method)
    votes = experiment.votes(method, experiment.plan.tested)
    predictor = Predictor(
        tuple(_member(experiment, recipe) for recipe in recipes),
        experiment.voter(method, whole),
        _calibration(experiment, votes, experiment.sides(method, whole)[0]),
        experiment.mmse_rule(method, whole) if experiment.predicts_mmse(method) else None,
    )
    sound = next((recipe for recipe in recipes if recipe.name in SOUND_MEMBERS), None)
    source = dataset.transcript_source if recipes != [sound] else None
    voice, voice_verdict = (
        _voice_only(experiment, judge, sound) if sound and source else (None, None)
    )
    space = None
    if sound and experiment.recipes.has_voice:
        space = references.voice_space(dataset, whole.train, seed)
    scores = sigmoid(experiment.calibration(votes, whole.train)(votes[:, None]))
    card = Card(
        id="",
        method=method,
        cohort=dataset.name,
        positive=dataset.positive,
        task=dataset.task,
        transcript_source=source,
        members=tuple(recipe.name for recipe in recipes),
        measures=tuple(key for recipe in recipes for key in recipe.columns if key in CATALOGUE),
        acoustic_set=_acoustic_set(sound),
        listens_to_sound=sound is not None,
        predicts_mmse=predictor.mmse_rule is not None,
        synthetic=dataset.synthetic,
        seed=seed,
        analysis_version=dataset.analysis_version,
        evaluation=summarise(experiment, judge),
        voice_verdict=voice_verdict,
        references=references.measure_references(dataset),
        score_retest=references.retest(dataset, scores),
    )
    return with_id(Model(card, Parts(predictor, voice, space)))


def _member(experiment: Experiment, recipe: Recipe) -> Member:
    member = experiment.fits[recipe, experiment.plan.whole].member
    assert member is not None
    return member


def _calibration(experiment: Experiment, pooled_votes: Floats, training_votes: Floats) -> Linear:
    """Fitted to the out-of-fold votes, then put into the unit of the final model's."""
    found = experiment.calibration(pooled_votes, experiment.plan.whole.train)
    return Linear(found.weights / spread(training_votes), found.intercept)


def _voice_only(experiment: Experiment, judge: Judge, recipe: Recipe) -> tuple[Predictor, Verdict]:
    votes = experiment.member_votes(recipe, experiment.plan.tested)
    shuffled = on_shuffled(experiment, partial(experiment.member_votes, recipe))
    training_votes = experiment.fits[recipe, experiment.plan.whole].training_votes
    member = replace(_member(experiment, recipe), regressor=())
    return (
        Predictor((member,), ALONE, _calibration(experiment, votes, training_votes)),
        judge.verdict(votes, metrics.performance(judge.truth, votes), shuffled),
    )


def _acoustic_set(recipe: Recipe | None) -> str | None:
    if recipe is None or recipe.name != ACOUSTIC:
        return None
    return "compare" if recipe.columns[0].startswith(COMPARE_PREFIX) else "cogvox"
