from xml.etree import ElementTree

import pytest

from core.errors import InputError
from core.measures.pictures.builtin import PICTURES
from core.measures.pictures.content import content_measures, find_units
from core.measures.pictures.units import ContentUnit, parse_units
from core.speech.transcript import Speaker
from tests.support.spoken import spoken

PARK = PICTURES["park"].units


def mentioned(text, units=PARK):
    return {mention.unit.name for mention in find_units(spoken(text), units).mentioned}


def test_synonyms_plurals_and_tenses_count_once():
    assert mentioned("Two ladies, a lady's bike, and she fed the geese") == {
        "Woman",
        "Bicycle",
        "Ducks",
        "The girl feeds the ducks",
    }


def test_an_event_needs_its_parts_close_together():
    event = "The man's hat blows off"
    assert event in mentioned("His hat, um, uh, it blew away")
    assert event not in mentioned("A hat. " + "And then there is something. " * 3 + "It blew.")


def test_vague_talk_mentions_nothing():
    assert not mentioned("Well, he has got the thing there and she is doing something with it")


def test_the_examiners_words_earn_nothing():
    words = spoken("And the dog?", 1.0, speaker=Speaker.EXAMINER) + spoken("A red kite", 5.0)
    content = find_units(words, PARK)
    assert [(m.unit.name, m.said, m.start_s) for m in content.mentioned] == [("Kite", "kite", 5.8)]
    assert len(content.missed) == len(PARK) - 1


def test_a_cookie_theft_description():
    said = (
        "The boy is stealing cookies from the jar and the stool is tipping over. His mother "
        "dries the dishes and doesn't notice that the sink is overflowing."
    )
    missed = find_units(spoken(said), PICTURES["cookie-theft"].units).missed
    assert [unit.name for unit in missed] == [
        *("Girl", "Kitchen", "Outside", "Plate", "Dishcloth", "Water", "Window", "Cupboard"),
        *("Curtains", "The girl reaches or asks for a cookie"),
        "The woman has not noticed the children",
    ]


def test_measures_and_their_withholding():
    units = parse_units("Dog\nCat\nCow\nPig")
    assert content_measures(spoken("dog um cat " + "so " * 23), units).values == {
        "content_units": 2,
        "content_share_pct": 50,
        "content_units_per_100_words": 8,
    }
    assert content_measures(spoken("a dog"), units).withheld == {
        "content_units_per_100_words": "2 words; needs 20"
    }
    assert not content_measures(spoken("a dog"), ()).values


def test_a_list_as_people_type_or_paste_it():
    text = "1. Woman: lady;  old  lady,\r\n\r\n- cat, kitten\nIt rains\train + fall/pour\nSun:"
    assert parse_units(text) == (
        ContentUnit("Woman", ("woman", "lady", "old lady")),
        ContentUnit("cat", ("cat", "kitten")),
        ContentUnit("It rains", ("rain + fall/pour",)),
        ContentUnit("Sun", ("Sun",)),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("Dog\ndog: hound", "Line 2 names"),
        ("Dog\n: hound", "Line 2 needs a name"),
        ("Theft: dog +", "Line 1: a word is missing"),
        ("Dog: hound Cat: kitten", "two colons"),
        ("\n".join(f"unit{n}" for n in range(201)), "201 units"),
        ("x" * 50_001, "50,001 characters"),
    ],
    ids=range(7),
)
def test_a_faulty_list_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        parse_units(text)


def test_the_park_gives_no_answer_away_in_writing():
    svg = ElementTree.fromstring(PICTURES["park"].svg)
    assert not "".join(svg.itertext()).strip()
