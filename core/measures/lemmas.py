"""The English dictionary: which words exist, and which are forms of one word."""

from functools import lru_cache


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> frozenset[str]:
    """The headwords that `word` can be a form of ("leaves": leaf, leave). There are none for
    names, for most grammatical words and for what is not English."""
    from lemminflect import getAllLemmas  # Slow to import, and pages import this module.

    return frozenset(lemma for found in getAllLemmas(word).values() for lemma in found)
