"""What the language measures need to know about English words."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRONOUNS = _words(
    """i me my mine myself you your yours yourself yourselves he him his himself she her hers
    herself it its itself we us our ours ourselves they them their theirs themselves em"""
)

VAGUE_WORDS = _words(
    """thing things thingy thingie thingies thingamajig thingamabob thingummy stuff something
    someone somebody somewhere someplace whatever whatnot whatsit whatchamacallit doodad
    doohickey"""
)

FUNCTION_WORDS = PRONOUNS | _words(
    """a an the this that these those some any each every all both either neither no none other
    another such much many more most who whom whose which what where when why how there here
    and or but nor so yet if then than because cause as while although though unless until whether
    of in on at to from by with without for about into onto over under up down out off through
    across around behind beside between near before after above below against along toward towards
    be am is are was were been being have has had having do does did doing will would shall should
    can could may might must cannot gonna wanna gotta let not very too also just
    yes yeah yep oh okay ok well"""
)

_VOWEL_GROUP = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(r"(?:[^aeiouyl]|[aeiouyl]l)e$|[^aeiouytd]ed$|[^aeiouyszxcgh]es$")
_SPOKEN_ENDING = re.compile(r"[^aeiouylrw]le[sd]$|[aeiouy]ing$|[^aeiouy]n't$|[^cgst]i[ao]")


def stem(form: str) -> str:
    """A word without its clitic: "she's" is "she", and "didn't" is "did"."""
    if form in ("can't", "won't", "ain't"):
        return "not"
    return form.removesuffix("n't").partition("'")[0]


def syllable_count(form: str) -> int:
    """An estimate from spelling, which is enough for a rate over many words."""
    count = len(_VOWEL_GROUP.findall(form))
    return max(1, count - bool(_SILENT_E.search(form)) + len(_SPOKEN_ENDING.findall(form)))
