"""What the synthetic patients say, and how long they wait before saying it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.speech.transcript import Speaker
from core.tasks import Task


@dataclass(frozen=True)
class Line:
    text: str
    wait_s: float
    speaker: Speaker = Speaker.PATIENT


# Each part of the park picture told well, plainly and emptily. A pause may fall at each "|".
_SCENE = (
    (
        "It's a sunny, windy afternoon | in the park.",
        "It's a nice day | in the park.",
        "Well, it's outside | somewhere.",
    ),
    (
        "A woman is sitting on a bench, | reading her newspaper.",
        "There's a lady, | and she's reading.",
        "She's sitting there | with the thing.",
    ),
    (
        "The dog is stealing sausages | from the picnic basket, | and she hasn't noticed.",
        "The dog has got something | out of the basket.",
        "And that one, | he's got some stuff there.",
    ),
    (
        "The wind has blown off a gentleman's hat, | and he is chasing after it.",
        "The man is running, | and there's his hat.",
        "He's going after it, | whatever it is.",
    ),
    (
        "A boy is pulling on the string, | because his kite is tangled in the tree.",
        "The boy has a kite, | and it's up there.",
        "He's got one of those things, | up in the tree.",
    ),
    (
        "A little girl is throwing bread | to the ducks on the pond.",
        "There's a girl | with some ducks.",
        "And she's doing something | with them.",
    ),
    (
        "Somebody has left a bicycle | leaning against the trunk.",
        "And there's a bike | over there.",
        "There's a thing there, | you know, you ride it.",
    ),
    (
        "Two ducklings are following their mother | towards the reeds.",
        "They are swimming | in the water.",
        "They're in it, | those little ones.",
    ),
    (
        "Leaves are flying through the air, | and a few clouds are drifting past.",
        "The sun is out, | and there are some clouds.",
        "It's all going about, | all that stuff.",
    ),
    (
        "I expect their lunch will be gone | before anybody looks up.",
        "I think she'll be cross | when she sees it.",
        "I don't know | what they're doing.",
    ),
)
_FILLERS = ("Um,", "Uh,")
_PROMPTS = ("Anything else?", "What else is happening?", "Tell me more.", "And over here?")
_ENDINGS = ("That's all I can see.", "I think that's everything.", "That's about it.")

# Successive answers tend to come from one line, as a person's come in clusters.
ANSWERS = {
    Task.ANIMALS: (
        "dog, cat, rabbit, hamster, guinea pig, goldfish, poodle, labrador",
        "cow, horse, sheep, pig, goat, chicken, donkey, duck, geese, turkey",
        "lion, tiger, elephant, giraffe, zebra, leopard, cheetah, hippo, rhinoceros, camel",
        "monkey, gorilla, chimpanzee, baboon, kangaroo, koala, panda",
        "fox, wolf, bear, deer, badger, squirrel, hedgehog, mouse, beaver, moose, lynx, hare",
        "whale, dolphin, shark, seal, polar bear, penguin, octopus, salmon, lobster, sea lion",
        "eagle, owl, robin, sparrow, parrot, ostrich, flamingo, swan, pigeon",
        "snake, crocodile, lizard, frog, turtle, spider, butterfly, bee, ant, grasshopper",
    ),
    Task.LETTER_F: (
        "fish, finger, fire, field, fig, final, fiddle, fix, figure, film",
        "farm, father, family, face, fast, factory, famous, fan, fabric",
        "flower, flag, floor, fly, flat, flame, flute, flood",
        "friend, fruit, frog, fresh, frame, freedom, front, frost",
        "food, forest, fox, fork, foot, fog, follow, fortune",
        "feather, fence, fever, festival, fun, furniture, future, funnel",
    ),
    Task.LETTER_L: (
        "lamp, lake, lady, ladder, land, laugh, language, large, lazy, label",
        "lemon, leg, letter, leaf, leather, lesson, lettuce, learn, level",
        "light, lion, lip, list, library, little, liquid, listen, limit",
        "love, long, lock, log, loud, lobster, lonely, local, loaf",
        "lunch, luck, lung, luggage, lump, luxury",
    ),
}
_ASIDES = ("Let me think.", "What else?", "Oh dear.", "Let me see.", "I can't think of any more.")
_INTRUSIONS = {Task.ANIMALS: "Unicorn.", Task.LETTER_F: "France.", Task.LETTER_L: "London."}


def description(severity: float, rng: np.random.Generator) -> list[Line]:
    """With `severity`, from 0 to 1, less is told, more emptily and haltingly, with more help."""
    lines: list[Line] = []
    order = [0, *(1 + rng.permutation(6)), 7, 8, 9]
    skipped = rng.choice(order, rng.binomial(4, 0.1 + 0.6 * severity), replace=False)
    for part in (part for part in order if part not in skipped):
        if lines and rng.random() < 0.02 + 0.3 * severity:
            lines.append(Line(str(rng.choice(_PROMPTS)), rng.uniform(1.5, 3), Speaker.EXAMINER))
        told = _SCENE[part][rng.binomial(2, 0.1 + 0.8 * severity)]
        lines += _haltingly(told, severity, rng)
    return [*lines, Line(str(rng.choice(_ENDINGS)), rng.uniform(0.6, 1.2 + 2 * severity))]


def _haltingly(sentence: str, severity: float, rng: np.random.Generator) -> list[Line]:
    def wait_s(usual_s: float) -> float:
        return usual_s * (1 + 2 * severity) * rng.lognormal(0, 0.4)

    halts = rng.random() < 0.3 + 0.6 * severity
    lines = []
    for index, phrase in enumerate(
        sentence.split(" | ") if halts else [sentence.replace("| ", "")]
    ):
        starts = []
        if rng.random() < 0.12 + 0.3 * severity:
            starts.append(str(rng.choice(_FILLERS)))
        if rng.random() < 0.03 + 0.25 * severity:
            starts.append(" ".join(phrase.split()[:2]).rstrip(",.") + ",")
        for place, text in enumerate([*starts, phrase]):
            lines.append(Line(text, wait_s(0.3 if index or place else 0.55)))
    return lines


def word_list(task: Task, count: int, rng: np.random.Generator, pool: Sequence[str]) -> list[str]:
    """`count` correct answers, among fillers, asides, repetitions and perhaps an intrusion."""
    groups = [list(rng.permutation(line.split(", "))) for line in pool]
    if count > sum(map(len, groups)):
        raise ValueError(f"{task} has {sum(map(len, groups))} answers to draw on, not {count}.")
    answers: list[str] = []
    while len(answers) < count:
        group = groups[rng.integers(len(groups))]
        answers += [f"{group.pop().capitalize()}." for _ in group[: rng.integers(1, 5)]]
    said = []
    for index, answer in enumerate(answers[:count]):
        if index > 2 and rng.random() < 0.2:
            said.append(str(rng.choice([*_FILLERS, *_FILLERS, *_ASIDES])))
        said.append(answer)
        if index > 4 and rng.random() < 0.07:
            said.append(answers[rng.integers(index - 1)])
    if rng.random() < 0.3:
        said.insert(rng.integers(len(said) + 1), _INTRUSIONS[task])
    return said
