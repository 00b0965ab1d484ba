"""Fluency counts on synthesised one-minute lists, through recognition and scoring."""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from core.analysis.ahead import hear_rest
from core.analysis.setup import Setup
from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE
from core.measures.fluency.score import score_fluency
from core.measures.fluency.sheet import MINUTE_S, Verdict
from core.speech.transcript import Word
from core.tasks import Task
from tools.voices.takes import name_words
from tools.voices.voice import JOHN, Voice, random_voice

TASKS = (Task.ANIMALS, Task.LETTER_F, Task.ANIMALS, Task.LETTER_L)
WORDS = TypeAdapter(list[Word])

# Neither this speaker nor these words may be used to tune the prompts, lists or scorer.
# There is no held-out man: given a word alone, Piper's "norman" babbles for up to 4 s.
HELD_OUT_WOMAN = "en_US-kristin-medium"
HELD_OUT_ANSWERS = {
    Task.ANIMALS: (
        "puppy, collie, beagle, greyhound, dalmatian, bulldog, cockatoo, chinchilla",
        "calf, piglet, stallion, hen, yak, bison, elk",
        "cougar, bobcat, puma, jackal, mongoose, impala, aardvark, black bear",
        "gibbon, wallaby, possum, dingo, groundhog, mole, bat, mink, wolverine",
        "sardine, mackerel, haddock, herring, squid, stingray, seahorse, swordfish, manatee",
        "magpie, starling, heron, stork, pheasant, puffin, hummingbird, toucan, emu, dove",
        "rattlesnake, viper, chameleon, gecko, salamander, newt, tadpole",
        "cricket, moth, scorpion, centipede, dragonfly, cockroach, worm, hornet, ladybird",
    ),
    Task.LETTER_F: (
        "finish, filter, fist, fit, fiction, fierce, firm",
        "fall, fancy, fashion, fat, fault, favour, faith, false",
        "flash, flavour, flight, flock, fluffy, fluid, flannel",
        "fridge, fry, frighten, frown, fragile, fraction, frozen",
        "fool, fountain, forget, force, fold, fossil, forward, foam",
        "fellow, feel, ferry, feast, fuel, funny, fudge, furnace",
    ),
    Task.LETTER_L: (
        "lace, last, late, lawn, lawyer, laundry, lantern, lavender, layer",
        "lecture, left, legal, lend, legend, leisure, lever, leap",
        "life, lift, line, linen, lizard, lily, limp",
        "lost, lorry, lottery, lounge, logic, look, lodge, loyal",
        "lullaby, lumber, lunar, lush, lyric",
    ),
}
NOT_ANIMALS = (
    "carpet, pepper, curtain, violin, saucer, muffin, cellar, barrel, lemon, mitten, wagon, pedal",
    "meadow, stable, kennel, saddle, feather, burrow, whisker, paddock, harness, manger, trough",
    "toast, belt, shed, plough, hedge, nest, cage, pond, gate, straw, wool, hoof, tail, claw",
)


def synthesise(task, count, seed, options, audio):
    voice, pool = random_voice(seed), ()
    # Praat can't widen the melody of every single word as far as that of a sentence.
    voice = replace(voice, pitch_range=min(voice.pitch_range, 1.3))
    if options.clear:
        voice = Voice(voice.model, voice.pitch_hz, voice.formant_ratio, tempo=voice.tempo)
    if not options.tuning:
        speaker = JOHN if voice.model == JOHN else HELD_OUT_WOMAN
        voice, pool = replace(voice, model=speaker), HELD_OUT_ANSWERS[task]
    if options.not_animals:
        pool = NOT_ANIMALS
    take = name_words(voice, task, count, seed, pool)
    take.save(audio)
    audio.with_suffix(".said").write_bytes(WORDS.dump_json(list(take.words)))


def said_and_heard(task, count, seed, options, folder):
    kind = ("tuning" if options.tuning else "held-out") + "-clear" * options.clear
    kind += "-not-animals" * options.not_animals
    audio = folder / f"{kind}-{seed}.wav"
    said, heard = audio.with_suffix(".said"), audio.with_suffix(".heard")
    if not said.exists():
        synthesise(task, count, seed, options, audio)
    if not heard.exists():
        transcript = hear_rest(decode(audio, SPEECH_RATE).mono, Setup(task)).transcript
        heard.write_bytes(WORDS.dump_json(list(transcript.words if transcript else ())))
    return [WORDS.validate_json(path.read_bytes()) for path in (said, heard)]


def planned(seed):
    """The task, and its true count."""
    task = TASKS[seed % len(TASKS)]
    most = 26 if task is Task.ANIMALS else 20
    return task, int(np.random.default_rng([seed, 1]).integers(6, most + 1))


def run(seeds, options, folder):
    errors = defaultdict(list)
    for seed in seeds:
        task, count = planned(seed)
        said, heard = (
            score_fluency(words, task, duration_s=MINUTE_S)
            for words in said_and_heard(task, count, seed, options, folder)
        )
        meant, found = ({e.item for e in sheet.having(Verdict.CORRECT)} for sheet in (said, heard))
        for group in (task, "all"):
            errors[group].append(len(found) - count)
        errors["all, from the true words"].append(len(meant) - count)
        print(
            f"{seed} {task:8} truth {count:2} counted {len(found):2}  "
            f"missed {sorted(meant - found)} added {sorted(found - meant)} "
            f"to decide {[entry.text for entry in heard.undecided]}",
            flush=True,
        )
    for name, group in sorted(errors.items()):
        within = sum(abs(error) <= 1 for error in group)
        print(f"{name}: {within} of {len(group)} within one; mean error {np.mean(group):+.2f}")


def run_not_animals(seeds, options, folder, count=20):
    credited = []
    for seed in seeds:
        _, heard = said_and_heard(Task.ANIMALS, count, seed, options, folder)
        sheet = score_fluency(heard, Task.ANIMALS, duration_s=MINUTE_S)
        credited += [entry.text for entry in sheet.having(Verdict.CORRECT)]
    print(f"{len(credited)} of {count * len(seeds)} other words counted as animals: {credited}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=32)
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--tuning", action="store_true", help="the voices and words to tune on")
    parser.add_argument("--clear", action="store_true", help="no hoarseness, in a quiet room")
    parser.add_argument("--not-animals", action="store_true", help="lists that should count 0")
    parser.add_argument("--keep", type=Path, help="a folder in which to reuse audio and words")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        first = arguments.first_seed
        measure = run_not_animals if arguments.not_animals else run
        measure(range(first, first + arguments.lists), arguments, folder)
