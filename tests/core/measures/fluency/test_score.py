import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.measures.fluency.animals import Animals
from core.measures.fluency.score import score_fluency
from core.measures.fluency.sheet import Verdict
from core.measures.fluency.wordlists import sections, spellings
from core.speech.transcript import Speaker, Word
from core.tasks import FLUENCY_TASKS, Task
from tests.support.spoken import spoken

SIGNS = {
    Verdict.CORRECT: "",
    Verdict.REPETITION: "=",
    Verdict.INTRUSION: "!",
    Verdict.UNKNOWN: "?",
    Verdict.LATE: ">",
}


def marks(words, task=Task.ANIMALS, decisions=None, **options):
    """The sheet without its asides, each item behind the sign of its verdict."""
    words = spoken(words) if isinstance(words, str) else words
    sheet = score_fluency(words, task, decisions, **options)
    return ", ".join(SIGNS[entry.verdict] + entry.item for entry in sheet.having(*SIGNS))


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Dogs, a cat and, um, the horses, dog", "dog, cat, horse, =dog"),
        ("mice geese wolves oxen ponies octopi", "mouse, goose, wolf, ox, pony, octopus"),
        ("foxes, lice, calves, walruses, mouse", "fox, louse, calf, walrus, mouse"),
        ("polar bear bear guinea pigs pig", "polar bear, bear, guinea pig, pig"),
        ("polar, bear, duck-billed platypus", "polar bear, platypus"),
        ("bull, dog, tiger, shark", "bull, dog, tiger, shark"),
        ("bull dog, tiger shark, cow, jelly fish", "bulldog, tiger shark, cow, jellyfish"),
        ("dog fish cat fish", "dog, fish, cat, =fish"),
        (
            "hippo, hippopotamus, ladybug, ladybird",
            "hippopotamus, =hippopotamus, ladybird, =ladybird",
        ),
        ("bird, robin, cow, calf, St Bernard", "bird, robin, cow, calf, saint bernard"),
        ("big brown dog, black bear, baby elephant", "dog, black bear, elephant"),
        ("links, bare, dear, phish, cheeta", "lynx, bear, deer, fish, cheetah"),
        ("oh dear, bear with me, I washed my hair", ""),
        ("let me think, cow, what else is there, that's all I can think of", "cow"),
        ("we used to keep a goat at home", "goat"),
        ("what does it eat, right whale, have a go at it", "right whale"),
        ("dog, cat, I said dog already, pig", "dog, cat, pig"),
        ("dog, cat, dog, no, I said that", "dog, cat"),
        ("did I say zebra?", "zebra"),
        ("table, unicorn, dragon fly, komodo dragon", "!table, !unicorn, dragonfly, komodo dragon"),
        ("zorilla, zorilla, you, line", "?zorilla, =zorilla, ?you, ?line"),
        ("I once saw a kouprey", "?kouprey"),
        ("laprador, helican, zorblat, pander", "labrador, pelican, ?zorblat, ?pander"),
        ("ele- elephant", "elephant"),
    ],
)
def test_animal_rules(said, expected):
    assert marks(said) == expected


@pytest.mark.parametrize(
    ("task", "said", "expected"),
    [
        ("f", "fish, fishing, farm, farmer, farms", "fish, =fishing, farm, farmer, =farms"),
        ("f", "fast faster foot feet fall fell", "fast, =faster, foot, =feet, fall, =fell"),
        ("f", "flavour, flavor, flour, floor", "flavour, =flavor, flour, floor"),
        (
            "f",
            "France, Fred, Frank, Friday, Fort Worth",
            "!france, !fred, frank, friday, !fort worth",
        ),
        ("f", "five, 50, four, for, from", "!five, !50, for, =for, from"),
        ("f", "phish, phone, table, flibber", "fish, !phone, ?table, ?flibber"),
        ("f", "fire engine, fire, fog", "fire engine, fire, fog"),
        ("f", "fun, I forget, that's it for now, forget", "fun, forget"),
        ("f", "fog, my memory is failing, failing", "fog, ?failing, failing"),
        ("f", "fish fox I can't think of any more fun farm", "fish, fox, fun, farm"),
        ("f", "France, no, that's a place, fig", "fig"),
        ("l", "let me think, let, like, I don't like this, look", "let, like, look"),
        ("l", "leave, left, light, lighter, lights", "leave, left, light, lighter, =lights"),
        ("l", "Los Angeles, London, lily, I said lily already", "!los angeles, !london, lily"),
    ],
)
def test_letter_rules(task, said, expected):
    assert marks(said, Task(f"letter-{task}")) == expected


def test_every_listed_name_counts_as_its_animal():
    entries = [entry.split("/") for group in sections("animals").values() for entry in group]
    for names in entries:
        assert {marks(name) for name in names} == {names[0]}
    assert len(Animals().items) > 1000


def test_the_rules_point_at_listed_animals():
    for section in ("homophones", "doubtful"):
        assert set(spellings("animal_rules", section).values()) <= set(Animals().items)


def test_decisions_survive_another_recognition():
    first = score_fluency(spoken("dog, kouprey, links, dog", 1.0), Task.ANIMALS)
    stored = json.dumps({first.undecided[0].key: True, first.entries[2].key: False})
    again = spoken("um, cat, dog, Kouprey, lynx, dog", 1.7)
    assert marks(again, decisions=json.loads(stored)) == "cat, dog, kouprey, !lynx, =dog"


