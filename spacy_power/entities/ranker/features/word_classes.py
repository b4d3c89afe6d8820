"""What WordNet says of nouns for people, bodies and animals, and of the participants that verbs expect."""

import gzip
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import srsly

from spacy_power.entities.tables import BUNDLED, UNKNOWN_NOUN, nouns
from spacy_power.frames.words import words
from spacy_power.reader.genders import NEUTRAL_NOUNS

WORD_CLASSES_FILE = BUNDLED / "word_classes.json.gz"

# "Anyone" and "any body" are nouns that fit whoever was spoken of before. A "role" is a trade, a rank or the like.
NounClass = IntEnum("NounClass", ["ANYONE", "RELATIVE", "ROLE", "ANY_BODY", "BODY", "OTHER"], start=0)

# A feminine noun is looked up by its masculine, here and in the table (model-labelled).
_ANYONE = words(
    "man boy gentleman lad guy fellow chap person individual child youth youngster kid teenager baby infant maiden "
    "damsel dame creature soul figure stranger newcomer visitor guest companion friend speaker wretch rascal "
    "victim suspect defendant accused deceased latter former other"
)
_ANY_BODY = words(
    "company firm business corporation group organization organisation body agency institution giant maker "
    "manufacturer club team side party band charity government country nation"
)
# These would tell women from men.
_SEXES = words("male female male_child female_child male_offspring female_offspring male_sibling female_sibling "
    "man woman boy girl male_aristocrat female_aristocrat")  # fmt: skip


class Verb(NamedTuple):
    """Its category, such as "motion", and in quarters how often its subject and its object are people."""

    category: str
    subject: int
    object: int


@lru_cache(2**14)
def classes_of(noun: str) -> tuple[str, ...]:
    """Return what a noun is a kind of, if it can mean someone: "serviceman" and on up to "person" for "soldier"."""
    above = _table("nouns").get(NEUTRAL_NOUNS.get(noun, noun), "").split()
    return tuple(NEUTRAL_NOUNS.get(name, name) for name in above if name not in _SEXES)


@lru_cache(2**14)
def class_of(noun: str) -> NounClass:
    """Return the broad class of a noun's lemma."""
    classes = classes_of(noun)
    if NEUTRAL_NOUNS.get(noun, noun) in _ANYONE:
        return NounClass.ANYONE
    if noun in _ANY_BODY:
        return NounClass.ANY_BODY
    if "relative" in classes:
        return NounClass.RELATIVE
    uses = nouns().get(NEUTRAL_NOUNS.get(noun, noun), UNKNOWN_NOUN)
    if uses.category == "animal" or not (uses.person or uses.group):
        return NounClass.OTHER
    return NounClass.ROLE if uses.person >= uses.group else NounClass.BODY


def is_kind_of(noun: str, wider: str) -> bool:
    """Whether the first noun is a kind of the second, or another word for it."""
    return NEUTRAL_NOUNS.get(wider, wider) in classes_of(noun)


@lru_cache(2**14)
def verb_of(lemma: str) -> Verb | None:
    """Return what is known of a verb."""
    fields = _table("verbs").get(lemma, "").split()
    return Verb(fields[0], int(fields[1]), int(fields[2])) if fields else None


@cache
def _table(part: str) -> dict[str, str]:
    stored = srsly.json_loads(gzip.decompress(WORD_CLASSES_FILE.read_bytes()))[part]
    return {lemma: value for value, lemmas in stored.items() for lemma in lemmas.split()}