def test_an_accepted_word_becomes_the_animal_it_was_taken_for():
    assert marks("line, lion", decisions={"line#1": True}) == "lion, =lion"


def test_a_word_in_a_remark_can_be_accepted():
    assert marks("I like that", Task.LETTER_L, {"like#1": True}) == "like"


def test_a_word_that_may_be_misheard_is_not_held_against_the_patient():
    assert marks([Word("piece", confidence=0.3), Word("table", confidence=0.9)]) == "?piece, !table"


def test_only_the_patient_is_scored():
    words = [*spoken("dog", 1.0), *spoken("a cat?", 5.0, speaker=Speaker.EXAMINER)]
    assert marks(words) == "dog"


def test_the_minute_ends_after_sixty_seconds():
    assert marks(spoken("dog, cat, cow", 1.0, step_s=29.8)) == "dog, cat, >cow"


@pytest.mark.parametrize("task", sorted(FLUENCY_TASKS))
@pytest.mark.parametrize("speaker", Speaker)
def test_the_minute_starts_after_the_instruction_whether_marked_or_not(task, speaker):
    instruction = spoken(f"Fine, thanks. {task.protocol.instruction} Go.", 4.0, speaker=speaker)
    start_s = instruction[-1].end_s
    answers = {Task.ANIMALS: "dog, cat", Task.LETTER_F: "fog, fig", Task.LETTER_L: "log, leg"}[task]
    words = instruction + spoken(f"{answers}, leopard", start_s + 20, step_s=21)
    assert score_fluency(words, task, duration_s=100).start_s == start_s
    assert marks(words, task, duration_s=100) == f"{answers}, >leopard"


def test_the_examples_of_an_untimed_instruction_do_not_count():
    said = "Tell me all the words that begin with L, such as love, lamp. Ready? Begin. Log, lamp."
    assert marks(said, Task.LETTER_L) == "log, lamp"


def test_a_prompt_in_mid_task_does_not_restart_the_minute():
    prompt = spoken("As many as you can. Go ahead.", 20.0, speaker=Speaker.EXAMINER)
    words = [*spoken("dog,", 2.0), *prompt, *spoken("cat", 30.0)]
    assert marks(words, duration_s=60) == "dog, cat"


def test_a_slow_start_is_the_patients_only_in_a_recording_of_just_the_minute():
    words = spoken("dog, cat", 12.0)
    assert score_fluency(words, Task.ANIMALS, duration_s=60).start_s == 0
    assert score_fluency(words, Task.ANIMALS, duration_s=90).start_s == 10


@pytest.mark.parametrize("duration_s", [None, 60, 70, 150])
@pytest.mark.parametrize(
    ("task", "answers", "remark"),
    [
        (Task.ANIMALS, "Dog, cat.", "That's all the animals I know."),
        (Task.ANIMALS, "I have a dog. We had a cat.", "That's all the animals I know."),
        (Task.ANIMALS, "Dog, cat.", "That's as many as I can name."),
        (Task.ANIMALS, "Dog, cat.", "I can't name all the animals."),
        (Task.LETTER_F, "Fish, fox.", "I can't think of any more words that start with F."),
        (Task.LETTER_F, "Fish, fox.", "Words that start with F."),
    ],
)
def test_giving_up_is_not_the_instruction(task, answers, remark, duration_s):
    sheet = score_fluency(spoken(answers, 1.0) + spoken(remark, 35.0), task, duration_s=duration_s)
    assert (len(sheet.having(Verdict.CORRECT)), sheet.start_s) == (2, 0)


def test_giving_up_does_not_lengthen_the_instruction():
    instruction = spoken(Task.LETTER_F.protocol.instruction, 1.0)
    words = instruction + spoken("I can't think of any words that start with F.", 50.0)
    assert score_fluency(words, Task.LETTER_F, duration_s=80).start_s == instruction[-1].end_s


@pytest.mark.parametrize("duration_s", [None, 60, 70])
@pytest.mark.parametrize("speaker", Speaker)
def test_a_reminder_after_two_answers_does_not_cancel_them(speaker, duration_s):
    reminder = spoken("Tell me all the animals you can.", 30.0, speaker=speaker)
    words = [*spoken("dog, cat.", 1.0), *reminder, *spoken("cow", 40.0)]
    assert marks(words, duration_s=duration_s) == "dog, cat, cow"


@pytest.mark.parametrize("before", [[], spoken("Anything?", 11.0, speaker=Speaker.EXAMINER)])
def test_a_guessed_start_leaves_a_full_minute(before):
    assert score_fluency(before + spoken("dog", 14.0), Task.ANIMALS, duration_s=64).start_s == 4


TALK = ["dog", "polar", "bear", "um", "I", "said", "fish", "like", "zzyx", "4", "é", "big", "go"]


@given(
    st.lists(st.tuples(st.sampled_from(TALK), st.sampled_from(["", ",", "."]))),
    st.sampled_from(sorted(FLUENCY_TASKS)),
)
def test_no_word_is_dropped_and_no_key_is_shared(said, task):
    entries = score_fluency([Word(text, punctuation=mark) for text, mark in said], task).entries
    assert " ".join(entry.text for entry in entries) == " ".join(text for text, _ in said)
    assert len({entry.key for entry in entries}) == len(entries)
